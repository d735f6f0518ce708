import { show } from '../scenario/print.js';
import type { Check, Scenario } from '../scenario/scenario.js';
import { callableOf, shapeAt, type Api } from './api.js';
import { misfit } from './shape.js';

const PER_STEP = 30;
const PER_BLEMISH = 400;
/** Results that are more likely an accident than a behaviour worth pinning. */
const ACCIDENTAL = /\bNaN\b|(?<![\w'])-0\b(?!\.)|\[object Object\]|'[^']*undefined[^']*'/;

/** How far the arguments are from their types. */
export function oddnessOf(scenario: Scenario, api: Api): number {
  return scenario.flatMap((step) => step.args.map((arg, index) => misfit(arg, shapeAt(api, step, index), true))).reduce((sum, part) => sum + part, 0);
}

/** How much a test would make its reader frown: inputs outside their types, odd results, a subject in another file. */
export function blemishes(scenario: Scenario, check: Check, api: Api, file: string): number {
  const isAccidental = check.kind === 'equals' && ACCIDENTAL.test(show(check.expected));
  const isIndirect = !scenario.some((step) => callableOf(api, step)?.file === file);
  return oddnessOf(scenario, api) + (isAccidental ? 1 : 0) + (isIndirect ? 0.25 : 0) + (check.kind === 'completes' ? 0.25 : 0);
}

export function sizeOf(scenario: Scenario): number {
  return scenario.reduce((sum, step) => sum + PER_STEP + step.args.map(show).join(', ').length, 0);
}

/** Lower is better. */
export function costOf(scenario: Scenario, check: Check, api: Api, file: string): number {
  const looking = check.kind === 'equals' ? check.path.length * 5 + (check.subject.kind === 'result' ? 0 : PER_STEP + 10) : 0;
  return blemishes(scenario, check, api, file) * PER_BLEMISH + sizeOf(scenario) + looking;
}
