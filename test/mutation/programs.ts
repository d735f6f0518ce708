import fc from 'fast-check';

const fill = (template, parts) =>
  parts.reduce((text, part, index) => text.replaceAll(`#${index}`, () => part), template);
const shaped = (templates, ...parts) =>
  fc.tuple(fc.constantFrom(...templates), ...parts).map(([template, ...rest]) => fill(template, rest));

const LEAVES = [
  'a',
  'b',
  'c',
  'a',
  'b',
  'n',
  '0',
  '1',
  "''",
  "'x'",
  'null',
  'undefined',
  'true',
  'a.v',
  'b?.v',
  'c?.v.v',
  'a?.v?.v',
  'b.length',
  'a[b]',
  'n++',
];
const OPERATORS = ['<', '<=', '>', '>=', '===', '!==', '==', '+', '-', '*', '&&', '||', '&&', '||', '??', 'in', ','];
const ONE_HOLE = [
  ...[
    '!#0',
    '!#0',
    '(-#0)',
    'note(#0)',
    '(typeof #0)',
    '`<${#0}\n>`',
    '[#0]',
    '({ v: #0 })',
    '(n = #0)',
    '(n += #0)',
    '(#0 == null)',
  ],
  ...[
    'a.get(#0)',
    'b?.get(#0)',
    'c.get?.(#0)',
    'a.includes(#0)',
    'Array.isArray(#0)',
    '(#0 instanceof Date)',
    '(#0).trim().length',
  ],
  ...[
    '[1, 2].filter((x) => // keep\n x > #0).length',
    '[0, 1].some(function (x) {\n const y = x\n return y === #0\n})',
    '(delete ({ v: #0 })?.v)',
  ],
];
const CONDITIONAL = [
  ...[
    'if (#0) return #1;',
    'if (#0) throw new RangeError(typeof #1)\n',
    'if (#0) { note(#1); return 7 }',
    'assert(#0, #1);',
  ],
  ...[
    'note(#0)\nn < 1 && a && note(#1)\n',
    '{ const named = (x = #0) => #1; note(named.name, named.length, named()) }',
  ],
  ...['{ const { v = () => #0 } = {}; note(v.name, v(), #1) }', 'if (#0) { var late = #1; return late }\nnote(late);'],
];
const COMPOUND = [
  ...[
    'if (#0) { #1 } else { #2 }',
    'if (#0) return 1; else if (b) { #1 } else { #2 }',
    'if (#0) { #1 } else throw new Error("no");',
  ],
  ...[
    'if (a) if (#0) return 2; else { #1 }',
    'for (let i = 0; i < 2; i++, step()) { if (#0) continue; #1 }',
    'for (;; step()) { #1; break }',
  ],
  ...[
    'outer: for (const x of [a, b]) { do { step(); if (#0) continue outer; note(x) } while (false) }\n#1',
    'try { #1 } catch (error) { note(error.name, #0) } finally { #2 }',
  ],
  ...['switch (#0) { case 0: { #1 } case true: note("on"); break; default: { #2 } }'],
];

const { statement } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3, depthSize: 'small' },
    fc.constantFrom(...LEAVES),
    shaped(
      OPERATORS.map((operator) => `(#0 ${operator} #1)`),
      tie('expression'),
      tie('expression'),
    ),
    shaped(ONE_HOLE, tie('expression')),
    shaped(
      ['(#0 && #1 && #2)', '(#0 || #1 && #2)', '(#0 ?? #1 ?? #2)', '(#0 ? #1 : #2)'],
      tie('expression'),
      tie('expression'),
      tie('expression'),
    ),
  ),
  statement: fc.oneof(
    { maxDepth: 1 },
    shaped(CONDITIONAL, tie('expression'), tie('expression')),
    shaped(COMPOUND, tie('expression'), tie('statement'), tie('statement')),
  ),
}));

/** A module whose one function reports what it does through `note`. `step` ends a loop that a mutant made endless. */
export const programs = fc
  .array(statement, { minLength: 1, maxLength: 2 })
  .map(
    (statements) =>
      `exports.run = function ({ note, step, assert }, a, b, c) {\nlet n = 0\n${statements.join('\n')}\nreturn n\n}\n`,
  );

/** Each makes a value anew. The later ones report every look that code takes at them. */
const VALUES = {
  zero: () => 0,
  one: () => 1,
  notANumber: () => NaN,
  empty: () => '',
  text: () => ' x',
  key: () => 'v',
  yes: () => true,
  no: () => false,
  nothing: () => null,
  missing: () => undefined,
  list: () => [1],
  record: () => ({ v: { v: 1 } }),
  map: () => new Map([[1, 0]]),
  date: () => new Date(1),
  getter: (note) => ({
    get v() {
      return note('getter', 0);
    },
  }),
  coercible: (note) => ({ valueOf: () => note('valueOf', 1), toString: () => note('toString', 'v') }),
  method: (note) => ({
    v: 1,
    get() {
      return note('this', this?.v);
    },
  }),
  proxy: (note) =>
    new Proxy(
      { v: 1 },
      new Proxy(
        {},
        {
          get:
            (_, trap) =>
            (...args) => (note(trap), Reflect[trap](...args)),
        },
      ),
    ),
};

export const inputs = fc.array(fc.constantFrom(...Object.keys(VALUES)), { minLength: 3, maxLength: 3 });

/** All that can be seen of one call: each side effect in order, then the result or the kind of error. */
export function behaviour({ run }, input) {
  const seen = [];
  const show = (value) => (Object(value) === value ? typeof value : `${typeof value} ${String(value)}`);
  const note = (...values) => (seen.push(values.map(show).join()), values.at(-1));
  let steps = 0;
  const step = () => {
    if (++steps > 20) throw new EvalError('endless');
    return true;
  };
  const assert = (holds) => {
    if (!holds) throw new URIError('failed');
  };
  try {
    seen.push(`returns ${show(run({ note, step, assert }, ...input.map((name) => VALUES[name](note))))}`);
  } catch (error) {
    seen.push(`throws ${error.name}`);
  }
  return seen.join('; ');
}
