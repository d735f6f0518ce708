import { describe, expect, test } from 'vitest';
import { LOOP_ENDED, LOOPS_GLOBAL, NO_PROBES, PROBES_GLOBAL } from '../../src/model/probes.js';
import { parse } from '../../src/project/parse.js';
import { isEndless } from '../../src/runner/loops/endless.js';
import { watchLoops } from '../../src/runner/loops/watch.js';
import { sampleLoops } from '../../src/runner/runtime/loop-samples.js';
import { prepare, probesFor } from '../mutation/harness.js';
import { evidenceOf, suite } from '../support/evidence-of.js';

const AROUND = `let shared = 0;
const work = () => {};
const raise = () => { shared++; };`;

/** Runs `f` until a loop has shown its samples, and says whether they prove it endless. */
function isProvedIn(text, probes = undefined, trial = { layout: NO_PROBES }) {
  let sampled;
  const loops = sampleLoops({ isSuspect: () => true, onEnded: (loop) => (sampled = loop) });
  const run = new Function('globalThis', `${text}\nreturn f([1, 2, 3], 'abc', 0)`);
  expect(() => run({ [LOOPS_GLOBAL]: loops, [PROBES_GLOBAL]: probes })).toThrow(LOOP_ENDED);
  return isEndless(JSON.parse(JSON.stringify(sampled)), new Map([['a.js', text]]), trial);
}

const isProved = (body) => isProvedIn(watchLoops('a.js', `${AROUND}\nfunction f(list, text, zero) {\n${body}\n}`));

describe('a loop', () => {
  test.each([
    'while (zero < 1) {}',
    'do work(); while (zero < 1)',
    'for (;;) { if (false) break; work(); }',
    'const out = []; for (let i = 0; i < list.length; i += zero) out.push(list[i]);',
    'for (let i = 0; i < list.length; i--) work(list[i]);',
    'for (let i = 0; i < list.length - 1; i = i - 2) { if (list[i + 1] === 9) return i; }',
    'let i = -1; const { length } = list; while (--i < length) work();',
    'for (let i = 3; i >= zero; i++) work(i);',
    'for (let i = 0; i !== -1; i++);',
    "let i = 0; for (;;) { const next = text.charAt(i++); if (next === '\"') break; }",
    'let low = 0, high = 2; while (low <= high) { const mid = Math.floor((low + high) / 2); if (list[mid] === 9) return mid; if (list[mid] < 9) low = mid; else high = mid; }',
    'let sum = 0, turn = false; while (list.length > 0) { sum += 1; turn = !turn; if (turn && zero) break; }',
    'const reader = { at: 0, read() { while (this.at < text.length) this.at -= 1; } }; reader.read();',
    'const ring = {}; ring.next = { next: ring }; for (let node = ring; node; node = node.next);',
    'outer: while (zero < 1) for (const each of list) work(each)',
    "const stryMutAct_a = () => false, stryCov_a = () => true; while (zero < 1) if (stryMutAct_a('3') ? true : (stryCov_a('3'), zero > 0)) break;",
  ])('cannot end in %s', (body) => {
    expect(isProved(body)).toBe(true);
  });

  test.each([
    'for (let i = 0; i < 1e5; i++);',
    'for (let i = 0; i < 3; i--) if (i < -1e5) break;',
    'for (let i = 0; i < 3; i--) if (i % 1e5 === -1e5 + 1) return;',
    'for (let i = 0; i < 3; i--) if (i === -1e5) i = 3;',
    'for (let i = 0; i < 3; i = (i - 30000) | 0);',
    'for (let i = 0, end = 1e5; i < end; i--) end -= 2;',
    'for (let i = 0, step = -1; i < 3; i += step) if (i < -1e5) step = 1;',
    'let tries = 0; while (zero < 1) if (++tries > 1e5) break;',
    'let tries = 0, done = false; while (!done) { tries++; done ||= tries > 1e5; }',
    'let tries = 0, done = false; const tick = () => { done = ++tries > 1e5; }; while (!done) tick();',
    'while (shared < 1e5) raise();',
    'let tries = 0; const state = { done: false }; const tick = () => { state.done = ++tries > 1e5; }; while (!state.done) tick();',
    'const a = { done: false }, b = a; let tries = 0; while (!a.done) if (++tries > 1e5) b.done = true;',
    'const flags = [false], same = flags; let tries = 0; while (!flags[0]) same[0] = ++tries > 1e5;',
    'const rows = [[]]; let tries = 0; while (rows[0].length === 0) if (++tries > 1e5) rows[0].push(1);',
    'let tries = 0; const source = { get isOpen() { return ++tries < 1e5; } }; while (source.isOpen);',
    'let tries = 0; const source = new Proxy({}, { get: () => ++tries < 1e5 }); while (source.isOpen);',
    'let tries = 0; const Math = { floor: () => ++tries < 1e5 }; while (Math.floor(1));',
    'const end = Date.now() + 1e4; while (zero < 1) if (Date.now() > end) break;',
    'while (Math.random() < 1 - 1e-12);',
    'const long = "a".repeat(1e5); let i = 0; while (long[i]) i++;',
    'const queue = Array(1e5).fill(0); while (queue.length) queue.pop();',
    'for (let i = 9; list[i] === undefined; i++) if (i > 1e5) list[i + 1] = 0;',
    'let tries = 0; for (;;) try { (++tries > 1e5 ? null : list).length; } catch { break; }',
    'let tries = 0; const step = () => { if (++tries > 1e5) throw 0; }; try { for (;;) step(); } catch (error) { if (error !== 0) throw error; }',
    'let tries = 0; for (;;) switch (++tries) { case 1e5: return; }',
    'let tries = 0; outer: for (;;) { tries++; for (const each of list) if (tries > 1e5) break outer; }',
  ])('may end in %s', (body) => {
    expect(isProved(body)).toBe(false);
  });

  test('is judged by the branches that its switch leaves', async () => {
    const text = `function f(list) {
  let i = 0;
  for (let tries = 0; i < list.length; tries++) {
    if (tries > 1e5) break;
    i += 1;
    list.at(i);
  }
  let n = 0;
  while (n < list.length) {
    list.at(n);
    n += 1;
  }
}`;
    const { instrumented, mutants } = await prepare({ 'a.js': text });
    const isProvedWithout = (statement) => {
      const { id } = mutants.find(({ original }) => original === statement);
      const trial = { layout: instrumented.layout, mutant: instrumented.mutants.get(id).switch };
      return isProvedIn(instrumented.texts.get('a.js'), probesFor(instrumented, trial), trial);
    };
    expect([isProvedWithout('n += 1;'), isProvedWithout('i += 1;')]).toEqual([true, false]);
  });
});

