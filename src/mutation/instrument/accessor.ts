import { FALLBACK_PROBES_PATH, PROBES_GLOBAL } from '../../model/probes.js';
import { stableHash } from '../../model/stable-hash.js';
import { WATCHER_NAMES } from './plan.js';

/** Unique to the file, since plain scripts share one scope. */
export function accessorName(file: string, text: string): string {
  const name = `$${stableHash(file).slice(0, 6)}`;
  return text.includes(name) ? accessorName(name, text) : name;
}

const INERT = `{m:-1,c:[],compare:(p,o,a,b)=>o=="<"?a<b:o=="<="?a<=b:o==">"?a>b:a>=b,${['begin', 'tick', ...WATCHER_NAMES].map((name) => `${name}:f`).join()}}`;
const LOAD = `(p=>g.process.getBuiltinModule("module").createRequire(p)(p))(${FALLBACK_PROBES_PATH})`;

/**
 * The function through which instrumented code reaches its probes. It is hoisted, so it can stand at the end of the
 * file and still serve a circular import. It keeps what it first found: a module left from an earlier trial keeps that trial's probes.
 */
export function accessorDeclaration(name: string, declared: ReadonlySet<string>): string {
  const global = declared.has('globalThis') ? 'Function("return this")()' : 'globalThis';
  const find = `((g,f)=>g.${PROBES_GLOBAL}||(g.process&&g.process.getBuiltinModule?${LOAD}:${INERT}))(${global},(p,v)=>v)`;
  return `function ${name}(){return ${name}.p||(${name}.p=${find})}`;
}
