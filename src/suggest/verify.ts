import path from 'node:path';
import type { Mutant } from '../model/mutant.js';
import type { Project } from '../model/project.js';
import type { Runner, TrialResult } from '../runner/runner.js';
import { faultedTests } from './own-rules.js';
import type { Finding } from './worker/job.js';
import { writeTestFile, type FileOptions, type TestFile, type WrittenTest } from './write/test-file.js';

interface Verification {
  runner: Runner;
  project: Project;
  /** The Vitest project that will run the file. */
  vitestProject: string;
  options: FileOptions;
  leftMs(): number;
  /** Called with the reason for each mutant that loses its test. */
  reject(mutantId: string, why: string): void;
}

export const OUT_OF_TIME = 'The budget ran out first.';
const PATIENCE_MS = 30_000;

/** The file of those findings whose test passes our rules, passes twice on the original, and fails with its mutants' real edits. */
export async function verify(
  found: Finding[],
  { runner, project, vitestProject, options, leftMs, reject }: Verification,
): Promise<TestFile | null> {
  const file = { file: options.file, project: vitestProject };
  const run = (overlay: Map<string, string>, tests?: number[], warm = false): Promise<TrialResult> =>
    runner.run({ file, overlay, tests, warm, patienceMs: PATIENCE_MS });
  const companions = new Set(found.filter(({ kills }) => kills.size === 0));
  let findings = withoutCopies(writeTestFile(found, options));

  /** Forwards and backwards in fresh processes, then each test alone, since that is how it meets its mutants. */
  async function failingTests({ text, tests }: TestFile, alsoAlone: boolean): Promise<Map<WrittenTest, string>> {
    const overlay = new Map([[file.file, text]]);
    const all = [...tests.keys()];
    const failing = new Map<WrittenTest, string>();
    for (const [round, order] of [
      all,
      all.toReversed(),
      ...(alsoAlone && all.length > 1 ? all.map((index) => [index]) : []),
    ].entries()) {
      const result = await run(overlay, order, round >= 2);
      const failed = order.filter((index) => result.tests[index]?.state !== 'passed');
      const culprits =
        result.stoppedIn !== undefined ? [result.stoppedIn] : failed.length === 0 && result.errors.length > 0 ? order : failed;
      for (const index of culprits) {
        const error = (result.tests[index]?.error ?? result.errors[0])?.message.split('\n')[0];
        failing.set(tests[index]!, `did not pass on the original${error ? ` (${error})` : ''}`);
      }
      if (failing.size > 0 && round < 2) break;
    }
    return failing;
  }

  /** Drops tests until the file, exactly as it is then written, is sound. */
  async function settle(alsoAlone: boolean): Promise<TestFile | null> {
    while (findings.some(({ kills }) => kills.size > 0)) {
      const written = writeTestFile(findings, options);
      let faults = tiedToTheCopy(written, runner, options);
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
      if (test?.state === 'failed' && test.error?.kind !== 'timeout') continue;
      reject(id, result ? 'An input told them apart in the search, but its test did not fail with the real edit.' : OUT_OF_TIME);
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
function tiedToTheCopy({ text, tests }: TestFile, { outbox }: Runner, { style }: FileOptions): Map<WrittenTest, string> {
  const scratch = path.basename(path.dirname(outbox));
  const lines = text.split(style.newline);
  const tied = tests.filter(({ lines: [first, last] }) => lines.slice(first - 1, last).some((line) => line.includes(scratch)));
  return new Map(tied.map((test) => [test, 'would name the folder that the project is in']));
}

function edited(text: string, { span, replacement }: Mutant): string {
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}
