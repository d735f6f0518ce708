import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { MutantResult } from '@stryker-mutator/api/core';
import { ts } from 'ts-morph';
import type { Mutant, Verdict, TestRef } from '../../model/mutant.js';
import type { Project } from '../../model/project.js';
import { builtModule } from '../../project/own-package.js';
import { projectPath } from '../../project/paths.js';
import type { StockRunner } from '../../runner/framework.js';
import { SIGNALLED, type Act } from '../../sandbox/acts.js';
import { startChild } from '../../sandbox/child.js';
import { withoutCopyPath } from '../../sandbox/project-terms.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { contains } from '../../syntax/source/nodes.js';
import { strykerEdits } from './stryker-edits.js';

interface StockRunnerOptions {
  stockRunner: StockRunner;
  /** Its copy holds the untouched text. */
  sandbox: Sandbox;
  /** What the unmutated tests do beyond it. */
  permit: Act[];
  project: Project;
  /** Stryker's own mutants. */
  mutants: Mutant[];
  /** The suite's tests, by which a killer is placed and credited. */
  tests: CreditedTest[];
  workers: number;
  signal?: AbortSignal;
}

/** Stryker takes ranges, and runs every mutant inside them. */
function mutatePatterns(file: string, sourceFile: ts.SourceFile, mutants: Mutant[]): string[] {
  const glob = file
    .replace(/[[\]()*?+@!]/g, (special) => (special === '!' ? '?' : `[${special}]`))
    .replace(/[{}]/g, '?');
  const position = (offset: number): string => {
    const { line, character } = sourceFile.getLineAndCharacterOfPosition(offset);
    return `${line + 1}:${character}`;
  };
  const spans = mutants.map(({ span }) => span).sort((a, b) => a.start - b.start || b.end - a.end);
  const outermost = spans.filter((span, index) => spans.findIndex((other) => contains(other, span)) === index);
  return outermost.map(({ start, end }) => `${glob}:${position(start)}-${position(end)}`);
}

/** Judges Stryker's mutants with Stryker's own runner. Every mutant gets a verdict, unless an act was refused, which is then returned. */
export async function judgeWithStockRunner({
  stockRunner,
  sandbox,
  permit,
  project,
  mutants,
  tests,
  workers,
  signal,
}: StockRunnerOptions): Promise<Map<string, Verdict> | Act> {
  const parsed = new Map(
    [...new Set(mutants.map(({ file }) => file))].map((file) => [
      file,
      ts.createSourceFile(file, project.texts[file]!, ts.ScriptTarget.ESNext, true),
    ]),
  );
  const mutate = [...parsed].flatMap(([file, sourceFile]) =>
    mutatePatterns(
      file,
      sourceFile,
      mutants.filter((mutant) => mutant.file === file),
    ),
  );
  const { plugin, settings } = stockRunner;
  const plugins = [plugin];
  const outcome = await runStockStryker(
    sandbox,
    permit,
    { ...settings(project.testSetup.configFile), plugins, mutate, concurrency: workers },
    signal,
  );
  if ('refused' in outcome) return outcome.refused;

  const results = new Map<string, MutantResult>();
  for (const result of 'results' in outcome ? outcome.results : []) {
    const file = projectPath(sandbox.copy.dir, result.fileName);
    const [edit] = parsed.has(file) ? strykerEdits(parsed.get(file)!, [result], []) : [];
    if (edit) results.set([file, edit.start, edit.end, edit.replacement].join('\0'), result);
  }
  const note =
    'failure' in outcome
      ? `Stryker's runner failed: ${outcome.failure.split('\n')[0]}`
      : "Stryker's runner did not run it";
  return new Map(
    mutants.map(({ id, file, span, replacement }): [string, Verdict] => {
      const result = results.get([file, span.start, span.end, replacement].join('\0'));
      const verdict = result ? stockVerdict(result, tests) : { status: 'not-measured' as const, note };
      return [
        id,
        verdict.note ? { ...verdict, note: withoutCopyPath(verdict.note, sandbox.surroundings.places) } : verdict,
      ];
    }),
  );
}

export type CreditedTest = TestRef & { effective: boolean };

/** What Stryker's own runner said of a mutant, in a review's terms. */
export function stockVerdict(
  { status, statusReason = '', killedBy = [] }: MutantResult,
  tests: CreditedTest[],
): Verdict {
  if (status === 'Survived') return { status: 'survived' };
  if (status === 'NoCoverage') return { status: 'no-coverage' };
  if (status === 'Timeout') return { status: 'timeout', credited: tests.some(({ effective }) => effective) };
  if (status !== 'Killed')
    return { status: 'not-measured', note: `Stryker's runner gave ${status}: ${statusReason.split('\n')[0]}` };
  const killer = tests.find(({ file, name }) => killedBy.includes(`${file}#${name.replaceAll(' > ', ' ')}`));
  const how = /\bexpect|\bassert|\bsnapshot/i.test(statusReason) ? 'assertion' : 'crash';
  if (!killer) return { status: 'killed', how, credited: false };
  const { effective, ...place } = killer;
  return { status: 'killed', how, credited: effective, killedBy: place };
}

type StockResult = { results: MutantResult[] } | { failure: string };

/** How Stryker finds and ends the processes of a runner that has timed out. */
const STRYKERS_OWN: Act[] = [
  ...['ps', 'pgrep'].map((target) => ({ kind: 'program' as const, target })),
  ...[SIGNALLED.gone, SIGNALLED.fellow].map((target) => ({ kind: 'signal' as const, target })),
];

const FIXED_SETTINGS = {
  inPlace: true,
  reporters: [],
  logLevel: 'off',
  allowEmpty: true,
  disableTypeChecks: false,
  // Stryker imports `typescript`, which it does not declare, unless this names no file.
  tsconfigFile: 'no-tsconfig-is-read.json',
};

/** One whole Stryker run in the sandbox's copy, which it changes. */
async function runStockStryker(
  sandbox: Sandbox,
  permit: Act[],
  settings: object,
  signal: AbortSignal | undefined,
): Promise<StockResult | { refused: Act }> {
  const { scratch } = sandbox.copy;
  const configFile = path.join(scratch, 'stryker.conf.json');
  writeFileSync(
    configFile,
    JSON.stringify({ ...FIXED_SETTINGS, ...settings, tempDirName: path.join(scratch, 'stryker') }),
  );
  await sandbox.permit([...permit, ...STRYKERS_OWN]);
  signal?.throwIfAborted();
  const child = startChild<StockResult>(sandbox.containment, [
    builtModule('mutation/stryker/stock-process.js'),
    configFile,
  ]);
  const stop = (): void => void child.kill();
  signal?.addEventListener('abort', stop);
  const outcome = (await child.reply()) ?? { failure: 'its process ended early' };
  const [refused] = sandbox.containment.takeConduct().refused;
  signal?.removeEventListener('abort', stop);
  await child.kill();
  signal?.throwIfAborted();
  return refused ? { refused } : outcome;
}
