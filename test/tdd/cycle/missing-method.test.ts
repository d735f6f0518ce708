import { expect, it } from 'vitest';
import { missingMethodIn } from '../../../src/tdd/cycle/why-it-fails.js';
import { syntaxOf } from '../../support/syntax.js';
import { IMPL, TEST } from '../support.js';

const IMPORT = "import { Ledger } from '../src/fee.js';";
const FILES = {
  [IMPL]: 'export class Ledger { rate = 2; add(total) { return total; } }',
  'src/index.ts': "export * from './fee.js';",
  'src/shelf.ts': 'export class Shelf {}',
};

const missingIn = (test, message, impl = IMPL) =>
  missingMethodIn(message, syntaxOf({ ...FILES, [TEST]: test }), TEST, impl);

it.each([
  `${IMPORT} new Ledger().total();`,
  `${IMPORT} const ledger = new Ledger(); ledger.total();`,
  `${IMPORT} let ledger; ledger = new Ledger(); ledger.total();`,
  `${IMPORT} async function open() { return new Ledger(); } (await open()).total();`,
  "import '../src/fee.js'; import * as library from '../src/index.js'; library.Ledger.total();",
])('finds the missing method in: %s', (test) => {
  expect(missingIn(test, 'ledger.total is not a function')).toBe('total');
});

it.each([
  ['the crash names no method', `${IMPORT} new Ledger().total();`, 'total is not defined'],
  ['the method is declared', `${IMPORT} Ledger.add();`, 'Ledger.add is not a function'],
  ['it is a declared property', `${IMPORT} new Ledger().rate();`, 'ledger.rate is not a function'],
  [
    'the object comes from another file',
    "import { Shelf } from '../src/shelf.js'; new Shelf().total();",
    'shelf.total is not a function',
  ],
  ['the object comes from a package', "import { vi } from 'vitest'; vi.total();", 'vi.total is not a function'],
  ['the object is a literal', `${IMPORT} new Ledger().add([].total());`, '[].total is not a function'],
  [
    'the object was only compared with one',
    `${IMPORT} let shelf; shelf === Ledger; shelf.total();`,
    'shelf.total is not a function',
  ],
])('finds none when %s', (_situation, test, message) => {
  expect(missingIn(test, message)).toBeNull();
});

it('finds none in an implementation that is not code', () => {
  expect(missingIn(`${IMPORT} new Ledger().total();`, 'ledger.total is not a function', 'src/Fee.vue')).toBeNull();
});
