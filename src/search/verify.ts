import path from 'node:path';
import { SHORT_TEMP } from '../project/copy/scratch-folder.js';
import type { Mutant } from '../model/mutant.js';
import type { Overlay, Project } from '../model/project.js';
import { findInTests, judgeTests, TEST_RULES } from '../rules/tests/index.js';
import { openSyntax } from '../syntax/syntax.js';
import { readTestFiles } from '../syntax/tests/read-test-files.js';
import type { GuardedResult, GuardedRunner } from './guarded-runner.js';
import type { Candidate } from './worker/job.js';
import { writeTestFile, type FileOptions, type TestFile, type WrittenTest } from './write/test-file.js';

interface Verification {
  runner: GuardedRunner;
  mayShowSecret(text: string): boolean;
  project: Project;
  /** The framework's project that will run the file. */
  testProject: string;
  options: FileOptions;
  leftMs(): number;
  /** Called with the reason for each mutant that loses its test. */
  reject(mutantId: string, why: string): void;
}

/** Why each of these tests cannot be offered. */
type Faults = Map<WrittenTest, string>;

export const OUT_OF_TIME = 'The budget ran out first.';
export const PRIVATE_VALUE = 'a value from the environment or a private file, which may be a secret';

const NOT_PASSED = 'did not pass on the original';
const UNREPEATED = `${NOT_PASSED}. The result depends on earlier calls, or on ${PRIVATE_VALUE}`;

/** The file of those candidates whose test passes our rules, passes twice on the original, and fails with its mutants' real edits. */
export async function verify(found: Candidate[], verification: Verification): Promise<TestFile | null> {
  const nonEmptyCases = new Set(found.filter(({ kills }) => kills.size === 0));
  const distinct = withoutCopies(writeTestFile(found, verification.options));
  const started = Date.now();
  const draft = await dropFaulty(distinct, true, verification);
  if (!draft) return null;
  // Losing a kill changes the file, which must then be checked once more.
  const reserveMs = 1.2 * (Date.now() - started);
  if (await confirmKills(draft.written, reserveMs, verification)) return draft.written;
  const left = draft.candidates.filter((candidate) => candidate.kills.size > 0 || nonEmptyCases.has(candidate));
  return (await dropFaulty(left, false, verification))?.written ?? null;
}

/** Drops tests until the file, exactly as it is then written, is sound. */
async function dropFaulty(
  all: Candidate[],
  alsoAlone: boolean,
  verification: Verification,
): Promise<{ written: TestFile; candidates: Candidate[] } | null> {
  const { runner, project, options, mayShowSecret, reject } = verification;
  const scratch = path.basename(path.dirname(runner.outbox));
  for (let candidates = all; candidates.some(({ kills }) => kills.size > 0);) {
    const written = writeTestFile(candidates, options);
    let faults = tiedToThisMachine(written, scratch, options, mayShowSecret);
    if (faults.size === 0) faults = faultedTests(project, options.file, written);
    if (faults.size === 0) faults = mistypedTests(written, await runner.typeErrorsIn(written.text));
    if (faults.size === 0) faults = await failingTests(written, alsoAlone, verification);
    if (faults.size === 0) return { written, candidates };
    for (const [{ candidate }, fault] of faults)
      for (const id of candidate.kills.keys()) reject(id, `An input told them apart, but its test ${fault}.`);
    candidates = written.tests.filter((test) => !faults.has(test)).map(({ candidate }) => candidate);
  }
  return null;
}

/** An error outside every test, or one whose line cannot be read, is held against all. */
function mistypedTests({ tests }: TestFile, errors: string[]): Faults {
  const lines = [...errors.join('\n').matchAll(/[:(](\d+)[:,]\d+\)?:? (?:- )?error/g)].map(([, line]) => Number(line));
  const named = tests.filter(({ lines: [first, last] }) => lines.some((line) => first <= line && line <= last));
  return new Map(
    (named.length > 0 || errors.length === 0 ? named : tests).map((test) => [test, 'would not pass the type check']),
  );
}

function runTests(
  { runner, options, testProject }: Verification,
  overlay: Overlay,
  tests: number[],
  warm = false,
): Promise<GuardedResult> {
  return runner.run({ file: { file: options.file, project: testProject }, overlay, tests, warm });
}

/** Forwards and backwards in fresh processes, then each test alone, since that is how it meets its mutants. */
export function runsOnOriginal(count: number, alsoAlone: boolean): { order: number[]; warm: boolean }[] {
  const all = [...Array(count).keys()];
  const alone = alsoAlone && count > 1 ? all.map((index) => ({ order: [index], warm: true })) : [];
  return [{ order: all, warm: false }, { order: all.toReversed(), warm: false }, ...alone];
}

async function failingTests(
  { text, tests }: TestFile,
  alsoAlone: boolean,
  verification: Verification,
): Promise<Faults> {
  const overlay = new Map([[verification.options.file, text]]);
  const failing: Faults = new Map();
  for (const { order, warm } of runsOnOriginal(tests.length, alsoAlone)) {
    const result = await runTests(verification, overlay, order, warm);
    if (result.touched) {
      const reaching = await reachingTests(overlay, order, verification);
      return new Map(reaching.map((index) => [tests[index]!, `was seen to touch ${result.touched}`]));
    }
    for (const [index, fault] of faultsOnOriginal(result, order)) failing.set(tests[index]!, fault);
    if (failing.size > 0 && !warm) break;
  }
  return failing;
}

