import type { Leak } from '../../model/test-facts.js';
import { code, eachTest, example, type TestRule } from './rule.js';
import { FORECAST } from './subjects.js';

function undoOf({ kind, text }: Leak): string {
  if (kind === 'timers') return 'call `vi.useRealTimers()`';
  if (kind === 'spy') return 'call `vi.restoreAllMocks()`';
  if (!/\.stub(Env|Global)\(/.test(text)) return 'put the old value back';
  return kind === 'env' ? 'call `vi.unstubAllEnvs()`' : 'call `vi.unstubAllGlobals()`';
}

function describe(leak: Leak): { line: number; description: string; fix: string } {
  return {
    line: leak.line,
    description: `${leak.kind === 'timers' ? 'The clock' : code(leak.name)} stays replaced for the tests that follow.`,
    fix: `To undo ${code(leak.text)}, ${undoOf(leak)} in \`afterEach\`.`,
  };
}

export const leakedStub: TestRule = {
  id: 'leaked-stub',
  criterion: 'proper_scoping',
  title: 'Timer, spy, global or variable of the environment left changed',
  why: 'The tests that follow run against the fake without knowing it.',
  example: example(
    FORECAST,
    `
it('calls a warm day mild', async () => {
  expect(await forecast('Lisbon')).toBe('mild');
});

it('warns of frost below zero', async () => {
  vi.spyOn(station, 'celsius').mockResolvedValue(-3);
  expect(await forecast('Oslo')).toBe('frost');
});`,
    `
afterEach(() => {
  vi.restoreAllMocks();
});

it('calls a warm day mild', async () => {
  expect(await forecast('Lisbon')).toBe('mild');
});

it('warns of frost below zero', async () => {
  vi.spyOn(station, 'celsius').mockResolvedValue(-3);
  expect(await forecast('Oslo')).toBe('frost');
});`,
  ),
  find: (file) => [
    ...eachTest(['effective'], (test) => {
      // One `afterEach` mends every leak of the same thing, so only the first is listed.
      const earlier = file.tests
        .filter((other) => other.line < test.line && other.kind === 'effective')
        .flatMap((other) => other.leaks);
      const leak = test.leaks.find(
        (each) => !each.lateCleanup && !earlier.some((other) => other.name === each.name && !other.lateCleanup),
      );
      return leak && describe(leak);
    })(file),
    ...file.leaks.map((leak) => ({ ...describe(leak), anchor: leak.text })),
  ],
};
