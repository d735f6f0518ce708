import { describe, expect, test } from 'vitest';
import { sampleByFamily } from '../../src/mutation/make/choose-mutants.js';
import { choose } from './harness.js';

const guarded = (name) => `export function ${name}(a) {\n  if (a < 1) throw new Error();\n  return a;\n}\n`;
const many = (count) => Array.from({ length: count }, (_, index) => guarded(`f${index}`)).join('');
const ids = ({ mutants }) => mutants.map(({ id }) => id).sort();
const changeOf = (lines) => ({ lines: { 'a.ts': lines }, changedFunctions: [] });

describe('ids', () => {
  test('survive moved lines and new neighbours', async () => {
    const before = await choose({ 'a.ts': guarded('f') });
    const after = await choose({ 'a.ts': `// moved\n${guarded('g')}\n${guarded('f')}` });
    expect(ids({ mutants: after.mutants.filter(({ functionId }) => functionId === 'a.ts#f') })).toEqual(ids(before));
  });

  test('differ between identical edits of one function', async () => {
    expect(new Set(ids(await choose({ 'a.ts': 'go(a < 1); go(a < 1);' }))).size).toBe(2);
  });

  test('pick out one mutant', async () => {
    const [, wanted] = (await choose({ 'a.ts': many(3) })).mutants;
    expect((await choose({ 'a.ts': many(3) }, { only: wanted.id, depth: 'quick' })).mutants).toEqual([wanted]);
  });

  test('that name no mutant are refused', async () => {
    await expect(choose({ 'a.ts': many(1) }, { only: 'abc' })).rejects.toThrow('No mutant has the id "abc"');
  });
});

test('a mutant links to the site that a test must take', async () => {
  const { mutants, sources } = await choose({ 'a.ts': guarded('f') });
  const kindOf = ({ siteId }) => sources[0].sites.find(({ id }) => id === siteId)?.kind;
  expect(Object.fromEntries(mutants.map((mutant) => [mutant.family, kindOf(mutant)]))).toEqual({
    guard: 'error',
    boundary: 'boundary',
  });
});

describe('standard depth', () => {
  const texts = { 'a.ts': many(150).replaceAll('export ', ''), 'b.ts': many(15) };

  test('shares 300 places among the families, and weights add up to the population', async () => {
    const { mutants, population } = await choose(texts, { depth: 'standard' });
    const summary = Object.keys(population).map((family) => {
      const members = mutants.filter((mutant) => mutant.family === family);
      return [
        family,
        members.length,
        Math.round(members.reduce((sum, { weight }) => sum + weight, 0)),
        population[family],
      ];
    });
    expect(summary).toEqual([
      ['logic', 95, 165, 165],
      ['boundary', 95, 165, 165],
      ['guard', 95, 165, 165],
      ['body', 15, 15, 15],
      ['other', 0, 0, 0],
    ]);
  });

  test('keeps its sample when a function is added', async () => {
    const before = ids(await choose(texts, { depth: 'standard' }));
    const after = ids(await choose({ ...texts, 'a.ts': guarded('added') + texts['a.ts'] }, { depth: 'standard' }));
    expect(before.filter((id) => !after.includes(id)).length).toBeLessThanOrEqual(4);
  });

  test('draws another sample with another seed', async () => {
    expect(ids(await choose(texts, { depth: 'standard', seed: 2 }))).not.toEqual(
      ids(await choose(texts, { depth: 'standard' })),
    );
  });
});

test('quick depth takes the three most critical functions and borrows a family that they lack', async () => {
  const branchy = (name) => `function ${name}(a) { if (a) return 1; if (a.b) return 2; }\n`;
  const { mutants } = await choose(
    { 'a.ts': `${['x', 'y', 'z'].map(branchy).join('')}const small = (a) => a < 1;` },
    { depth: 'quick' },
  );
  const taken = new Set(mutants.map(({ functionId, family }) => `${functionId.slice('a.ts#'.length)} ${family}`));
  expect([...taken]).toEqual(['x guard', 'x logic', 'y guard', 'y logic', 'z guard', 'z logic', 'small boundary']);
});

