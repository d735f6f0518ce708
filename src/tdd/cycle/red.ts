import { conventionsFor } from '../../frameworks/conventions.js';
import type { Overlay } from '../../model/project.js';
import { isCode, isComponent } from '../../project/layout/names.js';
import type { ParsedProject } from '../../review/load-project.js';
import { findInTests, judgeTests } from '../../rules/tests/index.js';
import type { TrialError } from '../../runner/trial.js';
import { testCodeOf } from '../imports.js';
import { confirmTrials, runFiles, type FileTrial, type TriedTest } from '../run-tests.js';
import { listed } from '../words.js';
import { joinTrials, tryFile, type Accepted, type Phase, type PhaseInput } from './phase.js';
import { changedFiles, takeSnapshot, writtenTests, type Cycle, type OpenCycle, type RedTest } from './state.js';
import type { Refusal } from './status.js';
import { whyItFails, withStubs } from './why-it-fails.js';

const fixRed = (reason: string): Refusal => ({ reason, nextAction: 'fix-red' });

/** What can be refused without running anything. */
export function findEarlyFault({ cycle, parsed, hashes }: PhaseInput): Refusal | null {
  const { impl, test, snapshots } = cycle;
  const isProduction = (file: string) => file === impl || parsed.project.sources.includes(file) || isComponent(file);
  const edited = changedFiles(snapshots.start.hashes, hashes).filter(isProduction);
  if (edited.length > 0)
    return fixRed(
      `The implementation was edited since \`tdd start\`: ${listed(edited)}. Undo that; production code comes after RED.`,
    );
  if (!(test in hashes)) return fixRed(`${test} does not exist yet. Write the failing test there.`);
  const { title, advice } = conventionsFor(parsed.project.testSetup, { file: test });
  if (!parsed.project.tests.includes(test))
    return fixRed(`${title} does not take ${test} for a test. Check its name against ${advice.testList}.`);
  const own = [impl, ...testCodeOf(parsed.project, test)];
  const error = parsed.syntaxErrors.find(({ file }) => own.includes(file));
  return error ? fixRed(`${error.file}:${error.line} has a syntax error: ${error.message}`) : null;
}

/** A component or data file cannot be given stubs, so the failed import itself must name it. */
function namesImpl({ message }: TrialError, { project }: ParsedProject, { impl, test }: Cycle): boolean {
  const specifier = /(?:Cannot find module|Failed to resolve import|Failed to load url) ['"]?([^'"\s]+)/.exec(
    message,
  )?.[1];
  return specifier !== undefined && (specifier === impl || project.resolveImport(test, specifier) === impl);
}

/** The implementation with stubs for what is missing, when a crash needs explaining: a missing file would hide every fault behind its import. */
export function stubbedImpl({ cycle, parsed }: PhaseInput, real: FileTrial): Overlay | null {
  const { impl, test, snapshots } = cycle;
  const errors = [...real.thrown, ...real.tests.flatMap(({ thrown }) => thrown ?? [])];
  if (!isCode(impl) || !errors.some(({ kind }) => kind === 'crash')) return null;
  const text = withStubs(parsed.syntax, impl, testCodeOf(parsed.project, test));
  return text === snapshots.start.texts[impl] ? null : new Map([[impl, text]]);
}

/** One run in which each crash is told as the run with stubs tells it. */
function explainCrashes(
  { cycle, parsed }: PhaseInput,
  real: FileTrial,
  stubbed: FileTrial | null,
): { trial: FileTrial; failsAtImport: boolean } {
  const isAbsent = cycle.snapshots.start.texts[cycle.impl] === null;
  if (!isCode(cycle.impl)) {
    const failsAtImport =
      isAbsent && real.thrown.length > 0 && real.thrown.every((error) => namesImpl(error, parsed, cycle));
    return { trial: failsAtImport ? { ...real, thrown: [] } : real, failsAtImport };
  }
  if (!stubbed) return { trial: real, failsAtImport: false };
  if (real.tests.length === 0) return { trial: stubbed, failsAtImport: isAbsent };
  // A stub may also turn a crash into a pass, which explains nothing.
  const tests = real.tests.map((own, index) =>
    own.thrown?.kind === 'crash' && stubbed.tests[index]?.thrown ? stubbed.tests[index] : own,
  );
  return { trial: { ...real, tests, thrown: stubbed.thrown }, failsAtImport: false };
}

