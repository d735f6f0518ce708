import { expect, test } from 'vitest';
import { onOneLine } from '../../src/mutation/instrument/single-line.js';
import { nodeIn } from './harness.js';

test.for([
  ['keeps code that is on one line', 'go(/* first */ a,  b)', 'go(/* first */ a,  b)'],
  ['drops comments', 'go(a, // first\n  b)', 'go(a, b)'],
  ['drops documentation', '() => {\n  /** Pays. */\n  function pay() {}\n}', '() => { function pay() {} }'],
  ['ends statements that a line break ended', '() => {\n  open()\n  return;\n}', '() => { open(); return; }'],
  [
    'ends members that a line break ended',
    'class {\n  total = 1\n  pay(): void\n  pay() {}\n}',
    'class { total = 1; pay(): void; pay() {} }',
  ],
  ['escapes the break in a template', '`rye\r\nloaf\\t`', '`rye\\nloaf\\t`'],
  ['escapes a line separator', '`rye\u2028loaf`', '`rye\\u2028loaf`'],
  ['joins a continued string', '"rye \\\nloaf"', '"rye loaf"'],
  ['joins JSX text as JSX does', '<b>\n  rye\n  loaf\n</b>', '<b>rye loaf</b>'],
  ['keeps a tagged template that has no break', 'go(\n  sql`rye`)', 'go( sql`rye`)'],
  ['refuses a break that a tag can read', 'sql`rye\nloaf`', null],
  ['refuses a break in a JSX attribute', '<b title="rye\nloaf" />', null],
])('%s', ([, code, line]) => {
  expect(onOneLine(nodeIn(`go(${code});`, code))).toBe(line);
});
