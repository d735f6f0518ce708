import { expect, test } from 'vitest';
import { spanOf } from '../../src/syntax/source/nodes.js';
import { isProductionCode, sideCodeReason } from '../../src/syntax/source/production-code.js';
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

function reasonAt(code) {
  const node = marked(code);
  return sideCodeReason(node.getSourceFile(), spanOf(node));
}

test.each([
  '«console.log(total);»',
  'debug(«total»);',
  'if («late») { this.logger.warn(total); }',
  'if («late») log.warn(total); else log.info(total);',
  '«late» && console.warn(total);',
  'pay(() => console.log(«total»));',
  'log.info(formatCents(«total»).padEnd(8));',
  'log.info(«"paid"», charge(total));',
  'function formatName(name) { let { first } = name; first += " "; name = first; return name; } log.info(formatName(«user»));',
  'function formatCents(cents) { let text = ""; text += cents; return text; } log.info(formatCents(«total»));',
  'run(process.argv); console.warn(«total»);',
])('%j only logs', (code) => {
  expect(reasonAt(code)).toBe('only decides or feeds a logger call');
});

test.each([
  'if (__DEV__) «check»();',
  'if (!import.meta.env.PROD) «check»();',
  "if (process.env.NODE_ENV !== 'production') «check»();",
  "if (slow && 'development' === import.meta.env.MODE) «check»();",
  "if (process.env.NODE_ENV === 'production' || fast) pay(); else «check»();",
  'if («__DEV__») check(); else pay();',
  '__DEV__ && «check»();',
  'run = __DEV__ ? «check» : pay;',
  'run = import.meta.env.PROD ? pay : «check»;',
])('%j never ships', (code) => {
  expect(reasonAt(code)).toBe('runs only in development');
});

test.each([
  'if («late») {}',
  'if («late») { log.warn(total); pay(); }',
  'if («late») log.warn(total); else pay();',
  'if («late») return log.warn(total);',
  'trace = debug(«total»);',
  'log.info(charge(«total * 100»));',
  'const getNextId = (step) => (last += step); log.info(getNextId(«total * 100»));',
  'class Till { getNextId(step) { return (this.last += step); } pay() { log.info(this.getNextId(«total»)); } }',
  'if (!cards.delete(«id»)) log.warn(id);',
  '#!/usr/bin/env node\nconsole.log(«total»);',
  'run(process.argv); console.log(«total»);',
  'if (__DEV__) check(); else «pay»();',
  'if (__DEV__ || slow) «check»();',
  '__DEV__ || «pay»();',
  "if (process.env.NODE_ENV === 'production') «pay»();",
  "if (process.env.NODE_ENV > 'production') «pay»();",
  "if (stage === 'development') «pay»();",
  'run = __DEV__ ? check : «pay»;',
  'run = slow ? check : «pay»;',
])('%j is behaviour for a test to pin', (code) => {
  expect(reasonAt(code)).toBeUndefined();
});
