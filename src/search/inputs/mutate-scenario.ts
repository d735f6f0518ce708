import {
  calleeKey,
  inputsOf,
  isComposite,
  isData,
  isPrimitive,
  isRef,
  kindOf,
  mapValue,
  MAX_STEPS,
  partsOf,
  withoutOrphans,
  type Ref,
  type Scenario,
  type Step,
  type Value,
} from '../scenario/scenario.js';
import { ANY, callableOf, parameterAt, shapeAt } from './api.js';
import { generate, generateArguments, type InputContext } from './generate.js';
import { mutateValue } from './mutate-value.js';

/** A method that could be called once a scenario has run. */
export interface Method {
  callee: Ref;
  owner: string;
}

/** A scenario that has run, with what that showed. */
export interface Parent {
  scenario: Scenario;
  methods: Method[];
  /** The results of its steps, by id. */
  results: Map<number, Value>;
}

export interface ScenarioContext extends Omit<InputContext, 'before'> {
  /** The suite's own calls, by `calleeKey`. */
  examples: Map<string, Step[]>;
  /** The name of the function that holds the mutant. */
  wanted: string;
}

/** The scenario after a few small changes: to its arguments, or to which calls it makes. */
export function mutateScenario(parent: Parent, context: ScenarioContext): Scenario {
  const { random } = context;
  let { scenario } = parent;
  for (let count = random.pick([1, 1, 1, 2, 2, 3, 4]); count > 0 && scenario.length > 0; count--) {
    const index = random.chance(0.5) ? scenario.length - 1 : random.below(scenario.length);
    const roll = random.below(100);
    if (parent.methods.length > 0 && roll < 35 && scenario.length < MAX_STEPS)
      scenario = withMethodCall(scenario, parent.methods, context);
    else if (scenario.length > 1 && roll >= 92) scenario = scenario.toSpliced(index, 1);
    else if (scenario.length > 1 && roll >= 88)
      scenario = scenario.toSpliced(index + 1 + random.below(scenario.length - index), 0, {
        ...scenario[index]!,
        id: context.newId(),
      });
    else scenario = withOtherArguments(scenario, index, parent, context);
  }
  return withoutOrphans(scenario);
}

function withOtherArguments(scenario: Scenario, at: number, parent: Parent, base: ScenarioContext): Scenario {
  const context = { ...base, before: scenario.slice(0, at) };
  const { random, api } = context;
  const step = scenario[at]!;
  const index = random.below(step.args.length);
  const roll = random.below(100);
  let args: Value[];
  if (step.args.length === 0 || (roll < 10 && parameterAt(api, step, step.args.length))) {
    args = parameterAt(api, step, step.args.length)
      ? [...step.args, generate(shapeAt(api, step, step.args.length), context)]
      : step.args;
  } else if (roll < 13 && parameterAt(api, step, step.args.length - 1)?.optional) {
    args = step.args.slice(0, -1);
  } else if (roll >= 92) {
    const other = argumentsFor(step, context);
    args = index < other.length ? step.args.with(index, other[index]) : step.args;
  } else if (roll >= 80) {
    args = step.args.with(index, withEcho(step.args[index], scenario, context));
  } else {
    // The result of an earlier call can be mutated only once it is written out.
    const arg = step.args[index];
    const result =
      isRef(arg) && typeof arg.root === 'number' && arg.path.length === 0 ? parent.results.get(arg.root) : undefined;
    args = step.args.with(
      index,
      mutateValue(result !== undefined && isData(result) ? result : arg, shapeAt(api, step, index), context),
    );
  }
  return [...context.before, { ...step, args }, ...scenario.slice(at + 1)];
}

/** Makes one part equal to another of the scenario, as comparisons of two inputs and look-ups by key need. */
function withEcho(value: Value, scenario: Scenario, { random }: InputContext): Value {
  const part = random.pick(partsOf(value));
  const all = inputsOf(scenario);
  const alike = [...all, ...all.flatMap((other) => (isComposite(other) && other.keys) || [])].filter(
    (other) => kindOf(other) === kindOf(part),
  );
  const echo = random.pick(alike);
  let isDone = false;
  const replace = (inner: Value): Value => {
    if (!isDone && Object.is(inner, part)) {
      isDone = true;
      return echo;
    }
    return isComposite(inner) ? { ...inner, items: inner.items.map(replace) } : inner;
  };
  return replace(value);
}

function withMethodCall(scenario: Scenario, methods: Method[], base: ScenarioContext): Scenario {
  const { random } = base;
  const named = methods.filter(({ callee }) => callee.path.at(-1) === base.wanted);
  const { callee, owner } = random.pick(named.length > 0 && random.chance(0.5) ? named : methods);
  const first = scenario.findIndex((step) => step.id === callee.root) + 1;
  const at = random.chance(0.65) ? scenario.length : first + random.below(scenario.length - first + 1);
  const context = { ...base, before: scenario.slice(0, at) };
  const step: Step = { id: context.newId(), callee, owner, args: [] };
  const args = argumentsFor(step, context).map((arg) =>
    isPrimitive(arg) && random.chance(0.5) ? withEcho(arg, [...scenario, { ...step, args: [arg] }], context) : arg,
  );
  return [...context.before, { ...step, args }, ...scenario.slice(at)];
}

/** Those of one of the suite's own calls, or new ones from the parameter types. */
function argumentsFor(step: Step, context: ScenarioContext & InputContext): Value[] {
  const { random } = context;
  const examples = context.examples.get(calleeKey(step));
  const callable = callableOf(context.api, step);
  if (examples && (!callable || random.chance(0.6))) {
    const example = random.pick(examples);
    // Its references to results were to steps of another scenario.
    const local = (ref: Ref): Value =>
      context.before.length > 0 ? { ...ref, root: random.pick(context.before).id } : undefined;
    return example.args.map((arg) =>
      mapValue(arg, (part) => (isRef(part) && typeof part.root === 'number' ? local(part) : part)),
    );
  }
  return callable
    ? generateArguments(callable, context)
    : Array.from({ length: random.below(3) }, () => generate(ANY, context));
}
