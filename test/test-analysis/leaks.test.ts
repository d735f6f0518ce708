import { expect, it } from 'vitest';
import { factsOfFile, firstTestOf, inTest, OTHER } from './sample.js';

const leaksOf = (code, files = {}) =>
  firstTestOf(`${code}\n${OTHER}`, files).leaks.map(({ kind, name, lateCleanup }) => [kind, name, lateCleanup?.text]);
const CLOCK = 'const fake = () => vi.useFakeTimers(); const real = () => vi.useRealTimers();';

it.each([
  ['window.innerWidth = 300', 'global', 'innerWidth', undefined],
  ["process.env.TZ = 'UTC'; process.env.TZ2 = 'CET'; delete process.env.TZ2", 'env', 'TZ', undefined],
  ["sinon.stub(audit, 'record')", 'spy', 'audit.record', undefined],
  ['vi.spyOn(audit, method).mockReturnValue(1)', 'spy', 'audit.', undefined],
  ['vi.useRealTimers(); vi.useFakeTimers()', 'timers', 'the clock', undefined],
  ['try { fits(1) } finally { vi.useRealTimers() } vi.useFakeTimers()', 'timers', 'the clock', undefined],
  ['vi.useFakeTimers()\ncosts(1, 97)\nvi.useRealTimers()', 'timers', 'the clock', 'vi.useRealTimers()'],
  [`${CLOCK} fake(); costs(1, 97); real()`, 'timers', 'the clock', 'real()'],
])('finds what %j leaves changed', (body, kind, name, cleanup) => {
  expect(leaksOf(inTest(body))).toEqual([[kind, name, cleanup]]);
});

it.each([
  `${CLOCK} fake(); try { costs(1, 97) } finally { real() }`,
  `${CLOCK} real(); fake(); onTestFinished(real); costs(1, 97)`,
  'const visit = () => { vi.useFakeTimers(); fits(1); vi.useRealTimers() }; visit(); costs(1, 97)',
  'const visit = () => { costs(1, 97); vi.useFakeTimers() }; visit(); vi.useRealTimers()',
  'costs(1, 97); vi.useFakeTimers(); fits(1); vi.useRealTimers()',
  'onTestFinished(() => { delete process.env.TZ }); costs(1, 97)',
  "process.env.TZ = 'UTC'; Object.assign(process.env, saved)",
  'const window = {}; window.innerWidth = 300',
  "vi.spyOn(Date, 'now'); vi.spyOn(Math, 'random').mockReturnValueOnce(0)",
  "using now = vi.spyOn(Date, 'now').mockReturnValue(0)",
  "vi.spyOn(new Hotel(), 'names').mockReturnValue([])",
  'sinon.stub(); sinon.stub(audit)',
  'clock.useFakeTimers()',
])('finds nothing left changed by %j', (body) => {
  expect(leaksOf(inTest(body))).toEqual([]);
});

it.each([
  ['afterEach(() => { for (const key in saved) process.env[key] = saved[key] })', "process.env.TZ = 'UTC'"],
  ["beforeEach(() => { vi.stubEnv('TZ', 'CET') })", "vi.stubEnv('TZ', 'UTC')"],
  ['beforeAll(() => { vi.useFakeTimers() })', 'vi.setSystemTime(0)'],
  ['vi.useFakeTimers()', 'vi.setSystemTime(0)'],
  ['let hotel; beforeEach(() => { hotel = new Hotel() })', "vi.spyOn(hotel, 'names').mockReturnValue([])"],
])('lets %s cover for %s', (outer, body) => {
  expect(leaksOf(`${outer};\n${inTest(body)}`)).toEqual([]);
});

it.each([
  [[], { 'vitest.config.ts': 'export default { test: { unstubEnvs: true } }' }],
  [[], { 'test/setup.ts': 'afterEach(() => { vi.unstubAllEnvs() })' }],
  [
    [['env', 'TZ', undefined]],
    { 'vitest.config.ts': 'export default { test: { unstubEnvs: false, unstubGlobals: true } }' },
  ],
])('finds the leaks %j of a stubbed variable beside %j', (leaks, files) => {
  expect(leaksOf(inTest("vi.stubEnv('TZ', 'UTC')"), files)).toEqual(leaks);
});

it('finds no leak in the only test of a file', () => {
  expect(firstTestOf(inTest('vi.useFakeTimers()')).leaks).toEqual([]);
});

const suite = (hooks) => `describe('at noon', () => { ${hooks}; ${OTHER} })`;
const FAKES = 'beforeAll(() => { vi.useFakeTimers() })';

it.each([
  [['vi.useFakeTimers()'], `${suite(FAKES)}\n${OTHER}`],
  [['vi.useFakeTimers()'], `${suite(FAKES)}\n${suite('beforeEach(() => { fits(1) })')}`],
  [[], `${OTHER}\n${suite(FAKES)}`],
  [[], `${suite(FAKES)}\n${suite(FAKES)}`],
  [[], `${suite(`${FAKES}; afterAll(() => { vi.useRealTimers() })`)}\n${OTHER}`],
])('finds that hooks leave %j to later tests in %j', (texts, code) => {
  expect(factsOfFile(code)[0].leaks.map((leak) => leak.text)).toEqual(texts);
});
