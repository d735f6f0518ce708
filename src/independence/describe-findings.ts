import { bothOrdersCommand, reproduceCommand } from '../frameworks/conventions.js';
import type { TestRef } from '../model/mutant.js';
import type { Project } from '../model/project.js';
import type { FlakeCause, Instability } from '../model/run.js';
import type { TestFacts } from '../model/test-facts.js';
import { testRef, WHOLE_FILE, type DryRun } from '../runner/dry-run.js';
import type { Effect } from '../runner/trial.js';
import type { Interference } from './between-files.js';
import type { Observation, Order } from './file-trials.js';

export type FactsOf = (dryRun: DryRun, index: number) => TestFacts | undefined;

export function describeObservation(
  observation: Observation,
  dryRun: DryRun,
  project: Project,
  factsOf: FactsOf,
): Instability {
  const { test, error } = observation;
  const facts = factsOf(dryRun, test);
  const wholeFile = observation.kind === 'flaky' || observation.kind === 'slow' || test === WHOLE_FILE;
  const order = ('order' in observation ? observation.order : undefined) ?? (wholeFile ? {} : { tests: [test] });
  const command = commandFor(project, dryRun, order);
  const observed = { test: placeOf(dryRun, test, factsOf), testId: facts?.id ?? null, error, command };

  if (observation.kind === 'order') {
    const { relation, other } = observation;
    if (other === null) return { ...observed, kind: 'order', relation, other, otherId: null };
    return {
      ...observed,
      kind: 'order',
      relation,
      other: placeOf(dryRun, other, factsOf),
      otherId: factsOf(dryRun, other)?.id ?? null,
    };
  }
  if (observation.kind !== 'flaky') return { ...observed, kind: observation.kind };
  const fileText = project.texts[dryRun.file.file] ?? '';
  const testText = facts
    ? project.texts[facts.file]!.split('\n')
        .slice(facts.line - 1, facts.endLine)
        .join('\n')
    : '';
  const imported = (dryRun.result.modules ?? []).map((file) => project.texts[file] ?? '').join('\n');
  return { ...observed, kind: 'flaky', cause: flakeCause([testText, fileText, imported], dryRun.result.effects) };
}

export function describeInterference(
  { victim, test, error, relation, other }: Interference,
  project: Project,
  factsOf: FactsOf,
): Instability {
  const ran = other.result.ran;
  const culprit = ran.length === 1 ? ran[0]! : WHOLE_FILE;
  return {
    kind: 'order',
    relation,
    test: placeOf(victim, test, factsOf),
    testId: factsOf(victim, test)?.id ?? null,
    other: placeOf(other, culprit, factsOf),
    otherId: factsOf(other, culprit)?.id ?? null,
    error,
    command:
      relation === 'needs'
        ? commandFor(project, victim, {})
        : bothOrdersCommand(project.testSetup, [other.file, victim.file]),
  };
}

function commandFor({ testSetup }: Project, { file, result }: DryRun, order: Order): string {
  const titles = result.tests.map(({ path }) => path);
  return reproduceCommand(testSetup, file, { titles, ...order });
}

export function placeOf(dryRun: DryRun, index: number, factsOf: FactsOf): TestRef {
  const ref = testRef(dryRun, index);
  const facts = factsOf(dryRun, index);
  if (!facts) return ref;
  const { file, line } = facts;
  return file === ref.file ? { ...ref, line } : { ...ref, writtenAt: { file, line } };
}

const SIGNS: [FlakeCause, RegExp][] = [
  ['randomness', /\bMath\.random\b|\brandom(UUID|Bytes|Int)\b|\bgetRandomValues\b|\bfaker\b/],
  ['network', /\bfetch\(|\b(axios|WebSocket|XMLHttpRequest)\b|\bhttps?\.(get|request)\b|\.listen\(/],
  ['shared file', /\b(read|write|append)File(Sync)?\b|\b(existsSync|tmpdir)\b/],
  ['clock', /\bDate\.now\b|\bnew Date\(\)|\bperformance\.now\b|\bhrtime\b|\bset(Timeout|Interval)\b/],
];

/** A likely cause, from what the file was seen to do and from code, the nearest to the test first. */
export function flakeCause(texts: string[], effects: Effect[]): FlakeCause {
  const happened = (cause: FlakeCause): boolean =>
    (cause !== 'network' || effects.includes('network')) &&
    (cause !== 'shared file' || effects.includes('writes') || effects.includes('reads'));
  for (const text of texts) {
    const sign = SIGNS.find(([cause, pattern]) => pattern.test(text) && happened(cause));
    if (sign) return sign[0];
  }
  return effects.includes('network') ? 'network' : effects.includes('writes') ? 'shared file' : 'unknown';
}
