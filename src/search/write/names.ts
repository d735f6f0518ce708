import path from 'node:path';
import { FRAMEWORKS } from '../../frameworks/conventions.js';
import { counted } from '../../rules/evidence/wording.js';
import { parameterAt, type Api } from '../inputs/api.js';
import { accessText, flat, isIdentifier, quoted, valueDoc, type PrintStyle } from '../scenario/print.js';
import {
  fileOfExport,
  inputsOf,
  isComposite,
  isPrimitive,
  isRef,
  kindOf,
  nameOfExport,
  type Check,
  type Scenario,
  type Step,
  type Value,
} from '../scenario/scenario.js';
import type { Candidate } from '../worker/job.js';

const RESERVED =
  /^(it|test|describe|expect|await|break|case|catch|class|const|continue|default|delete|do|else|enum|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|with|yield|arguments|eval|Date|Map|Set|Error|RegExp|URL)$/;

const isReserved = (name: string): boolean =>
  RESERVED.test(name) || FRAMEWORKS.some(({ suggest }) => suggest.mockObject.name === name);

/** Returns a function that hands out each name once, numbering those that are asked for again. */
export function uniqueNames(taken: Iterable<string> = []): (wanted: string) => string {
  const used = new Set(taken);
  return (wanted) => {
    const stem = !isIdentifier(wanted)
      ? 'value'
      : isReserved(wanted)
        ? `the${wanted[0]!.toUpperCase()}${wanted.slice(1)}`
        : wanted;
    let name = stem;
    for (let number = 2; used.has(name); number++) name = `${stem}${number}`;
    used.add(name);
    return name;
  };
}

/** `cart` for `src/cart.ts` and for `src/cart/index.ts`. */
export function stemOf(file: string): string {
  const { name, dir } = path.posix.parse(file);
  return name === 'index' && !/^(src|lib|)$/.test(path.posix.basename(dir)) ? path.posix.basename(dir) : name;
}

/** A default export goes by the name of its file. */
export function importName(key: string): string {
  return nameOfExport(key) === 'default'
    ? stemOf(fileOfExport(key)).replace(/[^\w$]+(.?)/g, (_, next: string) => next.toUpperCase())
    : nameOfExport(key);
}

/** The function or method that a step calls. */
function calleeName({ callee }: Step): string {
  return callee.path.at(-1) ?? (typeof callee.root === 'string' ? importName(callee.root) : 'the returned function');
}

/** `cart` for the result of `new Cart` or `createCart`. */
export function resultName(step: Step): string {
  const { root, path: members } = step.callee;
  const isFactory = /^(create|from|of|make)$/.test(members.at(-1) ?? '') && typeof root === 'string';
  const noun = step.construct
    ? calleeName(step)
    : isFactory
      ? importName(root)
      : /^(?:create|make|get|build|open|new|to)([A-Z]\w*)$/.exec(calleeName(step))?.[1];
  return noun ? noun.replace(/^[A-Z]+(?=[A-Z][a-z]|$)|^[A-Z]/, (start) => start.toLowerCase()) : 'result';
}

const MAX_VALUE = 44;
const MAX_MESSAGE = 60;

interface Wording extends PrintStyle {
  should: boolean;
}

const cut = (text: string, limit: number): string =>
  [...text].length > limit ? `${[...text].slice(0, limit - 1).join('')}…` : text;
const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** What the tests are grouped under: the function, or the class or factory whose method is called last. */
export function groupOf(scenario: Scenario): string {
  let step = scenario.at(-1)!;
  while (typeof step.callee.root === 'number' && !step.owner)
    step = scenario.find(({ id }) => id === step.callee.root)!;
  return step.owner || calleeName({ ...step, callee: { ...step.callee, path: [] } });
}

/** The outcome and its condition, such as "returns 0 when total is 100". */
export function titleOf({ scenario, check, handling }: Candidate, api: Api, style: Wording): string {
  // The title itself will stand in the project's quotes.
  const inner = { ...style, quote: style.quote === "'" ? '"' : "'" } as const;
  const brief = (value: Value): string => briefly(value, scenario, inner);
  const last = scenario.at(-1)!;
  const conditions = last.args.map((arg, index) => {
    const parameter = parameterAt(api, last, index);
    return `${parameter && !parameter.rest ? parameter.name.replace(/^_+/, '') : `argument ${index + 1}`} is ${brief(arg)}`;
  });
  const earlier = scenario
    .slice(0, -1)
    .findLast(
      (step) =>
        !last.args.some((arg) => isRef(arg) && arg.root === step.id) && (step.args.length > 0 || !step.construct),
    );
  const [verb, rest] = verbPhrase(check, scenario, handling.at(-1) === 'await', api, brief, inner);
  const subject = last.callee.path.length > 0 ? `${calleeName(last)} ` : '';
  const conjugated = style.should ? `should ${verb}` : verb === 'not throw' ? 'does not throw' : `${verb}s`;
  return [
    `${subject}${conjugated} ${rest}`.trim(),
    conditions.length > 0
      ? `when ${listed(conditions)}`
      : earlier
        ? ''
        : last.owner
          ? `on a new ${last.owner}`
          : 'without arguments',
    earlier
      ? `after ${earlier.construct ? 'new ' : ''}${calleeName(earlier)}(${earlier.args.map(brief).join(', ')})`
      : '',
  ]
    .filter(Boolean)
    .join(' ');
}

