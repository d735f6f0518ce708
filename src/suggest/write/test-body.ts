import { misfit, parameterAt, shapeAt, type Api } from '../inputs/api.js';
import { requoted } from '../read/seeds.js';
import { accessText, callDoc, flat, quoted, valueDoc, wrap, type Doc, type PrintStyle } from '../scenario/print.js';
import {
  isComposite,
  isPrimitive,
  refsOf,
  type Check,
  type Ref,
  type Scenario,
  type Step,
  type Value,
} from '../scenario/scenario.js';
import type { Finding } from '../worker/job.js';
import { nameDealer, resultName } from './names.js';

interface BodyOptions {
  api: Api;
  style: PrintStyle;
  /** The local name of each import, by export key. */
  imports: Map<string, string>;
  /** Whether an argument outside its type needs a cast. */
  typed: boolean;
}

interface TestBody {
  /** Statements without their semicolons. */
  setup: Doc[];
  assertion: Doc;
  isAsync: boolean;
  usesSpy: boolean;
  /** The calls and what is looked at afterwards, on one line. */
  call: string;
}

const MAX_INLINE = 84;

export function bodyOf({ scenario, handling, check }: Finding, { api, style, imports, typed }: BodyOptions): TestBody {
  const deal = nameDealer(imports.values());
  const subject = check.kind === 'equals' ? check.subject : undefined;
  const names = new Map<string | number, string>(imports);
  const setup: Doc[] = [];
  let watched: string | undefined;

  const declare = (wanted: string, doc: Doc): string => {
    const name = deal(wanted);
    setup.push(wrap(`const ${name} = `, doc));
    return name;
  };
  const refText = ({ root, path }: Ref): string => names.get(root)! + accessText(path, style.quote);
  const special = (part: Value): Doc | undefined => {
    if (isPrimitive(part)) return undefined;
    if (part.kind === 'ref') return refText(part);
    if (part.kind === 'function') return requoted(part.source, (text) => quoted(text, style.quote));
    if (!isComposite(part) || subject?.kind !== 'spy' || part.name !== subject.name) return undefined;
    return (watched ??= declare(
      'callback',
      callDoc(
        'vi.fn',
        part.items[0] === undefined
          ? []
          : [valueDoc(part, style, (inner) => (inner === part ? undefined : special(inner)))],
      ),
    ));
  };
  const callOf = (step: Step, index: number): Doc => {
    const args = step.args.map((arg, at) => {
      let doc = valueDoc(arg, style, special);
      if (subject?.kind === 'argument' && subject.step === step.id && subject.index === at)
        doc = watched = declare(parameterAt(api, step, at)?.name ?? 'input', doc);
      if (!typed || misfit(arg, shapeAt(api, step, at), false) === 0) return doc;
      return /^(async )?\(.*=>/.test(flat(doc)) ? wrap('(', doc, ') as never') : wrap('', doc, ' as never');
    });
    const call = callDoc(`${step.construct ? 'new ' : ''}${refText(step.callee)}`, args);
    return handling[index] === 'spread' ? wrap('[...', call, ']') : call;
  };
  const settled = (doc: Doc, index: number): Doc => (handling[index] === 'await' ? wrap('await ', doc) : doc);

  const used = new Set(scenario.flatMap(refsOf).map(({ root }) => root));
  let actual: Doc = '';
  for (const [index, step] of scenario.entries()) {
    const call = callOf(step, index);
    const isLast = index === scenario.length - 1;
    const isWatched = subject?.kind === 'result' && subject.step === step.id;
    if (
      isLast &&
      (check.kind !== 'equals' ||
        (isWatched &&
          check.path.length === 0 &&
          flat(call).length + flat(matcherOf(check, style)).length <= MAX_INLINE))
    ) {
      actual = check.kind === 'equals' ? settled(call, index) : call;
    } else if (
      !isWatched &&
      handling[index] === 'plain' &&
      flat(call).length <= MAX_INLINE / 2 &&
      isOnlyPassedOn(scenario, index)
    ) {
      names.set(step.id, flat(call));
    } else if (isWatched || used.has(step.id)) {
      names.set(step.id, declare(resultName(step), settled(call, index)));
      if (isWatched) watched = names.get(step.id);
    } else {
      // Without semicolons, a line that starts with a bracket would continue the one before.
      setup.push(handling[index] === 'spread' ? wrap('void ', call) : settled(call, index));
    }
  }
  if (check.kind === 'equals' && watched)
    actual = watched + (subject!.kind === 'spy' ? '.mock.calls' : '') + accessText(check.path, style.quote);

  const isAwaited = handling.at(-1) === 'await';
  if (check.kind !== 'equals' && flat(actual).length > MAX_INLINE / 2)
    actual = declare('act', wrap('() => ', actual)) + (isAwaited ? '()' : '');
  else if (check.kind !== 'equals' && !isAwaited) actual = wrap('() => ', actual);
  const opening =
    check.kind === 'equals' || !isAwaited
      ? `expect(${flat(actual)})`
      : `await expect(${flat(actual)}).${check.kind === 'throws' ? 'rejects' : 'resolves'}`;
  return {
    setup,
    assertion: wrap(opening, matcherOf(check, style)),
    isAsync: handling.includes('await'),
    usesSpy: subject?.kind === 'spy',
    call: oneLine([...setup, actual].map(flat)),
  };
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

function matcherOf(check: Check, style: PrintStyle): Doc {
  if (check.kind === 'completes') return '.not.toThrow()';
  if (check.kind === 'throws') {
    const whole = `new RegExp(${quoted(`^${check.message.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`, style.quote)})`;
    return callDoc('.toThrow', [{ part: quoted(check.message, style.quote), whole, class: check.name }[check.by]]);
  }
  const { expected, strict } = check;
  if (expected === undefined || expected === null) return expected === null ? '.toBeNull()' : '.toBeUndefined()';
  return callDoc(isPrimitive(expected) ? '.toBe' : strict ? '.toStrictEqual' : '.toEqual', [valueDoc(expected, style)]);
}
