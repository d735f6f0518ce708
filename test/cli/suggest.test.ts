import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, read } from '../support/project.js';
import { run } from './in-process.js';

const AGE_TEST = `import { expect, it } from 'vitest';
import { isAdult } from './age.js';

it('counts a person as an adult from 18 on', () => expect([isAdult(17), isAdult(18)]).toEqual([false, true]));
`;
const SUGGEST = ['suggest', '--depth', 'quick', '--workers', '1', '--no-cache'];

test('writes the reports of its review but no history, and none at all for one mutant', async () => {
  const dir = makeProject({ 'age.js': 'export const isAdult = (age) => age >= 18;\n', 'age.test.js': AGE_TEST });

  const all = await run(dir, [...SUGGEST, '--out', 'reports/all']);
  const [{ id }] = JSON.parse(read(dir, 'reports/all/report.json')).mutations;
  const one = await run(dir, [...SUGGEST, '--out', 'reports/one', '--mutant', id, '--format', 'json']);

  expect(all.stdout).toBe('No mutant is uncaught, so there is nothing to suggest.\n');
  expect(JSON.parse(one.stdout)).toEqual({ suggestions: [], unsolved: [], notices: [] });
  expect(
    ['all/history.jsonl', 'one/report.json'].filter((file) => fs.existsSync(path.join(dir, 'reports', file))),
  ).toEqual([]);
});