/** By index. An error's own message would quote what the code gives with the real environment. */
export function faultsOnOriginal({ tests, errors, stoppedIn }: GuardedResult, order: number[]): [number, string][] {
  const failed = order.filter((index) => tests[index]?.state !== 'passed');
  const suspects = failed.length === 0 && errors.length > 0 ? order : failed;
  const culprits = stoppedIn === undefined ? suspects : [stoppedIn];
  return culprits.map((index) => [index, tests[index]?.state === 'failed' ? UNREPEATED : NOT_PASSED]);
}

/** What a test has queued may be sent during a later one, so only a run of its own tells which it was. */
async function reachingTests(overlay: Overlay, order: number[], verification: Verification): Promise<number[]> {
  const culprits: number[] = [];
  for (const index of order.length > 1 ? order : [])
    if ((await runTests(verification, overlay, [index])).touched) culprits.push(index);
  return culprits.length > 0 ? culprits : order;
}

/** Runs each test on the real edits of its mutants, and takes from it those that it does not kill. True when there were none. */
async function confirmKills(
  { text, tests }: TestFile,
  reserveMs: number,
  verification: Verification,
): Promise<boolean> {
  const { project, options, leftMs, reject } = verification;
  let isIntact = true;
  for (const [index, { candidate }] of tests.entries()) {
    for (const id of candidate.kills.keys()) {
      const mutant = options.mutants.get(id)!;
      const overlay = new Map([
        [options.file, text],
        [mutant.file, edited(project.texts[mutant.file]!, mutant)],
      ]);
      const why =
        leftMs() < reserveMs ? OUT_OF_TIME : whyNotKilled(await runTests(verification, overlay, [index]), index);
      if (why === null) continue;
      reject(id, why);
      candidate.kills.delete(id);
      isIntact = false;
    }
  }
  return isIntact;
}

/** Null when the test killed the mutant in this run on its real edit. */
export function whyNotKilled({ tests, touched }: GuardedResult, index: number): string | null {
  const test = tests[index];
  if (test?.state === 'failed' && test.error?.kind !== 'timeout' && !touched) return null;
  const fault = touched ? `was seen to touch ${touched}` : 'did not fail';
  return `An input told them apart in the search, but its test ${fault} with the real edit.`;
}

/** Searches that knew nothing of each other may have come to the same test. */
export function withoutCopies({ tests }: TestFile): Candidate[] {
  const byBody = new Map<string, Candidate>();
  for (const { body, candidate } of tests) {
    if (!byBody.has(body)) byBody.set(body, candidate);
    for (const [id, results] of candidate.kills) byBody.get(body)!.kills.set(id, results);
  }
  return [...byBody.values()];
}

/** Such a test would pass here and nowhere else. `scratch` names the folder that holds the copy. */
export function tiedToThisMachine(
  { text, tests }: TestFile,
  scratch: string,
  { style }: FileOptions,
  mayShowSecret: Verification['mayShowSecret'],
): Faults {
  const lines = text.split(style.newline);
  const faults: Faults = new Map();
  for (const test of tests) {
    const own = lines.slice(test.lines[0] - 1, test.lines[1]).join('\n');
    const shown = [
      test.body,
      ...[...test.candidate.kills.values()].flatMap(({ original, mutated }) => [original, mutated]),
    ].join('\n');
    if (own.includes(scratch) || SHORT_TEMP.test(own)) faults.set(test, 'would name the folder that the project is in');
    else if (mayShowSecret(shown)) faults.set(test, `might show ${PRIVATE_VALUE}`);
  }
  return faults;
}

function edited(text: string, { span, replacement }: Pick<Mutant, 'span' | 'replacement'>): string {
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}

/** The tests of a new file that a review would hold against the suite, each with the reason. */
export function faultedTests(project: Project, file: string, { text, tests }: TestFile): Map<WrittenTest, string> {
  const texts = Object.fromEntries([
    ...project.sources.map((source) => [source, project.texts[source]!] as const),
    [file, text],
  ]);
  const facts = readTestFiles(openSyntax({ ...project, tests: [file], support: [], texts }));
  const judgements = judgeTests(facts, null);
  const faults = new Map<WrittenTest, string>();
  const blame = (line: number, reason: string): void => {
    const test = tests.find(({ lines: [first, last] }) => first <= line && line <= last);
    if (test && !faults.has(test)) faults.set(test, reason);
  };
  for (const { rule, line, advisory } of findInTests(facts, null)) {
    const costsNothing =
      advisory || TEST_RULES.find(({ id }) => id === rule)?.advisory || project.config.rules[rule] === 'off';
    if (!costsNothing) blame(line, `breaks the rule ${rule}`);
  }
  for (const { id, line } of facts.flatMap((each) => each.tests))
    if (judgements.get(id)?.kind !== 'effective') blame(line, 'would not count as effective');
  return faults;
}