/** `onError` for the callback in `{ onError: callback }`. */
function keyOfSpy(scenario: Scenario, name: string): string | undefined {
  const isSpy = (part: Value): boolean => isComposite(part) && part.kind === 'spy' && part.name === name;
  return inputsOf(scenario)
    .map((part) => (isComposite(part) ? part.keys?.[part.items.findIndex(isSpy)] : undefined))
    .find((key) => key !== undefined && isIdentifier(key));
}

function verbPhrase(
  check: Check,
  scenario: Scenario,
  isAsync: boolean,
  api: Api,
  brief: (value: Value) => string,
  style: PrintStyle,
): [string, string] {
  if (check.kind === 'completes') return ['not throw', ''];
  if (check.kind === 'throws') {
    const what = check.by === 'class' ? `a ${check.name}` : quoted(cut(check.message, MAX_MESSAGE), style.quote);
    return isAsync ? ['reject', `with ${what}`] : ['throw', what];
  }
  const { subject, path, expected } = check;
  const member = accessText(path, style.quote);
  if (subject.kind === 'spy') {
    const calls =
      path.length === 0 && isComposite(expected)
        ? expected.items.length
        : path[0] === 'length'
          ? Number(expected)
          : undefined;
    const key = keyOfSpy(scenario, subject.name);
    return [
      'make',
      calls === undefined
        ? `${key ?? 'a callback'} receive ${brief(expected)}`
        : `${counted(calls, 'call')} to ${key ?? 'the callback'}`,
    ];
  }
  const step: Step = scenario.find(({ id }) => id === subject.step)!;
  if (subject.kind === 'result' && step === scenario.at(-1)) {
    const what = path.length > 0 ? `${brief(expected)} as ${member.replace(/^\./, '')}` : brief(expected);
    return step.construct ? ['start', `with ${what}`] : isAsync ? ['resolve', `to ${what}`] : ['return', what];
  }
  const owner =
    subject.kind === 'result' ? resultName(step) : (parameterAt(api, step, subject.index)?.name ?? 'the argument');
  return ['leave', `${owner}${member} at ${brief(expected)}`];
}

function briefly(value: Value, scenario: Scenario, style: PrintStyle): string {
  if (value === '') return 'an empty string';
  if (isPrimitive(value) && typeof value !== 'string') return flat(valueDoc(value, style));
  const nameOf = (part: Value): string | undefined => {
    if (isComposite(part) && part.kind === 'spy') return 'a callback';
    if (!isRef(part)) return undefined;
    const maker = scenario.find(({ id }) => id === part.root);
    return maker?.construct
      ? `the ${calleeName(maker)}`
      : maker
        ? `${calleeName(maker)}(${maker.args.map((arg) => briefly(arg, scenario, style)).join(', ')})`
        : calleeName({ id: 0, callee: part, args: [] });
  };
  const text = flat(valueDoc(value, style, nameOf));
  if (text.length <= MAX_VALUE) return text;
  if (typeof value === 'string') return `a string of ${value.length} characters`;
  if (!isComposite(value)) return kindOf(value) === 'function' ? 'a function' : `the result of ${text.split('(')[0]}`;
  if (value.kind === 'array')
    return `a list of ${value.items.length} that starts with ${briefly(value.items[0], scenario, style)}`;
  if (value.kind !== 'object') return `a ${value.name}`;
  // The first short field often says what kind of thing it is.
  const fields = value.keys!.map((key, index) =>
    index === 0 && isPrimitive(value.items[0]) && value.items[0] !== undefined && text.indexOf(',') < MAX_VALUE
      ? `${key} ${briefly(value.items[0], scenario, style)}`
      : key,
  );
  return `an object with ${listed(fields.length > 3 ? [...fields.slice(0, 2), 'more'] : fields)}`;
}
