import { setImmediate } from 'node:timers/promises';
import v8 from 'node:v8';
import vm from 'node:vm';
import { expect, test } from 'vitest';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { syntaxOf } from '../support/syntax.js';

v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');

function readAndDrop(body) {
  const syntax = syntaxOf({
    'src/fee.ts': 'export const fee = (days: number) => days * 3;',
    'test/fee.test.ts': `import { readFileSync } from 'node:fs';
import { compare } from 'some-tool';
import { expect, test } from 'vitest';
import { fee } from '../src/fee.js';
test('charges', () => { ${body} });`,
  });
  readSources(syntax);
  readTestFiles(syntax);
  return new WeakRef(syntax);
}

// A watcher parses the project on every save.
test.each([
  ['checks a value', 'expect(fee(2)).toBe(6);'],
  ['reads a source', "expect(readFileSync('src/fee.ts', 'utf8')).toContain('days');"],
  ['ends in a tool', 'compare(fee(2));'],
])('nothing keeps an earlier parse of a project whose test %s', async (_, body) => {
  const earlier = readAndDrop(body);
  readAndDrop(body);
  await setImmediate();
  collectGarbage();

  expect(earlier.deref() === undefined).toBe(true);
});
