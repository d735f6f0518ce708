import type { TestFileRun } from '../model/run.js';

export interface Failure {
  file: string;
  line: number | null;
  /** The test's name and its error, or an error outside any test. */
  text: string;
}

/** Everything that makes a plain Vitest run of the file red. */
export function failuresOf({ file, tests, errors }: TestFileRun): Failure[] {
  return [
    ...tests
      .filter((test) => test.state === 'failed')
      .map((test) => ({ file, line: test.line || null, text: `"${test.name}": ${test.error ?? 'failed'}` })),
    ...errors.map((text) => ({ file, line: null, text })),
  ];
}

export function countTests(runs: TestFileRun[]): Record<'passed' | 'failed' | 'skipped', number> {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { state } of runs.flatMap((run) => run.tests)) counts[state]++;
  return counts;
}
