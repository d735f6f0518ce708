import { expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const CHECK = 'expect(fits(2)).toBe(true)';
const flawsOf = (code) => firstTestOf(code).checks.map((check) => check.flaw ?? 'none');

it.each([
  [`for (;;) ${CHECK}`, 'loop', `for (;;) ${CHECK}`, false],
  [`for (const guests of []) ${CHECK}`, 'loop', '[]', true],
  [`for (const guests of [1]) ${CHECK}`, 'loop', '[1]', false],
  [
    `const names = new Hotel().names(); for (let at = 0; at < names.length; at++) ${CHECK}`,
    'loop',
    'at < names.length',
    true,
  ],
  [`GUEST.tags.filter(Boolean).forEach(() => ${CHECK})`, 'loop', 'GUEST.tags.filter(Boolean)', true],
  [`for (const key of Object.keys(GUEST)) ${CHECK}`, 'loop', 'Object.keys(GUEST)', false],
  [`try { fits(1); nightlyRate(0) } catch { ${CHECK} }`, 'catch', 'nightlyRate(0)', true],
  [`try {} catch { ${CHECK} }`, 'catch', '{}', true],
  [`expect.assertions(1); try { nightlyRate(0) } catch { ${CHECK} }`, 'catch', 'nightlyRate(0)', false],
  [`await isFree(1).catch(() => ${CHECK})`, 'catch', 'isFree(1)', true],
  [`switch (MAX_GUESTS) { case 6: ${CHECK} }`, 'branch', 'MAX_GUESTS', false],
  [`fits(1) ? ${CHECK} : null`, 'branch', 'fits(1)', false],
  [`fits(1) && ${CHECK}`, 'branch', 'fits(1)', false],
  [`if (fits(1)) { return }\n${CHECK}`, 'branch', 'fits(1)', false],
  [`new Hotel().on('open', () => ${CHECK})`, 'callback', 'new Hotel().on', false],
  ['expect(new Hotel().names().every((name) => name)).toBeTruthy()', 'loop', 'new Hotel().names()', true],
])('reads what decides whether the check in %j runs', (body, kind, text, mayBeSkipped) => {
  expect(firstTestOf(inTest(body)).checks).toMatchObject([{ guard: { kind, text, mayBeSkipped } }]);
});

it.each([
  `${CHECK}; return`,
  `const early = () => { return 1 }; ${CHECK}`,
  `const check = () => ${CHECK}; check()`,
  `if (${CHECK}) {}`,
  'expect(new Hotel().names().every((name) => name)).toBe(false)',
  'expect(new Hotel().names().every((name) => name)).not.toBe(true)',
  'expect(new Hotel().names().every(Boolean)).toBe(true)',
  'expect(new Hotel().names().some((name) => name)).toBe(true)',
  'if (fits(9)) expect.unreachable()',
])('sets no probe on the check in %j', (body) => {
  expect(firstTestOf(inTest(body)).checks.map((check) => check.guard)).toEqual([undefined]);
});

it.each([
  ['none', `try { ${CHECK} } catch (error) { throw error }`],
  ['none', `let failures = 0; try { ${CHECK} } catch { failures++ }`],
  ['none', `try { ${CHECK} } catch (error) { return error }`],
  ['none', `await isFree(1).then(() => ${CHECK}).catch(report)`],
  ['none', `await isFree(1).then(() => ${CHECK}).catch((error) => report(error))`],
  ['none', "try { nightlyRate(0); expect.fail('no throw') } catch (error) { report(error) }"],
  ['swallowed', "try { schema.parse('suite') } catch (error) { report(error) }"],
  ['unawaited', `setTimeout(() => ${CHECK}); report(() => { return 1 })`],
  ['unawaited', `await isFree(1); setTimeout(() => ${CHECK})`],
  ['unawaited', `isFree(1).then(() => check()); async function check() { await isFree(2); ${CHECK} }`],
  ['unawaited', `setTimeout(() => ${CHECK}); return`],
  ['unawaited', `vi.runAllTimers(); setTimeout(() => ${CHECK})`],
  ['unawaited', `async function open() { await isFree(1) } await open(); setTimeout(() => ${CHECK})`],
  [
    'none',
    `function settled() { const { promise, resolve } = Promise.withResolvers(); setTimeout(() => { ${CHECK}; resolve() }); return promise } await settled()`,
  ],
  ['none', `function watch() { isFree(1).then(() => ${CHECK}) } await Promise.all([watch(), isFree(2)])`],
  [
    'none',
    `async function withRoom(use) { use(); await isFree(2) } withRoom(() => { isFree(1).then(() => ${CHECK}) })`,
  ],
  ['none', `const flush = () => vi.runAllTimers(); flush(); setTimeout(() => ${CHECK}); flush()`],
  ['unawaited', 'expect.poll(() => fits(2)).toBe(true)'],
  ['none', `setTimeout(() => ${CHECK}); vi.runAllTimers()`],
  ['none', `const flush = () => vi.runAllTimers(); setTimeout(() => ${CHECK}); flush()`],
  ['none', `isFree(1).then(() => ${CHECK})\nawait isFree(2)`],
  [
    'none',
    `const { promise, resolve } = Promise.withResolvers(); setTimeout(() => { ${CHECK}; resolve() }); return promise`,
  ],
  ['none', `await new Promise((resolve) => { setTimeout(() => { ${CHECK}; resolve() }) })`],
  ['none', `[2].forEach(async (room) => { ${CHECK}\nawait isFree(room) })`],
  ['none', "require('supertest')(fullHotel()).get('/rooms').expect(200).end(report)"],
  ['none', "require('supertest')(fullHotel()).get('/rooms').expect(200); await isFree(1)"],
])('finds the flaw "%s" in how %j handles a failure', (flaw, body) => {
  expect(flawsOf(inTest(body))[0]).toBe(flaw);
});

it('trusts a request that is given the callback of the test', () => {
  expect(
    flawsOf("it('lists rooms', (done) => { require('supertest')(fullHotel()).get('/').expect(200, done) })"),
  ).toEqual(['none']);
});
