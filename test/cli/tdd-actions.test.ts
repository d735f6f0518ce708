import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject } from '../support/project.js';
import { run } from './in-process.js';

const FEE_TEST = `import { expect, it } from 'vitest';
import { currency } from './fee.js';

it('charges in euros', () => expect(currency).toBe('EUR'));
`;

test('a cycle that is started in a subfolder is reported with a run of its tests', async () => {
  const src = path.join(
    makeProject({ 'src/fee.js': "export const currency = 'EUR';\n", 'src/fee.test.js': FEE_TEST }),
    'src',
  );

  const started = await run(src, [
    'tdd',
    'start',
    '--behavior',
    'charges \u001b[31mlate',
    '--impl',
    'fee.js',
    '--test',
    'fee.test.js',
    '--workers',
    '1',
  ]);
  const reported = await run(src, ['tdd', 'report', '--depth', 'quick', '--workers', '1']);

  expect([started.exitCode, reported.exitCode]).toEqual([0, 0]);
  expect(parse(started.stdout)).toMatchObject({
    status: 'started',
    behavior: 'charges \\u001b[31mlate',
    scope: { impl: 'src/fee.js', test: 'src/fee.test.js' },
  });
  expect(parse(reported.stdout).tdd_cycle_report).toMatchObject({
    target: 'src/fee.js',
    final_state: { tests_passing: 1, tests_failing: 0 },
  });
});
