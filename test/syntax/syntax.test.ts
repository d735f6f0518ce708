import { expect, test } from 'vitest';
import { syntaxOf } from '../support/syntax.js';

test('a file outside the project is refused by name', () => {
  expect(() => syntaxOf({ 'cart.ts': '' }).sourceFile('till.ts')).toThrow('till.ts is not a file of the project');
});

test('a byte order mark shifts no offset', () => {
  const text = '\uFEFFpay();';
  const [statement] = syntaxOf({ 'cart.ts': text }).sourceFile('cart.ts').compilerNode.statements;
  expect(text.slice(statement.getStart(), statement.end)).toBe('pay();');
});
