import type { OnProgress } from '../../model/progress.js';
import type { TestFacts } from '../../model/test-facts.js';
import { openBaseSyntax } from '../../review/change/base-syntax.js';
import { describeChange } from '../../review/change/describe-change.js';
import type { Diff } from '../../review/change/diff.js';
import { baseProduction } from '../../review/change/hunks/old-code.js';
import type { ParsedProject, RunnableProject } from '../../review/load-project.js';
import { judgeTests } from '../../rules/tests/index.js';
import { describeWithRemedy } from '../../sandbox/acts.js';
import { readTestFiles } from '../../syntax/tests/read-test-files.js';
import { runFiles, type FileTrial } from '../run-tests.js';
import type { AuditFinding } from './audit-result.js';

interface Replay {
  findings: AuditFinding[];
  replayed: number;
  notes: string[];
}

/** Runs each new test on the base's production files. Tests, their helpers and the set-up stay as they are today. */
export async function replayRed(runnable: RunnableProject, diff: Diff, onProgress?: OnProgress): Promise<Replay> {
  const added = await addedTests(runnable, diff);
  const overlay = baseProduction(runnable, diff);
  const trials = await runFiles(runnable, { only: added.map(({ file }) => file), overlay, onProgress });
  return readReplay(runnable, diff, added, trials);
}

export async function addedTests(parsed: ParsedProject, diff: Diff): Promise<TestFacts[]> {
  const { project, testFiles } = parsed;
  const { changedTests } = await describeChange({ diff, ...parsed });
  const oldIds = new Set(
    readTestFiles(openBaseSyntax(diff, project))
      .flatMap(({ tests }) => tests)
      .map(({ id }) => id),
  );
  const judgements = judgeTests(testFiles, null);
  // A type test cannot fail in a run, and a test inside a source file cannot be parted from it.
  return testFiles
    .filter(({ isHelper }) => !isHelper)
    .flatMap(({ tests }) => tests)
    .filter(
      ({ id, file }) =>
        changedTests.includes(id) &&
        !oldIds.has(id) &&
        judgements.get(id)?.kind !== 'type' &&
        !project.sources.includes(file),
    );
}

export function readReplay({ project }: ParsedProject, diff: Diff, added: TestFacts[], trials: FileTrial[]): Replay {
  const runs = trials.flatMap(({ tests, refused }) => (refused ? [] : tests));
  const stopped = trials.flatMap(({ file, refused }) => (refused ? { file, refused } : []));
  const notes = stopped.map(
    ({ file, refused }) =>
      `RED not replayed for ${file}: the old code would ${describeWithRemedy([refused], project.config.allow)}`,
  );

  const findings = added.flatMap(({ id, file, line, title }): AuditFinding[] => {
    const own = runs.filter(({ testId }) => testId === id);
    if (own.length === 0 || own.some(({ state }) => state !== 'passed')) return [];
    const message = `The new test "${title}" already passed on the sources of ${diff.ref}, so it was never RED.`;
    return [{ step: 'A', severity: 'WARNING', task: null, file_path: file, line_number: line, message }];
  });
  return {
    findings,
    replayed: added.filter(({ file }) => !stopped.some((trial) => trial.file === file)).length,
    notes,
  };
}
