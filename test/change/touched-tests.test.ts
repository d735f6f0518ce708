import { describe, expect, it } from 'vitest';
import { findTouched, WHOLE_FILE } from '../../src/review/change/touched-tests.js';
import { makeProject } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';

const FILE = 'test/cart.test.js';
const BEFORE = `import { describe, expect, it } from 'vitest';
const tea = 3;
describe('cart', () => {
  it('adds', () => expect(add(tea)).toBe(3));
  it('clears', () => expect(clear()).toBe(0));
});
`;
const NEW_TEST = "it('counts', () => expect(count()).toBe(1));\n";
const AROUND = { 'src/cart.js': '', 'test/stock.js': "read('rates.csv', 'package.json', 'cart.js');" };

function touchedBy(file, before, texts) {
  const diff = {
    files: [{ was: before === null ? null : file, now: file }],
    baseOverlay: new Map([[file, before]]),
    outside: [],
  };
  return findTouched(diff, syntaxOf({ [FILE]: BEFORE, ...texts }));
}

describe('findTouched', () => {
  it.each([
    ['a new test', BEFORE + NEW_TEST, undefined],
    ['a new import and constant', `${BEFORE.replace('it }', 'it, vi }')}const milk = 2;\n`, undefined],
    ['new titles', BEFORE.replace("'cart'", "'basket'").replace("'adds'", "'adds tea'"), undefined],
    ['an edited test', BEFORE.replace('toBe(0)', 'toBeFalsy()'), [[5, 5]]],
    ['a skipped test', BEFORE.replace("it('adds", "it.skip('adds"), [[4, 4]]],
    [
      'a skipped group',
      BEFORE.replace("describe('", "describe.skip('"),
      [
        [4, 4],
        [5, 5],
      ],
    ],
    ['an edited constant', BEFORE.replace('tea = 3', 'tea = 0'), [[4, 4]]],
    ['a name that hides an old one', BEFORE.replace("  it('adds", "  const tea = 0;\n  it('adds"), [[4, 4]]],
  ])('tells which tests %s puts in doubt', (_, after, expected) => {
    expect(touchedBy(FILE, BEFORE, { [FILE]: after }).tests.get(FILE)).toEqual(expected);
  });

  it.each([
    ['an empty statement', `${BEFORE};\n`],
    ['a default export without a name', `${BEFORE}export default function () {}\n`],
  ])('puts only the edited test in doubt in a file with %s', (_, before) => {
    expect(touchedBy(FILE, before, { [FILE]: before.replace('toBe(0)', 'toBeFalsy()') }).tests.get(FILE)).toEqual([
      [5, 5],
    ]);
  });

  it('leaves alone an edited test file that the framework does not run', () => {
    const today = syntaxOf({ [FILE]: '' });
    const diff = { files: [{ was: FILE, now: FILE }], baseOverlay: new Map([[FILE, BEFORE]]), outside: [] };

    expect(findTouched(diff, { ...today, project: { ...today.project, tests: [] } }).tests.size).toBe(0);
  });

  it('puts in doubt a source that loses its own tests', () => {
    const before = `if (import.meta.vitest) {\n${NEW_TEST}}\n`;

    expect(touchedBy('src/cart.js', before, AROUND).tests.get('src/cart.js')).toEqual(WHOLE_FILE);
  });

  it('follows an import to where its module has moved', () => {
    const [before, after] = ['cart', 'basket'].map((name) => `import { add } from '../src/${name}.js';\n${BEFORE}`);
    const files = [
      { was: FILE, now: FILE },
      { was: 'src/cart.js', now: 'src/basket.js' },
    ];
    const today = syntaxOf({ [FILE]: after, 'src/basket.js': '' });
    const touched = (changed) =>
      findTouched({ files: changed, baseOverlay: new Map([[FILE, before]]), outside: [] }, today);

    expect([touched(files).tests.get(FILE), touched(files.slice(0, 1)).tests.get(FILE)]).toEqual([undefined, [[5, 5]]]);
  });

  it.each([
    ['a new function', 'export const tea = 3;\nexport function milk() {}\n', []],
    ['a new value', 'export const tea = 0;\n', ['test/stock.js']],
    ['a new statement', 'export const tea = 3;\nstop();\n', ['test/stock.js']],
  ])('tells whether a helper with %s may weaken a test', (_, after, supports) => {
    expect(touchedBy('test/stock.js', 'export const tea = 3;\n', { 'test/stock.js': after }).supports).toEqual(
      supports,
    );
  });

  it.each([
    ['gains an entry', 'exports[`a 1`] = `1`;\n\nexports[`b 1`] = `2`;\n', 0],
    ['has another value', 'exports[`b 1`] = `3`;\n', 1],
  ])('tells whether a snapshot file that %s may weaken a test', (_, after, count) => {
    const file = 'test/__snapshots__/cart.test.js.snap';
    const today = syntaxOf({ [FILE]: BEFORE });
    const project = { ...today.project, root: makeProject({ [file]: `// v1\n\n${after}` }) };
    const baseOverlay = new Map([[file, '// v1\n\nexports[`b 1`] = `2`;\n']]);

    expect(
      findTouched({ files: [{ was: file, now: file }], baseOverlay, outside: [] }, { ...today, project }).supports,
    ).toHaveLength(count);
  });

  it.each([
    ['packages/test-utils/src/index.js', true],
    ['vitest.shared.js', true],
    ['packages/money/src/index.js', undefined],
    ['packages/money/test/round.test.js', undefined],
  ])('says of %s, beyond the project, that it may weaken a test: %s', (file, expected) => {
    expect(findTouched({ files: [], baseOverlay: new Map(), outside: [file] }, syntaxOf(AROUND)).bearsOnAll).toBe(
      expected,
    );
  });

  it.each([
    [
      'tsconfig.json',
      { compilerOptions: { paths: { '@/*': ['src/*'] } } },
      { compilerOptions: { paths: { '@/*': ['fakes/*'] } } },
      1,
    ],
    ['tsconfig.json', { compilerOptions: {} }, { compilerOptions: { strict: true } }, 0],
    ['package.json', { imports: {} }, { imports: { '#cart': './fake.js' } }, 1],
    ['package.json', { exports: './cart.js' }, { exports: { '.': './cart.js', './tax': './tax.js' } }, 0],
    ['package.json', { exports: './cart.js' }, { exports: './fake.js' }, 1],
    ['package.json', { scripts: { test: 'vitest' } }, { scripts: { test: 'vitest -t adds' } }, 1],
    ['package.json', { scripts: { lint: 'a' } }, { scripts: { lint: 'b', 'test:ui': 'c' }, version: '2.0.0' }, 0],
    ['.env.test', 'A=1', 'A=2', 1],
  ])('tells whether %s, from %j to %j, may lead the tests elsewhere', (file, before, after, count) => {
    const today = syntaxOf({ [FILE]: BEFORE });
    const project = { ...today.project, root: makeProject({ [file]: `\uFEFF${JSON.stringify(after)}` }) };
    const diff = {
      files: [{ was: file, now: file }],
      baseOverlay: new Map([[file, JSON.stringify(before)]]),
      outside: [],
    };

    expect(findTouched(diff, { ...today, project }).supports).toHaveLength(count);
  });

  it('puts the whole of a deleted test file in doubt', () => {
    const diff = {
      files: [
        { was: FILE, now: null },
        { was: 'data/unused.csv', now: null },
      ],
      baseOverlay: new Map([[FILE, BEFORE]]),
      outside: [],
    };

    expect(findTouched(diff, syntaxOf(AROUND))).toEqual({ tests: new Map([[FILE, WHOLE_FILE]]), supports: [] });
  });

  it.each([
    ['test/__snapshots__/cart.test.js.snap', 'old', true],
    ['test/fixtures/cart.json', 'old', true],
    ['vitest.config.ts', null, true],
    ['test/fixtures/new.json', null, false],
    ['package-lock.json', 'old', false],
    ['__mocks__/axios.js', null, true],
    ['src/cart.js', 'old', false],
    ['test/stock.js', 'old', true],
    ['data/rates.csv', 'old', true],
  ])('says of %s (was: %s) that it may weaken a test: %s', (file, before, expected) => {
    expect(touchedBy(file, before, AROUND).supports.includes(file)).toBe(expected);
  });
});
