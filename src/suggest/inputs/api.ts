import { calleeKey, type Step } from '../scenario/scenario.js';
import type { Ref } from '../scenario/value.js';
import { ANY, type Shape } from './shape.js';

export interface Parameter {
  name: string;
  /** Of one element, for a rest parameter. */
  shape: Shape;
  optional: boolean;
  rest: boolean;
}

export interface Callable {
  file: string;
  parameters: Parameter[];
  /** Set when a test can reach it through an import alone. */
  callee?: Ref;
  /** The class, for a constructor. */
  constructs?: string;
}

/** What a test may call and read. */
export interface Api {
  /** By `calleeKey`. A method is there with and without its class. */
  callables: Map<string, Callable>;
  /** The project's classes, each with the names of its members that are not public. */
  classes: Map<string, string[]>;
}

/** Material for inputs, taken from source text. */
export interface Literals {
  strings: string[];
  numbers: number[];
  /** Names of properties that the code reads. */
  keys: string[];
}

export function callableOf(api: Api, step: Step): Callable | undefined {
  return (
    api.callables.get(calleeKey(step)) ??
    (typeof step.callee.root === 'number' ? api.callables.get(`.${step.callee.path.at(-1)}`) : undefined)
  );
}

export function parameterAt(api: Api, step: Step, index: number): Parameter | undefined {
  const parameters = callableOf(api, step)?.parameters ?? [];
  return parameters[index] ?? (parameters.at(-1)?.rest ? parameters.at(-1) : undefined);
}

export function shapeAt(api: Api, step: Step, index: number): Shape {
  return parameterAt(api, step, index)?.shape ?? ANY;
}

export function isPublicMember(api: Pick<Api, 'classes'>, owner: string, name: string): boolean {
  return !name.startsWith('_') && name !== 'constructor' && !api.classes.get(owner)?.includes(name);
}
