import { cli } from '../support/project.js';

/** Reviews a project with the real binary and returns its report. */
export async function reviewOf(dir, args = [], options = {}) {
  const { exitCode, stdout, stderr } = await cli(dir, ['--format', 'json', '--workers', '1', ...args], options);
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`exit ${exitCode}: ${stderr}`);
  return JSON.parse(stdout);
}

export function issuesOf(report, rule) {
  return report.categories
    .flatMap(({ findings }) => findings.flatMap(({ issues }) => issues))
    .filter((issue) => !rule || issue.rule === rule);
}

export function triggered(report) {
  return report.auto_fail.filter((condition) => condition.triggered).map(({ id }) => id);
}

/** The status of each boundary mutant, by its place. */
export function boundaries(report) {
  const shifts = report.mutations.filter(({ family, engine }) => family === 'boundary' && engine === 'ts-morph');
  return Object.fromEntries(
    shifts.map(({ file_path, line_number, status }) => [`${file_path}:${line_number}`, status]),
  );
}

/** The boundary on line 1 is tested by `AGES_TEST`; the one on line 2 is reached and never touched. */
export const AGES = `export const isAdult = (age) => age >= 18;
export const isSenior = (age) => age > 64;
`;

export const AGES_TEST = `import { expect, test } from 'vitest';
import { isAdult, isSenior } from '../src/ages.js';

test('eighteen is adult', () => {
  expect(isAdult(18)).toBe(true);
});

test('thirty is not senior', () => {
  expect(isSenior(30)).toBe(false);
});
`;
