import { isCode, isComponent } from '../../project/layout/names.js';
import type { RunnableProject } from '../../review/load-project.js';
import { findInTests, judgeTests } from '../../rules/tests/index.js';
import type { TrialError } from '../../runner/trial.js';
import { testCodeOf } from '../imports.js';
import type { FileTrial, TriedTest } from '../run-tests.js';
import { listed } from '../words.js';
import { tryFile, type Phase, type PhaseInput } from './phase.js';
import { changedFiles, takeSnapshot, writtenTests, type Cycle, type OpenCycle, type RedTest } from './state.js';
import type { Refusal } from './status.js';
import { whyItFails, withStandIns } from './why-it-fails.js';

const fixRed = (reason: string): Refusal => ({ reason, nextAction: 'fix-red' });

/** What can be refused without running anything. */
function findEarlyFault({ cycle, runnable, hashes }: PhaseInput): Refusal | null {
  const { impl, test, snapshots } = cycle;
  const isProduction = (file: string) => file === impl || runnable.project.sources.includes(file) || isComponent(file);
  const edited = changedFiles(snapshots.start.hashes, hashes).filter(isProduction);
  if (edited.length > 0)
    return fixRed(
      `The implementation was edited since \`tdd start\`: ${listed(edited)}. Undo that; production code comes after RED.`,
    );
  if (!(test in hashes)) return fixRed(`${test} does not exist yet. Write the failing test there.`);
  if (!runnable.project.tests.includes(test))
    return fixRed(`Vitest does not take ${test} for a test. Check its name against \`include\` in the Vitest config.`);
  const own = [impl, ...testCodeOf(runnable.project, test)];
  const error = runnable.syntaxErrors.find(({ file }) => own.includes(file));
  return error ? fixRed(`${error.file}:${error.line} has a syntax error: ${error.message}`) : null;
}

/** A component or data file cannot be given stand-ins, so the failed import itself must name it. */
function namesImpl({ message }: TrialError, { project }: RunnableProject, { impl, test }: Cycle): boolean {
  const specifier = /(?:Cannot find module|Failed to resolve import|Failed to load url) ['"]?([^'"\s]+)/.exec(
    message,
  )?.[1];
  return specifier !== undefined && (specifier === impl || project.resolveImport(test, specifier) === impl);
}

/** Runs the test as it is, then with stand-ins for what is missing: a missing file would hide every fault behind its import. */
async function tryTest(
  runnable: RunnableProject,
  cycle: OpenCycle,
): Promise<{ trial: FileTrial; failsAtImport: boolean }> {
  const { impl, test, snapshots } = cycle;
  const real = await tryFile(runnable, test);
  const isAbsent = snapshots.start.texts[impl] === null;
  const crashes = [...real.thrown, ...real.tests.flatMap(({ thrown }) => thrown ?? [])].some(
    ({ kind }) => kind === 'crash',
  );
  if (!isCode(impl)) {
    const failsAtImport =
      isAbsent && real.thrown.length > 0 && real.thrown.every((error) => namesImpl(error, runnable, cycle));
    return { trial: failsAtImport ? { ...real, thrown: [] } : real, failsAtImport };
  }
  const text = withStandIns(runnable.syntax, impl, testCodeOf(runnable.project, test));
  if (!crashes || text === snapshots.start.texts[impl]) return { trial: real, failsAtImport: false };
  const helped = await tryFile(runnable, test, new Map([[impl, text]]));
  if (real.tests.length === 0) return { trial: helped, failsAtImport: isAbsent };
  // Only a crash needs explaining; a stand-in may also turn one into a pass, which explains nothing.
  const tests = real.tests.map((own, index) =>
    own.thrown?.kind === 'crash' && helped.tests[index]?.thrown ? helped.tests[index] : own,
  );
  return { trial: { ...real, tests, thrown: helped.thrown }, failsAtImport: false };
}

function isFresh(
  cycle: OpenCycle,
  runnable: RunnableProject,
): (test: Pick<TriedTest, 'testId'> & { name?: string }) => boolean {
  const { written, passing, failing } = cycle.snapshots.start;
  const known = new Set([...(passing[cycle.test] ?? []), ...(failing[cycle.test] ?? [])]);
  const unchanged = new Set(
    writtenTests(runnable, cycle.test)
      .filter((now) => written.some(({ id, bodyHash }) => id === now.id && bodyHash === now.bodyHash))
      .map(({ id }) => id),
  );
  return ({ testId, name }) =>
    (testId !== null && !unchanged.has(testId)) || (name !== undefined && !known.has(name) && !known.has(''));
}

