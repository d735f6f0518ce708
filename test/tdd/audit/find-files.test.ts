import { expect, it } from 'vitest';
import { findFiles } from '../../../src/tdd/audit/check-rows.js';

const ROOT = '/repo/packages/library';
const FILES = ['test/fee.test.ts', 'test/late-fee.test.ts', 'src/loan/index.test.ts', 'src/user/index.test.ts'];

it.each([
  ['fee.test.ts', ['test/fee.test.ts']],
  ['fee.test', ['test/fee.test.ts']],
  ['TEST/Fee.test.ts', ['test/fee.test.ts']],
  ['packages/library/test/fee.test.ts', ['test/fee.test.ts']],
  [`${ROOT}/test/fee.test.ts`, ['test/fee.test.ts']],
  ['loan/index.test.ts', ['src/loan/index.test.ts']],
  ['…/loan/index.test.ts', ['src/loan/index.test.ts']],
  ['src/*/index.test.ts', ['src/loan/index.test.ts', 'src/user/index.test.ts']],
  ['*-fee.test.ts', ['test/late-fee.test.ts']],
  ['tests/fee.test.ts', []],
  ['ee.test.ts', []],
])('takes the name %s for %j', (name, expected) => {
  expect(findFiles(name, FILES, ROOT)).toEqual(expected);
});

it.each([
  ['the whole path to a longer one', 'test/fee.test.ts', 'web/test/fee.test.ts'],
  ['the same letter case to another', 'test/Fee.test.ts', 'test/fee.test.ts'],
])('prefers %s', (_preference, name, other) => {
  expect(findFiles(name, [other, name], ROOT)).toEqual([name]);
});
