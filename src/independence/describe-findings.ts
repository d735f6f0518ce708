import type { TestRef } from '../model/mutant.js';
import type { Project } from '../model/project.js';
import type { Instability } from '../model/run.js';
import type { TestFacts } from '../model/test-facts.js';
import { testRef, WHOLE_FILE, type Baseline } from '../runner/baseline.js';
import type { Interference } from './between-files.js';
import { bothOrdersCommand, vitestCommand } from './commands.js';
import { flakeCause } from './flake-cause.js';
import type { Observation } from './subject.js';

export type FactsOf = (baseline: Baseline, index: number) => TestFacts | undefined;

export function describeObservation(
  observation: Observation,
  baseline: Baseline,
  project: Project,
  factsOf: FactsOf,
): Instability {
  const { test, error } = observation;
  const facts = factsOf(baseline, test);
  const wholeFile = observation.kind === 'flaky' || observation.kind === 'slow' || test === WHOLE_FILE;
  const order = ('order' in observation ? observation.order : undefined) ?? (wholeFile ? {} : { tests: [test] });
  const command = vitestCommand(baseline.file, baseline.result.tests, order, project.config.vitestConfig);
  const observed = { test: placeOf(baseline, test, factsOf), testId: facts?.id ?? null, error, command };

  if (observation.kind === 'order') {
    const { relation, other } = observation;
    if (other === null) return { ...observed, kind: 'order', relation, other, otherId: null };
    return {
      ...observed,
      kind: 'order',
      relation,
      other: placeOf(baseline, other, factsOf),
      otherId: factsOf(baseline, other)?.id ?? null,
    };
  }
  if (observation.kind !== 'flaky') return { ...observed, kind: observation.kind };
  const fileText = project.texts[baseline.file.file] ?? '';
  const testText = facts
    ? fileText
        .split('\n')
        .slice(facts.line - 1, facts.endLine)
        .join('\n')
    : '';
  const imported = (baseline.result.modules ?? []).map((file) => project.texts[file] ?? '').join('\n');
  return { ...observed, kind: 'flaky', cause: flakeCause([testText, fileText, imported], baseline.result.effects) };
}

export function describeInterference(
  { victim, test, error, relation, other }: Interference,
  project: Project,
  factsOf: FactsOf,
): Instability {
  const ran = other.result.ran;
  const culprit = ran.length === 1 ? ran[0]! : WHOLE_FILE;
  const { vitestConfig } = project.config;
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
        ? vitestCommand(victim.file, victim.result.tests, {}, vitestConfig)
        : bothOrdersCommand([other.file, victim.file], vitestConfig),
  };
}

export function placeOf(baseline: Baseline, index: number, factsOf: FactsOf): TestRef {
  const ref = testRef(baseline, index);
  return { ...ref, line: factsOf(baseline, index)?.line ?? ref.line };
}
