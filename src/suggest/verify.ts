import path from 'node:path';
import type { Mutant } from '../model/mutant.js';
import type { Project } from '../model/project.js';
import { findInTests, judgeTests, TEST_RULES } from '../rules/tests/index.js';
import { openSyntax } from '../syntax/syntax.js';
import { readTestFiles } from '../syntax/tests/read-test-files.js';
import type { GuardedResult, GuardedRunner } from './guarded-runner.js';
import type { Finding, Touch } from './worker/job.js';
import { writeTestFile, type FileOptions, type TestFile, type WrittenTest } from './write/test-file.js';

interface Verification {
  runner: GuardedRunner;
  mayShowSecret(text: string): boolean;
  project: Project;
  /** The Vitest project that will run the file. */
  vitestProject: string;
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

/** The file of those findings whose test passes our rules, passes twice on the original, and fails with its mutants' real edits. */
export async function verify(
  found: Finding[],
  { runner, mayShowSecret, project, vitestProject, options, leftMs, reject }: Verification,
): Promise<TestFile | null> {
  const file = { file: options.file, project: vitestProject };
  const run = (overlay: Map<string, string>, tests?: number[], warm = false): Promise<GuardedResult> =>
    runner.run({ file, overlay, tests, warm });
  const companions = new Set(found.filter(({ kills }) => kills.size === 0));
  let findings = withoutCopies(writeTestFile(found, options));

  /** Forwards and backwards in fresh processes, then each test alone, since that is how it meets its mutants. */
  async function failingTests({ text, tests }: TestFile, alsoAlone: boolean): Promise<Faults> {
    const overlay = new Map([[file.file, text]]);
    const all = [...tests.keys()];
    const failing = new Map<WrittenTest, string>();
    for (const [round, order] of [
      all,
      all.toReversed(),
      ...(alsoAlone && all.length > 1 ? all.map((index) => [index]) : []),
    ].entries()) {
      const result = await run(overlay, order, round >= 2);
      if (result.touched) return reachingTests(overlay, tests, order, result.touched);
      const failed = order.filter((index) => result.tests[index]?.state !== 'passed');
      const culprits =
        result.stoppedIn !== undefined
          ? [result.stoppedIn]
          : failed.length === 0 && result.errors.length > 0
            ? order
            : failed;
      // The message would quote what the code gives with the real environment.
      for (const index of culprits)
        failing.set(tests[index]!, result.tests[index]?.state === 'failed' ? UNREPEATED : NOT_PASSED);
      if (failing.size > 0 && round < 2) break;
    }
    return failing;
  }

  /** What a test has queued may be sent during a later one, so only a run of its own tells which it was. */
  async function reachingTests(
    overlay: Map<string, string>,
    tests: WrittenTest[],
    order: number[],
    touched: Touch,
  ): Promise<Faults> {
    const culprits: number[] = [];
    for (const index of order) if (order.length === 1 || (await run(overlay, [index])).touched) culprits.push(index);
    return new Map(
      (culprits.length > 0 ? culprits : order).map((index) => [tests[index]!, `was seen to touch ${touched}`]),
    );
  }

  /** Drops tests until the file, exactly as it is then written, is sound. */
  async function settle(alsoAlone: boolean): Promise<TestFile | null> {
    while (findings.some(({ kills }) => kills.size > 0)) {
      const written = writeTestFile(findings, options);
      let faults = tiedToThisMachine(written, runner, options, mayShowSecret);
      if (faults.size === 0) faults = faultedTests(project, file.file, written);
      if (faults.size === 0) faults = await failingTests(written, alsoAlone);
      if (faults.size === 0) return written;
      for (const [{ finding }, fault] of faults)
        for (const id of finding.kills.keys()) reject(id, `An input told them apart, but its test ${fault}.`);
      findings = written.tests.filter((test) => !faults.has(test)).map(({ finding }) => finding);
    }
    return null;
  }

  const started = Date.now();
  const draft = await settle(true);
  if (!draft) return null;
  // Stopping early changes the file, which must then be settled once more.
  const reserveMs = 1.2 * (Date.now() - started);
  let isIntact = true;
  for (const [index, { finding }] of draft.tests.entries()) {
    for (const id of finding.kills.keys()) {
      const mutant = options.mutants.get(id)!;
      const result =
        leftMs() < reserveMs
          ? null
          : await run(
              new Map([
                [file.file, draft.text],
                [mutant.file, edited(project.texts[mutant.file]!, mutant)],
              ]),
              [index],
            );
      const test = result?.tests[index];
      if (test?.state === 'failed' && test.error?.kind !== 'timeout' && !result?.touched) continue;
      const fault = result?.touched ? `was seen to touch ${result.touched}` : 'did not fail';
      reject(
        id,
        result ? `An input told them apart in the search, but its test ${fault} with the real edit.` : OUT_OF_TIME,
      );
      finding.kills.delete(id);
      isIntact = false;
    }
  }
  findings = findings.filter((finding) => finding.kills.size > 0 || companions.has(finding));
  return isIntact ? draft : settle(false);
}

/** Searches that knew nothing of each other may have come to the same test. */
function withoutCopies({ tests }: TestFile): Finding[] {
  const byBody = new Map<string, Finding>();
  for (const { body, finding } of tests) {
    if (!byBody.has(body)) byBody.set(body, finding);
    for (const [id, results] of finding.kills) byBody.get(body)!.kills.set(id, results);
  }
  return [...byBody.values()];
}

/** Such a test would pass here and nowhere else. */
function tiedToThisMachine(
  { text, tests }: TestFile,
  { outbox }: GuardedRunner,
  { style }: FileOptions,
  mayShowSecret: Verification['mayShowSecret'],
): Faults {
  const scratch = path.basename(path.dirname(outbox));
  const lines = text.split(style.newline);
  const faults: Faults = new Map();
  for (const test of tests) {
    const own = lines.slice(test.lines[0] - 1, test.lines[1]).join('\n');
    const shown = [
      test.body,
      ...[...test.finding.kills.values()].flatMap(({ original, mutated }) => [original, mutated]),
    ].join('\n');
    if (own.includes(scratch)) faults.set(test, 'would name the folder that the project is in');
    else if (mayShowSecret(shown)) faults.set(test, `might show ${PRIVATE_VALUE}`);
  }
  return faults;
}

function edited(text: string, { span, replacement }: Mutant): string {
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
