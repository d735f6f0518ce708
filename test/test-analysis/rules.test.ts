import { expect, it } from 'vitest';
import { findInTests } from '../../src/rules/tests/index.js';
import { chain, factsOfFile, inTest, OTHER, rulesIn } from './sample.js';

const findingsOf = (rule, code) => findInTests(factsOfFile(code), null).filter((finding) => finding.rule === rule);
const CHECK = 'expect(fits(2)).toBe(true)';
const mocks = (count) => chain(count, (n) => `vi.mock('package${n}');`);
const helpers = (count) => chain(count, (n) => `function step${n}() { ${n === 1 ? CHECK : `step${n - 1}()`} }`);
const withSetup = (setup, count) =>
  chain(count, (n) => `it('admits ${n} guests', () => { ${setup}; expect(fits(${n})).toBe(true) });`);
const seating = (titles) =>
  titles.map((title, n) => `describe.each([1])('${title}', () => { ${inTest(`costs(${n}, 0)`)} });`).join('');

it.each([
  ['helper-maze', helpers(3) + inTest('step3()'), ['Its nearest assertion lies 3 helpers deep.']],
  ['helper-maze', helpers(2) + inTest('step2()'), []],
  ['mock-heavy', mocks(3) + OTHER, ['The file mocks 3 modules for 1 assertion.']],
  ['mock-heavy', mocks(5) + OTHER + OTHER, ['The file mocks 5 modules for 2 assertions.']],
  ['mock-heavy', mocks(2) + OTHER, []],
  ['mock-heavy', mocks(3), []],
  [
    'repeated-setup',
    withSetup(`copy([${'\n'.repeat(14)}])`, 3),
    Array(2).fill('3 tests start with the same long set-up, first at line 2.'),
  ],
  ['repeated-setup', withSetup(`copy([${'\n'.repeat(13)}])`, 3), []],
  ['repeated-setup', withSetup('fits(1);'.repeat(3) + 'fits(1)', 3), []],
  ['repeated-setup', withSetup('fits(1);'.repeat(5), 2), []],
  ['repeated-setup', withSetup('fits(1);'.repeat(5), 1).repeat(3), []],
  ['duplicate-name', seating(['by day', 'by day']), ['The test at line 2 has the same name in the same suite.']],
  ['duplicate-name', seating(['by day', 'by night']), []],
  ['duplicate-name', seating(['room %i', 'room %i']), []],
  ['duplicate-name', "it.each([1])('admits %i', () => { costs(1, 97) });".repeat(2), []],
  [
    'duplicate-name',
    `describe.each([1, 2])('floor %i', () => { ${OTHER};${OTHER} })`,
    ['The test at line 2 has the same name in the same suite.'],
  ],
  [
    'duplicate-name',
    `describe('at $5 a night', () => { ${OTHER} });`.repeat(2),
    ['The test at line 2 has the same name in the same suite.'],
  ],
  ['duplicate-name', `for (const floor of floors) describe(floor, () => { ${OTHER} });`.repeat(2), []],
  ['duplicate-name', OTHER.replace('it(', 'it.skip(') + OTHER, []],
  [
    'skipped-test',
    "it.todo('admits pets'); it.skip('admits cats', () => {})",
    ['The test is not written yet.', 'The test is always skipped.'],
  ],
  ['tautology', inTest(`${CHECK};\nexpect(1).toBe(1)`), ['`expect(1).toBe(1)` holds whatever production code does.']],
  ['tautology', inTest('expect(`1`).toBe(1)'), ['`` expect(`1`).toBe(1) `` holds whatever production code does.']],
  [
    'tautology',
    inTest(CHECK + ';\nexpect(1).toBe(1)'.repeat(2)),
    ['`expect(1).toBe(1)` holds whatever production code does. The same goes for line 5.'],
  ],
  [
    'tautology',
    inTest(CHECK + ';\nexpect(1).toBe(1)'.repeat(3)),
    ['`expect(1).toBe(1)` holds whatever production code does. The same goes for lines 5, 6.'],
  ],
  ['tautology', "it.skip('adds up', () => { expect(1).toBe(1) })", []],
  ['tautology', inTest('expectTypeOf(fits).toBeFunction(); expect(1).toBe(1)'), []],
  [
    'mocked-subject',
    `vi.mock('../src/text'); const lower = () => slug('A'); let name; beforeEach(() => { name = lower() }); ${inTest("expect(name).toBe('a')")}`,
    ['The test replaces its subject with a mock, calls that, and checks the outcome.'],
  ],
  [
    'unrelated-assertions',
    inTest(`${CHECK}; expect(copy(1)).toBe(1); expect(seat('A', 'B')).toBe('AB'); costs(1, 97)`),
    ['The test checks 4 things that share no input or result: `fits`, `copy`, `seat`, `nightlyRate`.'],
  ],
  ['unrelated-assertions', inTest(`${CHECK}; costs(1, 97); expect(copy(1)).toBe(1)`), []],
  ['style-coupling', "it('has the tower class', () => { expect(fullHotel().className).toBe('high') })", []],
  ['style-coupling', inTest(`expect(fullHotel().className).toBe('high'); ${CHECK}`), []],
  ['implementation-name', "it('fills the private map', () => { expect(new Hotel()._keys.size).toBe(1) })", []],
  ['orphan-empty-check', inTest(`expect(new Hotel().names()).toEqual([]); ${CHECK}`), []],
  ['orphan-empty-check', inTest('expect(Object.keys(settings)).toEqual([])'), []],
  [
    'leaked-stub',
    `${inTest(`vi.useFakeTimers(); ${CHECK}`)}\n`.repeat(2),
    ['The clock stays replaced for the tests that follow.'],
  ],
])('%s describes what it finds in %j', (rule, code, descriptions) => {
  expect(findingsOf(rule, code).map((finding) => finding.description)).toEqual(descriptions);
});

