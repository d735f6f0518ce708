import { expect, test } from 'vitest';
import { readStyle } from '../../../src/search/write/style.js';
import { syntaxOf } from '../../support/syntax.js';
import { environmentLine, STYLE } from '../candidates.js';

function styleOf(text, { file = 'test/shop.test.tsx', others = {} } = {}) {
  const syntax = syntaxOf({ ...others, [file]: text });
  const resolveImport = (_, specifier) => (specifier.endsWith('shop') ? 'src/shop.ts' : null);
  return readStyle({ ...syntax.project, resolveImport }, syntax.sourceFile(file).compilerNode, file);
}

test('falls back on the plain style where a file shows none', () => {
  expect(styleOf('')).toEqual({
    quote: "'",
    indent: '  ',
    bracketSpacing: true,
    localDates: false,
    semicolons: true,
    newline: '\n',
    testFunction: 'it',
    globals: false,
    describes: false,
    should: false,
    specifierOf: expect.any(Function),
    framework: STYLE.framework,
    assertions: 'expect',
    isCommonJs: false,
    suiteFunction: 'describe',
  });
});

test('follows a file that differs in every habit', () => {
  const text = `${environmentLine('happy-dom')}
describe("ship", () => {
\ttest("should be late", () => {
\t\texpect({day: new Date(2024, 1)})
\t})
})`;

  expect(styleOf(text.replaceAll('\n', '\r\n'))).toEqual({
    quote: '"',
    indent: '\t',
    bracketSpacing: false,
    localDates: true,
    semicolons: false,
    newline: '\r\n',
    testFunction: 'test',
    globals: true,
    describes: true,
    should: true,
    environment: 'happy-dom',
    specifierOf: expect.any(Function),
    framework: STYLE.framework,
    assertions: 'expect',
    isCommonJs: false,
    suiteFunction: 'describe',
  });
});

test.each([
  ['the quotes of JSX attributes', `render(<Cart title="Gifts" size="big" />, 'page');`, { quote: "'" }],
  ['"should" in only half of the titles', "it('should ship', ship);\nit('packs', pack);", { should: false }],
  [
    'globals in a file that imports them',
    "import { expect, it } from 'vitest';\nit('ships', () => expect(1));",
    { globals: false },
  ],
  ['globals in a file without expect', "it('ships', () => assert(1));", { globals: false }],
])('does not take up %s', (_, text, expected) => {
  expect(styleOf(text)).toMatchObject(expected);
});

test('does not take up globals from the tests inside a source file', () => {
  expect(styleOf("it('ships', () => expect(1));", { file: 'src/shop.ts' }).globals).toBe(false);
});

test.each([
  ['../src/till.js', 'test', 'src/shop.ts', '../src/shop.js'],
  ['../src/till.js', 'test', 'src/shop.jsx', '../src/shop.jsx'],
  ['../src/till.ts', 'src', 'src/shop.ts', './shop.ts'],
  ['../src/till', '', 'src/shop.ts', './src/shop'],
  ['../src/till', 'test', 'src/shop.mts', '../src/shop.mjs'],
  ['../src/shop', 'test/unit', 'src/shop.ts', '../../src/shop'],
  ['@/shop', 'test', 'src/shop.ts', '@/shop'],
  ['@/till', 'test', 'src/shop.ts', '../src/shop.js'],
  ['@market/shop', 'test', 'src/shop.ts', '../src/shop.js'],
])('a file that imports %s makes one in "%s" import %s as %s', (specifier, folder, source, expected) => {
  expect(styleOf(`import { pay } from '${specifier}';`).specifierOf(folder, source)).toBe(expected);
});

test('takes import endings from the sources when the test file has no relative import', () => {
  const { specifierOf } = styleOf('', { others: { 'src/index.ts': "export * from './shop';" } });

  expect(specifierOf('test', 'src/shop.ts')).toBe('../src/shop');
});