/** The tests that fail for want of the behaviour, or why RED is not valid. */
function readFailures(
  trial: FileTrial,
  failsAtImport: boolean,
  runnable: RunnableProject,
  cycle: OpenCycle,
): RedTest[] | Refusal {
  const { impl, test } = cycle;
  const outside = trial.thrown.map((error) => whyItFails(error, false, runnable.syntax, cycle));
  const red: RedTest[] = [];
  let missingForAll = failsAtImport ? `${impl} does not exist yet` : undefined;
  for (const cause of outside) {
    if ('fault' in cause) return fixRed(`${test} ${cause.fault}`);
    missingForAll ??= cause.missing;
  }
  for (const { name, testId, line, thrown } of trial.tests) {
    const cause = thrown && whyItFails(thrown, true, runnable.syntax, cycle);
    if (cause && 'fault' in cause) return fixRed(`"${name}" (${test}:${line}) ${cause.fault}`);
    if (cause) red.push({ name, testId, error: failsAtImport ? missingForAll! : cause.missing, hasRun: true });
  }
  if (red.length > 0 || missingForAll === undefined) return red;
  // No test got to run, so they are taken from the text.
  const declared = runnable.testFiles
    .filter(({ file }) => file === test)
    .flatMap((file) => file.tests)
    .filter(({ mode }) => mode === 'run' || mode === 'only');
  const fresh = declared.filter(({ id }) => isFresh(cycle, runnable)({ testId: id }));
  return (fresh.length > 0 ? fresh : declared).map(({ id, describePath, title }) => ({
    name: [...describePath, title].join(' > '),
    testId: id,
    error: missingForAll,
    hasRun: false,
  }));
}

function findHollow(red: RedTest[], { testFiles }: RunnableProject, test: string): Refusal | null {
  const files = testFiles.filter(({ file }) => file === test);
  const judgements = judgeTests(files, null);
  const hollow = red.find(({ testId }) => judgements.get(testId ?? '')?.kind === 'hollow');
  if (!hollow) return null;
  const finding = findInTests(files, null).find(({ testId }) => testId === hollow.testId);
  return fixRed(
    `"${hollow.name}" fails, but it checks nothing that production code does. ${finding?.description ?? ''}`.trim(),
  );
}

export const red: Phase = async (input) => {
  const { cycle, runnable, hashes } = input;
  const { test, snapshots } = cycle;
  const early = findEarlyFault(input);
  if (early) return early;
  const { trial, failsAtImport } = await tryTest(runnable, cycle);
  const tests = readFailures(trial, failsAtImport, runnable, cycle);
  if ('reason' in tests) return tests;

  const fresh = isFresh(cycle, runnable);
  const alreadyPass = trial.tests
    .filter((each) => each.state === 'passed' && fresh(each))
    .map(({ name }) => `"${name}"`);
  const onlyOldFailures = tests.every((each) => !fresh(each) && snapshots.start.failing[test]?.includes(each.name));
  if (alreadyPass.length > 0 && onlyOldFailures)
    return fixRed(`${listed(alreadyPass)} passes already, so it shows no missing behaviour. Write a test that fails.`);
  if (tests.length === 0)
    return fixRed(
      `No test in ${test} fails: each passes or is skipped. Write a test that fails without the behaviour.`,
    );
  const hollow = findHollow(tests, runnable, test);
  if (hollow) return hollow;

  // The rest of the suite stays as `start` saw it. Tests that were edited before RED may have been renamed or dropped.
  const edited = changedFiles(snapshots.start.hashes, hashes);
  const now = takeSnapshot(runnable, cycle, hashes, [{ ...trial, errors: [] }]);
  const passing = {
    ...Object.fromEntries(Object.entries(snapshots.start.passing).filter(([file]) => !edited.includes(file))),
    ...now.passing,
  };
  const warnings =
    alreadyPass.length > 0 ? [`${listed(alreadyPass)} passes without the behaviour, so it drives nothing.`] : [];
  return {
    cycle: { ...cycle, phase: 'red', red: { tests }, snapshots: { ...snapshots, last: { ...now, passing } } },
    warnings,
  };
};
