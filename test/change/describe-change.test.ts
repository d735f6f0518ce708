import { describe, expect, it } from 'vitest';
import { describeChange } from '../../src/review/change/describe-change.js';
import { readDiff } from '../../src/review/change/diff.js';
import { readWaivers } from '../../src/syntax/comments.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { openSyntax } from '../../src/syntax/syntax.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { discover } from '../support/discover.js';
import { edit, makeRepository } from '../support/repository.js';

const TOTAL = "export function total(price) {\n  if (price < 0) throw new Error('a debt');\n  return price * 2;\n}\n";
const FEE = 'export function fee(weight) {\n  return weight + 1;\n}\n';
const TEST =
  "import { expect, it } from 'vitest';\nimport { total } from '../src/cart.js';\nit('doubles', () => {\n  expect(total(2)).toBe(4);\n});\n";
const baseline = (...ids) => JSON.stringify({ version: 1, findings: ids.map((id) => ({ id })) });

async function changeAfter(edits, extra = {}) {
  const root = makeRepository({ 'src/cart.js': TOTAL + FEE, 'test/cart.test.js': TEST, ...extra });
  edit(root, edits);
  const syntax = openSyntax(await discover(root));
  const diff = await readDiff({ root, ref: 'main' });
  return describeChange({
    diff,
    syntax,
    sources: readSources(syntax),
    testFiles: readTestFiles(syntax),
    waivers: readWaivers(syntax),
  });
}

describe('the code of a change', () => {
  it.each([
    ['an edited line', TOTAL.replace('* 2', '* 3') + FEE, [[3, 3]], ['src/cart.js#total'], []],
    ['an edit inside a string', TOTAL.replace('a debt', 'adebt') + FEE, [[2, 2]], ['src/cart.js#total'], []],
    ['a removed line', TOTAL.replace(/ {2}if.*\n/, '') + FEE, [], ['src/cart.js#total'], []],
    [
      'a new function',
      `${TOTAL + FEE}export const free = () => 0;\n`,
      [[8, 8]],
      ['src/cart.js#free'],
      ['src/cart.js#free'],
    ],
    [
      'a copied function',
      TOTAL + FEE + FEE.replace('fee', 'toll'),
      [[8, 10]],
      ['src/cart.js#toll'],
      ['src/cart.js#toll'],
    ],
    ['swapped functions', FEE + TOTAL, [], [], []],
    ['a renamed function', TOTAL.replace('total', 'sum') + FEE, [], [], []],
    [
      'new line ends, indentation and quotes',
      (TOTAL + FEE).replaceAll('\n', '\r\n').replaceAll('  ', '\t').replaceAll("'", '"'),
      [],
      [],
      [],
    ],
  ])('is told for %s', async (_, text, lines, changedFunctions, addedFunctions) => {
    expect(await changeAfter({ 'src/cart.js': text })).toMatchObject({
      lines: { 'src/cart.js': lines },
      changedFunctions,
      addedFunctions,
    });
  });

  it('does not hold a function that moved to a new file', async () => {
    const change = await changeAfter({ 'src/cart.js': FEE, 'src/total.js': TOTAL });

    expect(change).toMatchObject({ lines: { 'src/cart.js': [], 'src/total.js': [] }, changedFunctions: [] });
  });
});

describe('the tests of a change', () => {
  it.each([
    ['a loosened test', { 'test/cart.test.js': TEST.replace('toBe(4)', 'toBeDefined()') }, 1],
    ['a skipped test', { 'test/cart.test.js': TEST.replace("it('", "it.skip('") }, 1],
    ['a copied test', { 'test/again.test.js': TEST }, 1],
    ['a renamed test', { 'test/cart.test.js': TEST.replace('doubles', 'doubles the price') }, 0],
    ['a moved test file', { 'test/cart.test.js': null, 'test/total.test.js': TEST }, 0],
  ])('are counted for %s', async (_, edits, count) => {
    expect((await changeAfter(edits)).changedTests).toHaveLength(count);
  });
});

describe('the debt that a change accepts', () => {
  it('counts new baseline entries, even when others went', async () => {
    const file = 'test-architect.baseline.json';

    expect(
      (await changeAfter({ [file]: baseline('kept', 'new') }, { [file]: baseline('kept', 'mended') })).baselineGrowth,
    ).toBe(1);
  });

  it.each([
    ['the whole of a new baseline', { 'test-architect.baseline.json': baseline('first', 'second') }, {}, 2],
    [
      'nothing for a deleted baseline',
      { 'test-architect.baseline.json': null },
      { 'test-architect.baseline.json': baseline('kept') },
      0,
    ],
    [
      'nothing for an untouched baseline',
      { 'src/cart.js': TOTAL },
      { 'test-architect.baseline.json': baseline('kept') },
      0,
    ],
  ])('counts %s', async (_, edits, before, growth) => {
    expect((await changeAfter(edits, before)).baselineGrowth).toBe(growth);
  });

  it('lists a new waiver, and not one that only moved down', async () => {
    const old = `// test-architect-ignore guard: checked upstream\n${TOTAL}`;

    const change = await changeAfter(
      { 'src/cart.js': `// test-architect-ignore body: trivial\n${FEE}${old}` },
      { 'src/cart.js': old },
    );

    expect(change.addedWaivers.map(({ reason }) => reason)).toEqual(['trivial']);
  });
});
