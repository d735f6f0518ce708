// What the text and the closure of a package's function show of the state that it can reach. A worker has no parser, so in doubt it can.
import type { Runtime, Session } from 'node:inspector';

export interface PackageFunction {
  name: string;
  text: string;
}

const KEYWORDS = new Set(
  `arguments async await break case catch const continue default delete do else false finally for function if in instanceof
  let new null of return switch throw true try typeof undefined var void while yield`.split(/\s+/),
);

const wordsIn = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];
export const escaped = (name: string): string => name.replaceAll('$', '\\$');

/** One without parameters has been handed nothing to keep. */
export const takesValues = ({ text }: PackageFunction): boolean =>
  !/^[^(=]*\(\s*\)/.test(text) || text.includes('arguments');

/** V8 does not count the two paths of `kept ??= value`. */
export function assignsOnce(text: string): boolean {
  const isOwn = (name: string): boolean =>
    new RegExp(String.raw`(^[^)]*|\b(let|const|var)\s+)(?<![\w$])${escaped(name)}(?![\w$])`).test(text);
  const targets = /(\?\?|\|\|)=/.test(text) ? text.matchAll(/(?<![\w$.#[])([\w$]+)[\w$.#[\]]*\s*(\?\?|\|\|)=/g) : [];
  return [...targets].some(([, root]) => !isOwn(root!));
}

/** The names that it uses and does not declare, `this` among them, apart from the language's own. */
function outerNames(text: string): string[] {
  const code = text.replace(/\s\/\/.*|\s\/\*[^]*?\*\//g, '').replaceAll('...', ' ');
  const head = /^[^)]*?(\)|=>)/.exec(code)?.[0] ?? '';
  const declarations = code.match(/\b(let|const|var)\b\s*([[{][^\]}]*|[\w$]+)/g) ?? [];
  const own = new Set([head, ...declarations].flatMap((part) => wordsIn(part.replace(/=[^,)]*/g, ''))));
  const isBuiltIn = (word: string): boolean => KEYWORDS.has(word) || (/^[A-Z]/.test(word) && word in globalThis);
  return wordsIn(code.replace(/\.\s*#?[\w$]+/g, '')).filter((word) => !own.has(word) && !isBuiltIn(word));
}

const HELD = Symbol.for('test-architect.held');
const MOST_FUNCTIONS = 20;
const OTHER_STATE = ['this', 'super', 'import'];

/** True when all that it takes from around it is other such functions, which it only calls. */
export function reachesNoState(value: unknown, remembering: PackageFunction[], session: Session): boolean {
  Reflect.set(globalThis, HELD, value);
  const waiting: Runtime.RemoteObject[] = [];
  const expression = `globalThis[Symbol.for('${HELD.description}')]`;
  session.post('Runtime.evaluate', { expression }, (error, answer) => void (error || waiting.push(answer.result)));
  Reflect.deleteProperty(globalThis, HELD);
  for (const [position, { type, description: text = '', objectId }] of waiting.entries()) {
    if (type !== 'function' || /^class\b|\[native code]/.test(text) || position > MOST_FUNCTIONS) return false;
    if (remembering.some((each) => text.includes(each.text))) return false;
    const around = variablesAround(objectId!, session);
    for (const name of new Set(outerNames(text))) {
      const held = around?.get(name);
      if (!around || OTHER_STATE.includes(name) || (held && !isOnlyCalled(name, text))) return false;
      if (held && !isAmong(held, waiting, session)) waiting.push(held);
    }
  }
  return waiting.length > 0;
}

/** A function that is handed on, or whose properties are used, can hold values like any object. Trimming a stack does neither. */
const isOnlyCalled = (name: string, text: string): boolean =>
  !new RegExp(String.raw`(?<![\w$])${escaped(name)}(?![\w$]|\s*(\.call|\.apply)?\()`).test(
    text.replace(/Error\.captureStackTrace\([\w$, ]*\)/g, ''),
  );

/** Two closures of one text may hold different things. */
function isAmong({ objectId }: Runtime.RemoteObject, known: Runtime.RemoteObject[], session: Session): boolean {
  let isKnown = false;
  const call: Runtime.CallFunctionOnParameterType = {
    objectId,
    functionDeclaration: 'function (...known) { return known.includes(this); }',
    arguments: known.map((each) => ({ objectId: each.objectId })),
  };
  session.post('Runtime.callFunctionOn', call, (error, answer) => (isKnown = !error && answer.result.value === true));
  return isKnown;
}

/** The variables of a function's closure, its module and the global object. An inner one hides an outer. */
function variablesAround(objectId: string, session: Session): Map<string, Runtime.RemoteObject> | undefined {
  const read = (id: string): Runtime.GetPropertiesReturnType | undefined => {
    let properties;
    session.post('Runtime.getProperties', { objectId: id, ownProperties: true }, (_, answer) => (properties = answer));
    return properties;
  };
  const list = read(objectId)?.internalProperties?.find(({ name }) => name === '[[Scopes]]')?.value?.objectId;
  const scopes = list === undefined ? undefined : read(list)?.result.flatMap(({ value }) => value?.objectId ?? []);
  const variables = scopes?.toReversed().flatMap((scope) => read(scope)?.result ?? []);
  return variables && new Map(variables.map(({ name, value = { type: 'undefined' } }) => [name, value]));
}