test('watching moves no line, and changes no result', () => {
  const text =
    'let n = 0\nfirst: second: for (let i = 0; i < 9000; i++)\n  do { if (i % 2) continue first; n++ } while (false)\nif (n) while (n > 99) n--; else n = 0\nreturn n';
  const global = { [LOOPS_GLOBAL]: sampleLoops({ isSuspect: () => false, onEnded: () => {} }) };
  const watched = watchLoops('a.cjs', text);
  expect(watched).not.toBe(text);
  expect([watched.split('\n').length, new Function('globalThis', watched)(global)]).toEqual([5, 99]);
});

test('watching keeps a loop apart from a declaration without a semicolon', () => {
  const watched = watchLoops('a.ts', 'declare function log(n: number): void\nfor (let n = 0; n < 3; n++) log(n)');
  expect(parse('a.ts', watched).errors).toEqual([]);
});

test('a review ends a loop that cannot end without waiting for its test, and lets a long one finish', async () => {
  const source = `export function digits(value) {
  let count = 0;
  while (value > 0) {
    value = Math.floor(value / 10);
    count += 1;
  }
  return count;
}
export function settle(limit) {
  let rounds = 0;
  for (;;) {
    rounds += 1;
    if (rounds === limit) return 'settled';
    if (rounds > 50000) return 'settled';
  }
}`;
  const checks = "test('counts', () => expect([digits(10), settle(2)]).toEqual([2, 'settled']), 600_000);";
  const { mutants } = await evidenceOf({
    'src/app.js': source,
    'test/app.test.js': suite({ app: 'digits, settle' }, checks),
  });
  const statusAt = (line, family) => mutants.find((each) => each.line === line && each.family === family).status;
  expect([statusAt(3, 'boundary'), statusAt(13, 'guard')]).toEqual(['timeout', 'survived']);
});
