import type { TestFileRun, TestRun } from '../../model/run.js';
import type { Check, CheckFlaw, TestFacts, TestFileFacts, TestJudgement } from '../../model/test-facts.js';

/** Why a test is ineffective. */
export type Cause = CheckFlaw | 'no-assertion' | 'never-ran' | 'weak' | 'smoke' | 'self-comparison';

/** What mutants showed of the tests that compare a call with itself. */
export interface ComparisonTrials {
  /** Ids of those whose comparison some mutant made fail. */
  failed: Set<string>;
  /** Only some of the project's mutants were tried. */
  isPartial: boolean;
}

export interface JudgedTest extends TestFacts, TestJudgement {
  /** The checks that ran and can fail. An effective test has at least one. */
  live: Check[];
  /** The checks that the run shows were never reached. */
  unreached: Check[];
  /** Whether a run tells which checks were reached. */
  isReachKnown: boolean;
  /** Set exactly for weak and hollow tests, with the check that shows it best. */
  fault?: { cause: Cause; check?: Check };
  /** Set when it only compares a call with itself, and mutants have neither shown that to be a test nor ruled it out. */
  doubt?: { check: Check; wasTried: boolean };
}

export interface JudgedFile extends TestFileFacts {
  tests: JudgedTest[];
}

/** Of a hollow test's flaws, the one that its author most needs to hear of comes first. */
const FLAWS: CheckFlaw[] = [
  'matcher-not-called',
  'unawaited',
  'swallowed',
  'mocked-subject',
  'echoed-stub',
  'own-mock',
  'source-text',
  'tautology',
  'no-production',
];

function faultOf(checks: Check[], live: Check[], unreached: Check[]): JudgedTest['fault'] {
  if (live.some((check) => check.strength === 'value')) return undefined;
  if (unreached[0]) return { cause: 'never-ran', check: unreached[0] };
  if (live[0]) return { cause: live.every((check) => check.topic === 'presence') ? 'smoke' : 'weak', check: live[0] };
  const cause = FLAWS.find((flaw) => checks.some((check) => check.flaw === flaw));
  return cause ? { cause, check: checks.find((check) => check.flaw === cause) } : { cause: 'no-assertion' };
}

function readsOnlySource({ filesRead }: Check, ran: TestRun[]): boolean {
  if (!filesRead || ran.length === 0) return false;
  return filesRead.length > 0
    ? filesRead.every((file) => ran.some(({ sourcesRead }) => sourcesRead?.files.includes(file)))
    : ran.every(({ sourcesRead }) => sourcesRead?.isAll);
}

function judge(written: TestFacts, runs: TestRun[], fileRuns: TestRun[], trials?: ComparisonTrials): JudgedTest {
  const ran = runs.filter((run) => run.state !== 'skipped');
  const checks = written.checks.map((check): Check =>
    readsOnlySource(check, ran) ? { ...check, flaw: 'source-text' } : check,
  );
  const test = { ...written, checks };
  // A failure cuts a test short, so what it left out proves nothing. Concurrent tests cannot be told apart.
  const isReachKnown = ran.length > 0 && ran.every((run) => run.state === 'passed' && run.reach !== null);
  const witnesses = test.concurrent ? fileRuns : ran;
  const wasReached = ({ guard }: Check): boolean =>
    !isReachKnown || !guard || witnesses.some((run) => run.reach?.checkpoints.includes(guard.checkpoint));
  const sound = test.checks.filter((check) => check.strength !== 'type' && !check.flaw);
  const live = sound.filter(wasReached);
  const unreached = sound.filter((check) => !live.includes(check));
  const values = live.filter((check) => check.strength === 'value');
  const comparison = values.every((check) => check.selfComparison) ? values[0] : undefined;
  const readsSource = test.checks.some((check) => check.flaw === 'source-text');
  const discounted: JudgedTest['discounted'] = readsSource ? 'source-text' : comparison && 'self-comparison';
  const assertsError = live.some((check) => check.topic === 'error');
  const base = { ...test, live, unreached, isReachKnown, assertsError, discounted };

  const isSkipped = runs.length > 0 ? ran.length === 0 : test.mode === 'skip' || test.mode === 'todo';
  if (isSkipped) return { ...base, kind: 'skipped', assertsError: false };
  const checksTypes = test.checks.some((check) => check.strength === 'type');
  if (comparison && !trials?.failed.has(test.id)) {
    const doubt = { check: comparison, wasTried: trials !== undefined };
    if (!trials) return { ...base, kind: 'effective', doubt };
    if (checksTypes) return { ...base, kind: 'type' };
    // No mutant undoes `??=` or a library's memo, so that none parted two objects says nothing against the test.
    return trials.isPartial || values.some((check) => check.selfComparison !== 'value')
      ? { ...base, kind: 'unproven', doubt }
      : { ...base, kind: 'hollow', fault: { cause: 'self-comparison', check: comparison } };
  }
  const fault = faultOf(test.checks, live, unreached);
  if (!fault) return { ...base, kind: 'effective' };
  if (checksTypes) return { ...base, kind: 'type' };
  return { ...base, kind: live.length > 0 ? 'weak' : 'hollow', fault };
}

export function judgeFiles(
  testFiles: TestFileFacts[],
  runFiles: TestFileRun[] | null,
  trials?: ComparisonTrials,
): JudgedFile[] {
  const byTest = new Map<string | null, TestRun[]>();
  for (const run of (runFiles ?? []).flatMap((file) => file.tests)) {
    if (!byTest.has(run.testId)) byTest.set(run.testId, []);
    byTest.get(run.testId)?.push(run);
  }
  return testFiles.map((file) => {
    const fileRuns = file.tests.flatMap((test) => byTest.get(test.id) ?? []);
    // A helper's test is none until something declares it.
    const tests = file.tests.filter(({ id }) => !file.isHelper || !runFiles || byTest.has(id));
    return { ...file, tests: tests.map((test) => judge(test, byTest.get(test.id) ?? [], fileRuns, trials)) };
  });
}
