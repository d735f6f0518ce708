import { describe, expect, test } from 'vitest';
import { compile, prepare, probesFor, replacing } from './harness.js';

/** What an unmutated call shows about an edit: 'spared' when it cannot matter, 'differed' when it was seen to. */
async function verdictOn(body, original, replacement, input) {
  const text = `exports.run = async (a, b) => { try { ${body} } catch {} };`;
  const { mutants, instrumented } = await prepare({ 'a.js': text }, { config: replacing(original, replacement) });
  const { mayDiffer, differed } = instrumented.mutants.get(mutants.find(({ mutator }) => mutator === 'own').id);
  const probes = probesFor(instrumented);
  await compile('a.js', instrumented.texts.get('a.js'))(probes).run(...input);
  if (mayDiffer.every((probe) => probes.counts[probe] === 0)) return 'spared';
  return differed !== null && probes.counts[differed] > 0 ? 'differed' : 'may differ';
}

test.for([
  ['return a < b;', 'a < b', 'a <= b', [1, 2], 'spared'],
  ['return a < b;', 'a < b', 'a <= b', [2, 2], 'differed'],
  ['return typeof (a < b);', 'a < b', 'a <= b', [1, 2], 'may differ'],
  ['return a < b;', 'a < b', 'a >= b', [1, 2], 'differed'],
  ['return a < b;', 'a < b', 'true', [1, 2], 'spared'],
  ['return a < b;', 'a < b', 'true', [2, 1], 'differed'],
  ['return a < b;', 'a < b', 'false', [1, 2], 'differed'],
  ['return a === "x";', '"x"', '""', ['x'], 'differed'],
  ['return a !== "x";', '"x"', '""', ['x'], 'differed'],
  ['return a === "x";', '"x"', '""', ['y'], 'may differ'],
  ['return [null];', 'null', 'false', [], 'differed'],
  ['return typeof (a < b);', 'a < b', 'true', [1, 2], 'may differ'],
  ['return a.v;', 'a.v', 'true', [{ v: 1 }], 'may differ'],
  ['return !a.v;', 'a.v', 'true', [{ v: 1 }], 'spared'],
  ['if (b || a.v) return 1;', 'a.v', 'true', [{ v: 1 }], 'spared'],
  ['return b || a.v;', 'a.v', 'true', [{ v: 1 }], 'may differ'],
  ['if (await a) return 1;', 'await a', 'true', [true], 'may differ'],
  ['return a && b;', 'a && b', 'a || b', [true, true], 'spared'],
  ['return a && b;', 'a && b', 'a || b', [false, false], 'may differ'],
  ['return a && b;', 'a && b', 'a || b', [1, true], 'may differ'],
  ['if (a || b) return 1;', 'a || b', 'a && b', [0, 0], 'spared'],
  ['a();', 'a();', ';', [() => {}], 'may differ'],
  ['const assert = a; assert(b);', 'assert(b);', ';', [() => {}], 'may differ'],
  ['const assert = a; assert(b);', 'assert(b);', ';', [null], 'differed'],
  ['await a();', 'await a();', ';', [null], 'may differ'],
  ['return a?.v;', 'a?.v', 'a.v', [{}], 'spared'],
  ['return a?.v;', 'a?.v', 'a.v', [null], 'differed'],
  ['return process.env?.MODE;', 'process.env?.MODE', 'process.env.MODE', [], 'may differ'],
  ['return a?.();', 'a?.()', 'a()', [() => {}], 'spared'],
  ['return a?.();', 'a?.()', 'a()', [null], 'differed'],
  ['return eval?.("1");', 'eval?.("1")', 'eval("1")', [], 'may differ'],
  ['return a.v?.();', 'a.v?.()', 'a.v()', [{ v: () => {} }], 'spared'],
  ['return a.v?.();', 'a.v?.()', 'a.v()', [{}], 'may differ'],
])('in `%s`, changing `%s` to `%s` for the input %j: %s', async ([body, original, replacement, input, verdict]) => {
  expect(await verdictOn(body, original, replacement, input)).toBe(verdict);
});

describe('skipping a condition that holds', () => {
  const converted = { valueOf: () => 1, toString: () => 'v' };
  const verdictFor = (condition, input) => verdictOn(`if (${condition}) return 1;`, condition, 'true', input);

  test.for([
    ['a != null', [converted]],
    ['a !== b', [converted, 1]],
    ['a + 1', [1]],
    ['-a', [1]],
    ['typeof a.v', [{}]],
    ['a ? b.v : 0', [1, { v: 1 }]],
    ['a[b] && a["v"] && a[0]', [{ v: 1, 0: 1 }, 'v']],
    ['"v" in a', [{ v: 1 }]],
    ['a instanceof b', [new Date(0), Date]],
    ['a.startsWith(b)', ['rye', 'r']],
    ['a.has(b)', [new Set([converted]), converted]],
  ])('is harmless for `%s`', async ([condition, input]) => {
    expect(await verdictFor(condition, input)).toBe('spared');
  });

  test.for([
    ['a == 1', [converted]],
    ['-a', [converted]],
    ['+a', [1]],
    ['b = a', [1]],
    ['a[b]', [{ v: 1 }, converted]],
    ['a?.[b]', [{ v: 1 }, 'v']],
    ['a[b + 1]', [[0, 1], 0]],
    ['a in b', [converted, { v: 1 }]],
    ['"v" in a', [new Proxy({ v: 1 }, {})]],
    [
      'a instanceof b',
      [
        1,
        class {
          static [Symbol.hasInstance] = () => true;
        },
      ],
    ],
    ['a.startsWith(b)', ['vat', converted]],
    ['Math.PI', []],
  ])('could be noticed for `%s`', async ([condition, input]) => {
    expect(await verdictFor(condition, input)).toBe('may differ');
  });

  test.for([
    ['a field', '#open = true; pay() { if (this.#open) return 1; }', 'spared'],
    ['a getter', 'get #open() { return true; } pay() { if (this.#open) return 1; }', 'may differ'],
    [
      'a field of an outer class',
      '#open = true; pay() { (class { static read() { if (this.#open) return 1; } }).read.call(this); }',
      'may differ',
    ],
  ])('is weighed for a private member that is %s', async ([, members, verdict]) => {
    expect(await verdictOn(`new (class { ${members} })().pay();`, 'this.#open', 'true', [])).toBe(verdict);
  });
});

test.for(['a.name = b;', 'a.save();'])('dropping %s is not said to differ only when it throws', async (statement) => {
  const text = `exports.run = (a, b) => { ${statement} return a; };`;
  const { mutants, instrumented } = await prepare({ 'a.js': text }, { config: replacing(statement, ';') });
  expect(instrumented.mutants.get(mutants.find(({ mutator }) => mutator === 'own').id).differed).toBeNull();
});
