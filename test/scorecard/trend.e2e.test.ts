import { expect, it } from 'vitest';
import { cli, makeProject, read, writeFiles } from '../support/project.js';

const testOfAge = (body) => `import { expect, it } from 'vitest';
import { isAdult } from './age.js';

it('counts a person as an adult from the age of 18', () => {
  ${body}
});
`;

it('carries a mend from one review to the next through --history, into the report, the page and the badge', async () => {
  const dir = makeProject({
    'age.js': 'export const isAdult = (age) => age >= 18;\n',
    'age.test.js': testOfAge('isAdult(18);'),
  });
  const reviewInto = (out) =>
    cli(dir, ['--depth', 'quick', '--workers', '1', '--history', 'kept/runs.jsonl', '--out', `reports/${out}`]);

  await reviewInto('first');
  writeFiles(dir, { 'age.test.js': testOfAge('expect([isAdult(17), isAdult(18)]).toEqual([false, true]);') });
  await reviewInto('second');

  const [first, second] = read(dir, 'kept/runs.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([first.decision, second.decision]).toEqual(['IMPROVE', 'APPROVED']);
  expect(JSON.parse(read(dir, 'reports/second/report.json')).trend).toMatchObject({
    new_issues: [],
    mended_issues: first.open_issues,
  });
  expect(read(dir, 'reports/second/index.html')).toContain(`Up ${second.score - first.score} points`);
  expect(JSON.parse(read(dir, 'reports/second/badge.json')).message).toBe(`${second.score}/100 approved`);
});
