import { misfit, parameterAt, shapeAt, type Api } from '../inputs/api.js';
import { requoted } from '../read/seeds.js';
import { accessText, callDoc, flat, quoted, valueDoc, wrap, type Doc } from '../scenario/print.js';
import {
  isComposite,
  isPrimitive,
  refsOf,
  type Check,
  type Ref,
  type Scenario,
  type Step,
  type Subject,
  type Value,
} from '../scenario/scenario.js';
import type { Candidate } from '../worker/job.js';
import { ASSERTION_WRITERS, matcherOf } from './assertions.js';
import { resultName, uniqueNames } from './names.js';
import type { Style } from './style.js';

interface BodyOptions {
  api: Api;
  style: Style;
  /** The local name of each import, by export key. */
  imports: Map<string, string>;
  /** Whether an argument outside its type needs a cast. */
  typed: boolean;
}

export interface TestBody {
  /** Statements without their semicolons. */
  setup: Doc[];
  assertion: Doc;
  isAsync: boolean;
  usesSpy: boolean;
  /** The calls and what is looked at afterwards, on one line. */
  call: string;
}

const MAX_INLINE = 84;

/** A test's body while it is being written. */
interface Draft extends BodyOptions {
  /** What the assertion looks at. */
  subject?: Subject;
  /** The text that stands for each import and result. */
  names: Map<string | number, string>;
  setup: Doc[];
  /** The variable that holds the subject, once there is one. */
  watched?: string;
  /** Adds a constant to the set-up, and returns its name. */
  declare(wanted: string, doc: Doc): string;
}

export function bodyOf(candidate: Candidate, options: BodyOptions): TestBody {
  const { handling, check } = candidate;
  const unique = uniqueNames(options.imports.values());
  const draft: Draft = {
    ...options,
    subject: check.kind === 'equals' ? check.subject : undefined,
    names: new Map(options.imports),
    setup: [],
    declare(wanted, doc) {
      const name = unique(wanted);
      draft.setup.push(wrap(`const ${name} = `, doc));
      return name;
    },
  };
  const isAwaited = handling.at(-1) === 'await';
  const actual = actualOf(draft, check, writeCalls(draft, candidate), isAwaited);
  return {
    setup: draft.setup,
    assertion: ASSERTION_WRITERS[options.style.assertions](check, flat(actual), isAwaited, options.style),
    isAsync: handling.includes('await'),
    usesSpy: draft.subject?.kind === 'spy',
    call: oneLine([...draft.setup, actual].map(flat)),
  };
}

/** Adds the calls to the set-up. Returns the last one instead when it belongs inside the assertion. */
function writeCalls(draft: Draft, { scenario, handling, check }: Candidate): Doc {
  const { subject, names, style } = draft;
  const used = new Set(scenario.flatMap(refsOf).map(({ root }) => root));
  for (const [index, step] of scenario.entries()) {
    const bare = callOf(draft, step);
    const call = handling[index] === 'spread' ? wrap('[...', bare, ']') : bare;
    const settled = handling[index] === 'await' ? wrap('await ', call) : call;
    const isWatched = subject?.kind === 'result' && subject.step === step.id;
    if (index === scenario.length - 1) {
      if (check.kind !== 'equals') return call;
      const fits = flat(call).length + flat(matcherOf(check, style)).length <= MAX_INLINE;
      if (isWatched && check.path.length === 0 && fits) return settled;
    }
    const isShort = handling[index] === 'plain' && flat(call).length <= MAX_INLINE / 2;
    if (!isWatched && isShort && isOnlyPassedOn(scenario, index)) {
      names.set(step.id, flat(call));
    } else if (isWatched || used.has(step.id)) {
      names.set(step.id, draft.declare(resultName(step), settled));
      if (isWatched) draft.watched = names.get(step.id);
    } else {
      // Without semicolons, a line that starts with a bracket would continue the one before.
      draft.setup.push(handling[index] === 'spread' ? wrap('void ', call) : settled);
    }
  }
  return '';
}

/** The argument of `expect`. */
function actualOf({ watched, subject, style, declare }: Draft, check: Check, lastCall: Doc, isAwaited: boolean): Doc {
  if (check.kind === 'equals')
    return watched
      ? watched +
          (subject!.kind === 'spy' ? style.framework.mockObject.calls : '') +
          accessText(check.path, style.quote)
      : lastCall;
  if (flat(lastCall).length > MAX_INLINE / 2) return declare('act', wrap('() => ', lastCall)) + (isAwaited ? '()' : '');
  return isAwaited ? lastCall : wrap('() => ', lastCall);
}

function callOf(draft: Draft, step: Step): Doc {
  const { api, style, subject, typed } = draft;
  const args = step.args.map((arg, at) => {
    let doc = valueDoc(arg, style, (part) => specialDoc(draft, part));
    if (subject?.kind === 'argument' && subject.step === step.id && subject.index === at)
      doc = draft.watched = draft.declare(parameterAt(api, step, at)?.name ?? 'input', doc);
    if (!typed || misfit(arg, shapeAt(api, step, at), false) === 0) return doc;
    return /^(async )?\(.*=>/.test(flat(doc)) ? wrap('(', doc, ') as never') : wrap('', doc, ' as never');
  });
  return callDoc(`${step.construct ? 'new ' : ''}${refText(draft, step.callee)}`, args);
}

const refText = ({ names, style }: Draft, { root, path }: Ref): string =>
  names.get(root)! + accessText(path, style.quote);

/** The parts of an argument that are no plain literals: references, callbacks, and the spy that the assertion looks at. */
function specialDoc(draft: Draft, part: Value): Doc | undefined {
  const { style, subject } = draft;
  if (isPrimitive(part)) return undefined;
  if (part.kind === 'ref') return refText(draft, part);
  if (part.kind === 'function') return requoted(part.source, (text) => quoted(text, style.quote));
  if (!isComposite(part) || subject?.kind !== 'spy' || part.name !== subject.name) return undefined;
  const inside = (inner: Value): Doc | undefined => (inner === part ? undefined : specialDoc(draft, inner));
  return (draft.watched ??= draft.declare(
    'callback',
    callDoc(
      `${style.framework.mockObject.name}.fn`,
      part.items[0] === undefined ? [] : [valueDoc(part, style, inside)],
    ),
  ));
}

/** Whether its result is an argument of the next step and nothing else, so that the call can stand in that place. */
function isOnlyPassedOn(scenario: Scenario, index: number): boolean {
  const { id, construct } = scenario[index]!;
  const uses = scenario.flatMap(refsOf).filter(({ root }) => root === id);
  const next = scenario[index + 1];
  return (
    !construct &&
    uses.length === 1 &&
    next !== undefined &&
    next.args.includes(uses[0]) &&
    refsOf(next).filter(({ root }) => typeof root === 'number').length === 1
  );
}

/** A variable that only stands for the last call is left out. */
function oneLine(statements: string[]): string {
  const last = statements.pop()!;
  const [, name, value] = /^const (\w+) = (?:\(\) => )?(.*)$/.exec(statements.at(-1) ?? '') ?? [];
  const rest = name && new RegExp(`^${name}(\\(\\))?(?![\\w$])(.*)`).exec(last);
  if (!rest) return [...statements, last.replace(/^\(\) => /, '')].join('; ');
  return [
    ...statements.slice(0, -1),
    rest[2] && value!.startsWith('await ') ? `(${value})${rest[2]}` : value! + rest[2]!,
  ].join('; ');
}