test('quick depth borrows nothing for a family that the project lacks', async () => {
  const { population } = await choose({ 'a.ts': 'check(a < 1);' }, { depth: 'quick' });
  expect(population).toEqual({ logic: 0, boundary: 1, guard: 0, body: 0, other: 0 });
});

describe('Stryker is asked about', () => {
  async function askedAbout(texts, options) {
    const asked = [];
    const discover = async (requests) => {
      asked.push(...requests.map(({ file, lines }) => [file, lines?.length]));
      return new Map();
    };
    await choose(texts, { ...options, stryker: { discover } });
    return asked;
  }

  test.for([
    [
      'whole files at full depth',
      { depth: 'full' },
      [
        ['a.ts', undefined],
        ['b.ts', undefined],
      ],
    ],
    ['the ten most critical functions at standard depth', { depth: 'standard' }, [['a.ts', 10]]],
    ['nothing at quick depth', { depth: 'quick' }, []],
    ['the changed files alone', { depth: 'standard', change: changeOf([[1, 1]]) }, [['a.ts', undefined]]],
    ['nothing for a change at quick depth', { depth: 'quick', change: changeOf([[1, 1]]) }, []],
  ])('%s', async ([, options, expected]) => {
    expect(
      await askedAbout({ 'a.ts': many(11), 'b.ts': 'go(() => 1);', 'c.ts': `// @generated\n${many(1)}` }, options),
    ).toEqual(expected);
  });
});

describe('a change', () => {
  const shown = ({ mutants }) =>
    mutants.map(({ line, family, widened }) => `${line} ${family}${widened ? ' widened' : ''}`).sort();

  test('takes the mutants of its lines', async () => {
    expect(shown(await choose({ 'a.ts': many(2) }, { change: changeOf([[6, 6]]) }))).toEqual([
      '6 boundary',
      '6 guard',
      '6 logic',
    ]);
  });

  test('with under three mutants widens to its function', async () => {
    const choice = await choose({ 'a.ts': many(2) }, { change: changeOf([[7, 7]]) });
    expect(shown(choice)).toEqual(['5 body widened', '6 boundary widened', '6 guard widened', '6 logic widened']);
  });

  test('widens to the ten nearest mutants of a long function', async () => {
    const checks = Array.from({ length: 20 }, (_, at) => `  check(a < ${at});`);
    const text = ['function f(a) {', ...checks, '  done();', '}'].join('\n');
    const { mutants } = await choose({ 'a.ts': text }, { change: changeOf([[22, 22]]) });
    const widened = mutants.filter(({ line }) => line < 22);
    expect([widened.length, widened.every(({ line }) => line >= 12)]).toEqual([10, true]);
  });

  test('widens neither to top-level code nor to another file', async () => {
    const choice = await choose(
      { 'a.ts': `check(a < 1);\ncheck(b < 1);\n${many(1)}`, 'b.ts': many(1) },
      { change: changeOf([[2, 2]]) },
    );
    expect(shown(choice)).toEqual(['2 boundary']);
  });

  test('to the last line of a condition takes the mutants that span it', async () => {
    const choice = await choose({ 'a.ts': 'if (a <\n  limit) {\n  throw e;\n}' }, { change: changeOf([[2, 2]]) });
    expect(shown(choice)).toEqual(['1 boundary', '1 logic']);
  });
});

describe('a sample', () => {
  const family = (name, count) =>
    Array.from({ length: count }, (_, index) => ({ id: `${name} ${index}`, family: name, weight: 1 }));
  const mutants = [...family('logic', 6), ...family('guard', 1)];

  test('mutants that just fit the limit are all kept, in their order', () => {
    expect(sampleByFamily(mutants, mutants.length, 1)).toEqual(mutants);
  });

  test('a small family is kept whole, and each mutant of a large one stands for those left out', () => {
    expect(sampleByFamily(mutants, 4, 1).map((mutant) => `${mutant.family} ×${mutant.weight}`)).toEqual([
      'guard ×1',
      'logic ×2',
      'logic ×2',
      'logic ×2',
    ]);
  });
});