function isFresh(
  cycle: OpenCycle,
  parsed: ParsedProject,
): (test: Pick<TriedTest, 'testId'> & { name?: string }) => boolean {
  const { written, passing, failing } = cycle.snapshots.start;
  const known = new Set([...(passing[cycle.test] ?? []), ...(failing[cycle.test] ?? [])]);
  const unchanged = new Set(
    writtenTests(parsed, cycle.test)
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
  parsed: ParsedProject,
  cycle: OpenCycle,
): RedTest[] | Refusal {
  const { impl, test } = cycle;
  const outside = trial.thrown.map((error) => whyItFails(error, false, parsed.syntax, cycle));
  const red: RedTest[] = [];
  let missingForAll = failsAtImport ? `${impl} does not exist yet` : undefined;
  for (const cause of outside) {
    if ('fault' in cause) return fixRed(`${test} ${cause.fault}`);
    missingForAll ??= cause.missing;
  }
  for (const { name, testId, line, thrown } of trial.tests) {
    const cause = thrown && whyItFails(thrown, true, parsed.syntax, cycle);
    if (cause && 'fault' in cause) return fixRed(`"${name}" (${test}:${line}) ${cause.fault}`);
    if (cause) red.push({ name, testId, error: failsAtImport ? missingForAll! : cause.missing, hasRun: true });
  }
  if (red.length > 0 || missingForAll === undefined) return red;
  // No test got to run, so they are taken from the text.
  const declared = parsed.testFiles
    .filter(({ file }) => file === test)
    .flatMap((file) => file.tests)
    .filter(({ mode }) => mode === 'run' || mode === 'only');
  const fresh = declared.filter(({ id }) => isFresh(cycle, parsed)({ testId: id }));
  return (fresh.length > 0 ? fresh : declared).map(({ id, describePath, title }) => ({
    name: [...describePath, title].join(' > '),
    testId: id,
    error: missingForAll,
    hasRun: false,
  }));
}

function findHollow(red: RedTest[], { testFiles }: ParsedProject, test: string): Refusal | null {
  const files = testFiles.filter(({ file }) => file === test);
  const judgements = judgeTests(files, null);
  const hollow = red.find(({ testId }) => judgements.get(testId ?? '')?.kind === 'hollow');
  if (!hollow) return null;
  const finding = findInTests(files, null).find(({ testId }) => testId === hollow.testId);
  return fixRed(
    `"${hollow.name}" fails, but it checks nothing that production code does. ${finding?.description ?? ''}`.trim(),
  );
}

export const red: Phase = async (input, runnable) => {
  const { impl, test } = input.cycle;
  const early = findEarlyFault(input);
  if (early) return early;
  const runs = await runFiles(runnable, { only: [test] });
  const real = joinTrials(runnable, test, runs);
  const overlay = stubbedImpl(input, real);
  const judged = judgeRed(input, real, overlay && (await tryFile(runnable, test, overlay)));
  // Without the implementation's file, the test fails for anyone.
  if (impl in input.hashes) await confirmTrials(runnable, runs, input.options, true);
  return judged;
};

/** From the test file's run as it is and, where there was one, its run with stubs. */
export function judgeRed(input: PhaseInput, real: FileTrial, stubbed: FileTrial | null): Accepted | Refusal {
  const { cycle, parsed, hashes } = input;
  const { test, snapshots } = cycle;
  const { trial, failsAtImport } = explainCrashes(input, real, stubbed);
  const tests = readFailures(trial, failsAtImport, parsed, cycle);
  if ('reason' in tests) return tests;

  const fresh = isFresh(cycle, parsed);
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
  const hollow = findHollow(tests, parsed, test);
  if (hollow) return hollow;

  // The rest of the suite stays as `start` saw it. Tests that were edited before RED may have been renamed or dropped.
  const edited = changedFiles(snapshots.start.hashes, hashes);
  const now = takeSnapshot(parsed, cycle, hashes, [{ ...trial, errors: [] }]);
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
}
