// Stands in for the functions through which a program of the project's own starts a test framework.
import fs from 'node:fs';
import Module from 'node:module';
import type { Api } from '../../frameworks/conventions.js';

export interface ApiCall {
  entry: string;
  /** What is no plain data has become null. */
  values: unknown[];
}

const CALLED = 'test-architect.api';

/** Takes whatever a program does with the result of a run, so that it goes on to its next one. */
const ANY_RESULT: unknown = new Proxy(() => {}, {
  apply: () => ANY_RESULT,
  get(_, key) {
    if (key === 'then') return undefined;
    if (key === Symbol.iterator) return () => [].values();
    return key === Symbol.toPrimitive ? () => 0 : ANY_RESULT;
  },
});

function asData(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asData);
  if (Object(value) !== value) return value;
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value) as object)) return null;
  return Object.fromEntries(Object.entries(value as object).map(([key, each]) => [key, asData(each)]));
}

export function interceptApi(entries: Api['entries'], main: string, onCall: (call: ApiCall) => void): void {
  const standInFor =
    (entry: string) =>
    async (...values: unknown[]): Promise<unknown> => (onCall({ entry, values: values.map(asData) }), ANY_RESULT);

  const loader = Module.prototype as unknown as { load(this: Module, file: string): void };
  const { load } = loader;
  loader.load = function (file) {
    load.call(this, file);
    const path = file.replaceAll('\\', '/');
    for (const { name, isMethod } of entries.filter((each) => path.endsWith(`node_modules/${each.file}`))) {
      if (isMethod) Object.assign(this.exports.prototype, { [name]: standInFor(name) });
      else this.exports = { __esModule: true, ...this.exports, [name]: standInFor(name) };
    }
  };

  // A hook for ES modules costs a thread, so only a program of the project's own that may import the module gets one.
  const isOwn = !main.includes('node_modules') && fs.statSync(main, { throwIfNoEntry: false })?.isFile();
  const text = isOwn ? fs.readFileSync(main, 'utf8') : '';
  const mayImport = (specifier: string): boolean => text.includes(specifier) || /(from|import)[ (]*['"][.#]/.test(text);
  for (const { name, specifier } of entries.filter((each) => each.specifier && mayImport(each.specifier))) {
    Reflect.set(globalThis, Symbol.for(CALLED), standInFor(name));
    const own = `export const ${name} = globalThis[Symbol.for(${JSON.stringify(CALLED)})];`;
    const hook = `export async function resolve(specifier, context, next) {
      const found = await next(specifier, context);
      if (specifier !== ${JSON.stringify(specifier)} || context.parentURL?.includes('/node_modules/')) return found;
      const text = 'export * from ' + JSON.stringify(found.url) + ';' + ${JSON.stringify(own)};
      return { url: 'data:text/javascript,' + encodeURIComponent(text), format: 'module' };
    }`;
    Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  }
}
