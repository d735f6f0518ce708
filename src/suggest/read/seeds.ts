import { isPublicMember, type Api } from '../inputs/api.js';
import { show } from '../scenario/print.js';
import { inputsOf, MAX_STEPS, refsOf, withoutOrphans, type Scenario, type Step } from '../scenario/scenario.js';
import { isPrimitive, kindOf, mapValue, withoutItem, type Value } from '../scenario/value.js';
import type { RecordedCall } from '../worker/recorder.js';
import { portableSource } from './callbacks.js';

const isUnwritable = (value: Value): boolean => ['opaque', 'unknown', 'instance'].includes(kindOf(value));

/** Turns the calls of one test file into scenarios that a new test could repeat: one for each object's life in each test. */
export function seedsFrom(calls: RecordedCall[], classes: Api['classes']): Scenario[] {
  const hidden = new Set([...classes.values()].flat());
  const sources = new Map<string, string | null>();
  let spies = 0;

  const writable = (value: Value): Value => {
    if (isPrimitive(value)) return value;
    if (value.kind === 'spy') return { ...value, name: `recorded${spies++}` };
    if (value.kind === 'function') {
      if (!sources.has(value.source)) sources.set(value.source, portableSource(value.source));
      const source = sources.get(value.source);
      return source ? { ...value, source } : writable({ kind: 'spy', items: [undefined] });
    }
    if (value.kind !== 'object') return value;
    // An object may do without the one field that no literal can stand for.
    const index = value.items.findIndex(isUnwritable);
    return index >= 0 ? writable(withoutItem(value, index)) : value;
  };
  const isUsable = (step: Step): boolean => {
    const passedThrough = refsOf(step).flatMap((ref) => (ref === step.callee ? ref.path.slice(0, -1) : ref.path));
    const isPublic =
      passedThrough.every((name) => !name.startsWith('_') && !hidden.has(name)) &&
      isPublicMember({ classes }, step.owner ?? '', step.callee.path.at(-1) ?? '');
    return isPublic && !inputsOf([step]).some(isUnwritable);
  };

  const usable = calls
    .map(({ step, test }) => ({ test, step: { ...step, args: step.args.map((arg) => mapValue(arg, writable)) } }))
    .filter(({ step }) => isUsable(step));
  const byId = new Map(usable.map(({ step }) => [step.id, step]));
  const byTest = new Map<string | number, Step[]>();
  for (const { step, test } of usable) byTest.set(test ?? step.id, [...(byTest.get(test ?? step.id) ?? []), step]);
  const scenarios = [...byTest.values()]
    .flatMap((steps) => connectedParts(withMakers(steps, byId)))
    .map((scenario) => scenario.slice(0, MAX_STEPS));
  return [...new Map(scenarios.map((scenario) => [textOf(scenario), scenario])).values()];
}

const earlierIds = (step: Step): number[] =>
  refsOf(step).flatMap(({ root }) => (typeof root === 'number' ? [root] : []));

/** Adds the calls, made outside the test, whose results it uses. */
function withMakers(steps: Step[], byId: Map<number, Step>): Scenario {
  const all = new Set(steps);
  for (const step of all) for (const id of earlierIds(step)) if (byId.has(id)) all.add(byId.get(id)!);
  return withoutOrphans([...all].sort((a, b) => a.id - b.id));
}

function connectedParts(scenario: Scenario): Scenario[] {
  let parts: Scenario[] = [];
  for (const step of scenario) {
    const ids = earlierIds(step);
    const joined = ids.length === 0 ? [] : parts.filter((part) => part.some(({ id }) => ids.includes(id)));
    parts = [...parts.filter((part) => !joined.includes(part)), [...joined.flat().sort((a, b) => a.id - b.id), step]];
  }
  return parts;
}

function textOf(scenario: Scenario): string {
  return scenario.map(({ callee, args }) => [callee, ...args].map(show).join()).join('\n');
}
