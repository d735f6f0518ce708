import { isRef, partsOf, type Ref, type Value } from './value.js';

/** One call of the project's code. */
export interface Step {
  id: number;
  callee: Ref;
  /** The class of the object whose method this is, when it has one. */
  owner?: string;
  construct?: boolean;
  args: Value[];
}

/** Calls in order; later ones may use the results of earlier ones. */
export type Scenario = Step[];

export const MAX_STEPS = 24;

/** What a test does with a call's result before it looks at it. */
export type Handling = 'plain' | 'await' | 'spread';

export type Subject =
  { kind: 'result'; step: number } | { kind: 'argument'; step: number; index: number } | { kind: 'spy'; name: string };

/** The one assertion of a test. `throws` and `completes` are about the last step. */
export type Check =
  | { kind: 'equals'; subject: Subject; path: (string | number)[]; expected: Value; strict: boolean }
  | { kind: 'throws'; name: string; message: string; by: 'part' | 'whole' | 'class' }
  | { kind: 'completes' };

/** Every argument, and everything inside them. */
export function inputsOf(scenario: Scenario): Value[] {
  return scenario.flatMap(({ args }) => args.flatMap((arg) => partsOf(arg)));
}

export function refsOf(step: Step): Ref[] {
  return [step.callee, ...inputsOf([step]).filter(isRef)];
}

/** Whether it is an export or a member of this name. */
export const isNamed = ({ root, path }: Ref, name: string): boolean => [root, ...path].join('#').endsWith(`#${name}`);

/** Leaves out the steps that use the result of a step that is not there. */
export function withoutOrphans(scenario: Scenario): Scenario {
  const ids = new Set<number>();
  return scenario.filter(
    (step) => refsOf(step).every(({ root }) => typeof root === 'string' || ids.has(root)) && ids.add(step.id),
  );
}

export const exportKey = (file: string, name: string): string => `${file}#${name}`;
export const fileOfExport = (key: string): string => key.slice(0, key.lastIndexOf('#'));
export const nameOfExport = (key: string): string => key.slice(key.lastIndexOf('#') + 1);

export function exportsUsedBy(scenario: Scenario): string[] {
  return [...new Set(scenario.flatMap(refsOf).flatMap(({ root }) => (typeof root === 'string' ? [root] : [])))];
}

/** The same for every call of one function or method. */
export function calleeKey({ callee, owner }: Step): string {
  return typeof callee.root === 'string'
    ? [callee.root, ...callee.path].join('.')
    : `${owner ?? ''}.${callee.path.at(-1) ?? ''}`;
}
