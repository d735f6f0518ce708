import { describe, expect, test } from 'vitest';
import { compile, prepare, probesFor, replacing } from './harness.js';

async function withEdit(text, original, replacement) {
  const { mutants, instrumented } = await prepare({ 'a.ts': text }, { config: replacing(original, replacement) });
  return { instrumented, ...instrumented.mutants.get(mutants.find(({ mutator }) => mutator === 'own').id) };
}

describe('a switch changes the result only while it is on, for an edit of', () => {
  test.for([
    ['a statement', 'seen.push(1);', 'seen.push(1);', 'if (seen) seen.push(2);', [[1], [2]]],
    [
      'a statement without braces around it',
      'if (seen) seen.push(1); else seen.push(3);',
      'seen.push(1);',
      'for (const n of [2]) seen.push(n);',
      [[1], [2]],
    ],
    ['a statement to nothing', 'for (const n of [1, 2]) { seen.push(n); break; }', 'break;', '', [[1], [1, 2]]],
    ['a call that is dropped', 'seen.push(1);', 'seen.push(1);', ';', [[1], []]],
    [
      'a block that keeps its `var` to itself',
      'if (seen) { var n = 1; seen.push(n); }',
      '{ var n = 1; seen.push(n); }',
      '{}',
      [[1], []],
    ],
    ['an empty block', 'if (seen) { }', '{ }', '{}', [[], []]],
    [
      'a function body',
      'function pay(n) { var n; return n; } seen.push(pay(1));',
      '{ var n; return n; }',
      '{}',
      [[1], [undefined]],
    ],
    [
      'a named function',
      'const pay = () => 1; seen.push(pay.name, pay());',
      '() => 1',
      '() => 2',
      [
        ['pay', 1],
        ['pay', 2],
      ],
    ],
  ])('%s', async ([, code, original, replacement, results]) => {
    const { instrumented, switch: on } = await withEdit(`export const seen = []; ${code}`, original, replacement);
    const load = compile('a.ts', instrumented.texts.get('a.ts'));
    expect([-1, on].map((mutant) => load(probesFor(instrumented, { mutant })).seen)).toEqual(results);
  });
});

describe('no switch is safe for an edit', () => {
  test.for([
    ['that makes two statements of one', 'go();', 'go();', 'go(); stop();'],
    ['of a declaration', 'let total = 1;', 'let', 'const'],
    ['that declares a name', 'go();', 'go();', 'if (a) var total;'],
    ['that spans statements', 'go(); stop();', '; stop', ', stop'],
    ['of the call of `super`', 'class A extends B { constructor() { super(1); } }', 'super(1);', 'go();'],
    [
      'that empties a block whose `var` is used outside',
      'if (a) { var total = 1; } go(total);',
      '{ var total = 1; }',
      '{}',
    ],
    [
      'that removes a guard whose `var` is used outside',
      'if (a) { var total; throw e; } go(total);',
      'if (a) { var total; throw e; }',
      '',
    ],
    ['whose copy cannot stand on one line', 'const rows = sql`a\nb`;', 'sql', 'raw'],
  ])('%s', async ([, text, original, replacement]) => {
    expect((await withEdit(text, original, replacement)).switch).toBeNull();
  });
});

test.for([
  ['in a function is reached when that is called', 'let total = 1;', 'let', 'var', 0],
  ['that a bundler reads is reached when the module loads', 'require("./till");', './till', './door', 1],
])('an edit without a switch %s', async ([, body, original, replacement, count]) => {
  const { instrumented, reach } = await withEdit(`function pay() { ${body} }`, original, replacement);
  const probes = probesFor(instrumented);
  compile('a.ts', instrumented.texts.get('a.ts'))(probes);
  expect(probes.counts[reach]).toBe(count);
});
