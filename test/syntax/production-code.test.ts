import { expect, test } from 'vitest';
import { isProductionCode } from '../../src/syntax/source/production-code.js';
import { marked } from './parsed.js';

test.each([
  'if (due) «pay»();',
  'class Cart extends «Bag» {}',
  'if (import.meta.vitest || due) «pay»();',
  'if (import.meta.vitest === undefined) «pay»();',
])('%j is production code', (code) => {
  expect(isProductionCode(marked(code))).toBe(true);
});

test.each([
  'let cart: «Cart»;',
  'interface «Cart» {}',
  'type «Cart» = Bag;',
  "import «cart» from './cart';",
  'export { «cart» };',
  'declare const «cart»;',
  'if (import.meta.vitest) «check»();',
  'if (slow && import.meta.vitest !== undefined) «check»();',
  'import.meta.vitest && «check»();',
])('%j is no production code', (code) => {
  expect(isProductionCode(marked(code))).toBe(false);
});
