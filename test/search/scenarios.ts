import { capture } from '../../src/search/worker/live-values.js';
import { show } from '../../src/search/scenario/print.js';

export const FILE = 'src/shop.ts';

/** Turns a live value into data. Parts that have a `kind` are data already. */
export const data = (live) =>
  capture(live, { limit: 100_000, identify: (part) => (Object.hasOwn(part, 'kind') ? part : undefined) });

export const resultOf = (id, ...path) => ({ kind: 'ref', root: id, path });
export const exported = (name, ...path) => ({ kind: 'ref', root: name.includes('#') ? name : `${FILE}#${name}`, path });
export const spy = (returned = undefined, name = 'listener') => ({ kind: 'spy', name, items: [data(returned)] });

export const call = (id, name, ...args) => ({ id, callee: exported(name), args: args.map(data) });
export const construct = (id, name, ...args) => ({ ...call(id, name, ...args), construct: true });
export const method = (id, root, name, ...args) => ({
  id,
  callee: resultOf(root, name),
  owner: 'Cart',
  args: args.map(data),
});

/** Such as `Cart(); 0.add(2)`, where 0 is the id of the first step. */
export const textOf = (scenario) =>
  scenario
    .map(({ callee, args }) => `${show(callee)}(${args.map(show).join(', ')})`)
    .join('; ')
    .replaceAll(`${FILE}#`, '');

export const ANY = { kind: 'any' };
export const STRING = { kind: 'string' };
export const NUMBER = { kind: 'number' };
export const BOOLEAN = { kind: 'boolean' };
export const only = (value) => ({ kind: 'literal', value });
export const either = (...options) => ({ kind: 'union', options });
export const listOf = (of) => ({ kind: 'array', of });
export const tupleOf = (...items) => ({ kind: 'tuple', items });

/** A key that ends in `?` is optional. */
export const fieldsOf = (shapes) => ({
  kind: 'object',
  fields: Object.entries(shapes).map(([key, shape]) => ({
    key: key.replace('?', ''),
    shape,
    optional: key.endsWith('?'),
  })),
});

/** Names are written as in TypeScript: `size`, `size?` or `...sizes`. */
export const parametersOf = (shapes) =>
  Object.entries(shapes).map(([name, shape]) => ({
    name: name.replace(/[.?]/g, ''),
    shape,
    optional: /[.?]/.test(name),
    rest: name.startsWith('...'),
  }));

/** From the parameters of each callable. A name with a dot is a method, and one with a capital a class. */
export function apiOf(signatures = {}) {
  const callables = Object.entries(signatures).map(([name, shapes]) => {
    const callable = { file: FILE, parameters: parametersOf(shapes) };
    if (name.includes('.')) return [name, callable];
    return [
      `${FILE}#${name}`,
      { ...callable, callee: exported(name), constructs: /^[A-Z]/.test(name) ? name : undefined },
    ];
  });
  return { callables: new Map(callables), classes: new Map() };
}

export const equals = (expected, { subject = { kind: 'result', step: 0 }, path = [], strict = false } = {}) => ({
  kind: 'equals',
  subject,
  path,
  expected: data(expected),
  strict,
});
export const throws = (message, by = 'part', name = 'RangeError') => ({ kind: 'throws', name, message, by });
export const COMPLETES = { kind: 'completes' };
