import type { OnProgress } from '../../model/progress.js';
import { hasHelperName, isTestMaterial, isToolConfig } from '../../project/layout/names.js';
import { openBaseSyntax } from '../../review/change/base-syntax.js';
import { describeChange } from '../../review/change/describe-change.js';
import type { Diff } from '../../review/change/diff.js';
import type { RunnableProject } from '../../review/load-project.js';
import { judgeTests } from '../../rules/tests/index.js';
import { describeWithRemedy } from '../../sandbox/acts.js';
import { readTestFiles } from '../../syntax/tests/read-test-files.js';
import { runFiles } from '../run-tests.js';
import type { AuditFinding } from './audit-result.js';

/** Runs each new test on the base's production files. Tests, their helpers and the set-up stay as they are today. */
export async function replayRed(
  runnable: RunnableProject,
  diff: Diff,
  onProgress?: OnProgress,
): Promise<{ findings: AuditFinding[]; replayed: number; notes: string[] }> {
  const { project, testFiles } = runnable;
  const { changedTests } = await describeChange({ diff, ...runnable });
  const oldIds = new Set(
    readTestFiles(openBaseSyntax(diff, project))
      .flatMap(({ tests }) => tests)
      .map(({ id }) => id),
  );
  const judgements = judgeTests(testFiles, null);
  // A type test cannot fail in a run, and a test inside a source file cannot be parted from it.
  const added = testFiles
    .flatMap(({ tests }) => tests)
    .filter(
      ({ id, file }) =>
        changedTests.includes(id) &&
        !oldIds.has(id) &&
        judgements.get(id)?.kind !== 'type' &&
        !project.sources.includes(file),
    );

  const servesTests = (file: string): boolean =>
    project.tests.includes(file) ||
    project.support.includes(file) ||
    isTestMaterial(file) ||
    hasHelperName(file) ||
    isToolConfig(file) ||
    /(?:^|\/)(?:package|tsconfig[^/]*)\.json$/.test(file);
  const overlay = new Map(
    [...diff.baseOverlay].filter(([file]) => project.sources.includes(file) || !servesTests(file)),
  );
  const trials = await runFiles(runnable, { only: added.map(({ file }) => file), overlay, onProgress });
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
