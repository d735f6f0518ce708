import { expect, test } from 'vitest';
import { readExports } from '../../../src/search/read/exports.js';
import { syntaxOf } from '../../support/syntax.js';

const RATES = { 'src/rates.js': 'export const VAT = 20;' };

test.each([
  [
    'an ES module',
    'export const ship = 1; const pack = 1; export { pack as wrap }; export default class {}',
    ['ship', 'wrap', 'default'],
  ],
  [
    'a file that passes on those of another',
    "export { VAT } from './rates.js'; export const ship = 1, _cache = 2;",
    ['ship'],
  ],
  ['a CommonJS file', 'exports.ship = () => 1;', ['ship']],
  [
    'a CommonJS file that exports a class',
    'class Cart { static empty() {} }\nmodule.exports = Cart;',
    ['empty', 'default'],
  ],
  ['a script', 'const ship = 1;', []],
])('lists the public exports that are declared in %s', (_, text, names) => {
  const exports = readExports(syntaxOf({ ...RATES, 'src/shop.js': text }));

  expect(new Set(exports.of('src/shop.js').keys())).toEqual(new Set(names.map((name) => `src/shop.js#${name}`)));
});

test.each([
  ['tax', 'src/rates.js#VAT'],
  ['makeCart', undefined],
  ['local', undefined],
  ['missing', undefined],
])('traces the name %s in a test to the export %s', (name, key) => {
  const syntax = syntaxOf({
    ...RATES,
    'src/index.ts': "export { VAT as tax } from './rates.js';",
    'test/carts.ts': 'export const makeCart = () => [];',
    'test/shop.test.ts': `import { tax } from '../src/index.js'; import { makeCart } from './carts.js'; const local = 1; ${name};`,
  });
  const { expression } = syntax.sourceFile('test/shop.test.ts').compilerNode.statements.at(-1);

  expect(readExports(syntax).keyOf(expression)).toBe(key);
});