it.each([
  ['vi.useFakeTimers()', 'call `vi.useRealTimers()`'],
  ["vi.spyOn(Date, 'now').mockReturnValue(0)", 'call `vi.restoreAllMocks()`'],
  ["vi.stubEnv('TZ', 'UTC')", 'call `vi.unstubAllEnvs()`'],
  ["vi.stubGlobal('name', 'Ana')", 'call `vi.unstubAllGlobals()`'],
  ["process.env.TZ = 'UTC'", 'put the old value back'],
])('the advice for a leaked %s is to %s', (change, undo) => {
  const findings = findingsOf('leaked-stub', inTest(`${change}; ${CHECK}`) + OTHER);
  expect(findings.map((finding) => finding.fix)).toEqual([`To undo \`${change}\`, ${undo} in \`afterEach\`.`]);
});

it.each([
  ['matcher-not-called', 'expect(fits(2)).toBeTruthy', 'Call the matcher: `expect(fits(2)).toBeTruthy(…)`.'],
  ['matcher-not-called', 'expect(fits(2))', 'End `expect(fits(2))` with a matcher call, such as `.toBe(…)`.'],
  [
    'unawaited-assertion',
    'expect(isFree(2)).resolves.toBe(true)',
    'Write `await expect(isFree(2)).resolves.toBe(true)`.',
  ],
  [
    'no-assertion',
    '',
    'Call the code that the title speaks of and assert its result, or mark the test as still to do.',
  ],
  [
    'mock-only',
    'expect(vi.fn()()).toBe(1)',
    'Call the real function, mock only what it depends on, and give its result to `expect(vi.fn()()).toBe(1)`.',
  ],
])('the advice of %s fits %j', (rule, body, fix) => {
  expect(findingsOf(rule, inTest(body)).map((finding) => finding.fix)).toEqual([fix]);
});

it('ties a focus to its test, and that of a suite to none', () => {
  const [file] = factsOfFile(`describe.only('rooms', () => {\n${OTHER.replace('it(', 'it.only(')} })`);
  expect(findInTests([file], null).map((finding) => finding.testId)).toEqual([undefined, file.tests[0].id]);
});

it('lists the findings of a file by line', () => {
  expect(rulesIn("it.todo('admits pets');\nit('admits cats', () => {})")).toEqual(['skipped-test', 'no-assertion']);
});
