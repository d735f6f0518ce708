import type { Parent, ScenarioSupply } from '../inputs/nudge-scenario.js';
import { capture } from '../scenario/capture.js';
import { calleeKey, inputsOf, type Scenario, type Step } from '../scenario/scenario.js';
import { isData, partsOf } from '../scenario/value.js';
import type { Run } from './execute.js';
import type { Job } from './job.js';
import { methodsOf } from './live-values.js';

export function parentOf(
  scenario: Scenario,
  { results, thrown }: Pick<Run, 'results' | 'thrown'>,
  { api }: Job,
): Parent {
  return {
    scenario,
    methods: thrown
      ? []
      : [...results].flatMap(([root, live]) => methodsOf(live, { kind: 'ref', root, path: [] }, api)),
    results: new Map(scenario.length > 1 ? [...results].map(([id, live]) => [id, capture(live, { limit: 100 })]) : []),
  };
}

/** The suite's calls by callee, and the small values that they passed. */
export function materialOf(seeds: Scenario[]): Pick<ScenarioSupply, 'examples' | 'recorded'> {
  const examples = new Map<string, Step[]>();
  const steps = seeds.flat();
  for (const step of steps) examples.set(calleeKey(step), [...(examples.get(calleeKey(step)) ?? []).slice(-100), step]);
  const recorded = inputsOf(steps).filter((part) => partsOf(part).length <= 8 && isData(part));
  return { examples, recorded: [...new Set(recorded)] };
}

export function idsAfter(seeds: Scenario[]): () => number {
  let last = seeds.flat().reduce((highest, { id }) => Math.max(highest, id), 0);
  return () => ++last;
}
