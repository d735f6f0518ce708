import type { Leak } from '../../model/test-facts.js';
import { code, eachTest, example, type TestRule, type Advice } from './rule.js';
import { PLAYLIST, FORECAST } from './subjects.js';

export const sharedState: TestRule = {
  id: 'shared-state',
  criterion: 'no_shared_mutable_state',
  title: 'Test that changes shared state',
  why: 'What one test leaves in an outer variable, the next one finds. Results then depend on which tests ran before.',
  example: example(
    PLAYLIST,
    `
const playlist = new Playlist();

it('starts empty', () => {
  expect(playlist.titles()).toEqual([]);
});

it('lists a track once it is added', () => {
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
    `
let playlist: Playlist;

beforeEach(() => {
  playlist = new Playlist();
});

it('starts empty', () => {
  expect(playlist.titles()).toEqual([]);
});

it('lists a track once it is added', () => {
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(
    ['effective'],
    ({ sharedWrites: [write] }) =>
      write && {
        line: write.line,
        description: `The test changes ${code(write.name)}, which other tests share and nothing resets.`,
        fix: `Make or reset ${code(write.name)} in \`beforeEach\`, or let ${code(write.text)} work on a copy of its own.`,
      },
  ),
};

function undoOf({ kind, text }: Leak, advice: Advice): string {
  if (kind === 'timers' || kind === 'spy') return advice.undo[kind];
  if (!/\.stub(Env|Global)\(/.test(text)) return 'put the old value back';
  return advice.undo[kind === 'env' ? 'env' : 'global'];
}

function describeLeak(leak: Leak, advice: Advice): { line: number; description: string; fix: string } {
  return {
    line: leak.line,
    description: `${leak.kind === 'timers' ? 'The clock' : code(leak.name)} stays replaced for the tests that follow.`,
    fix: `To undo ${code(leak.text)}, ${undoOf(leak, advice)} in \`afterEach\`.`,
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
  find: (file, advice) => [
    ...eachTest(['effective'], (test) => {
      // One `afterEach` mends every leak of the same thing, so only the first is listed.
      const earlier = file.tests
        .filter((other) => other.line < test.line && other.kind === 'effective')
        .flatMap((other) => other.leaks);
      const leak = test.leaks.find(
        (each) => !each.lateCleanup && !earlier.some((other) => other.name === each.name && !other.lateCleanup),
      );
      return leak && describeLeak(leak, advice);
    })(file),
    ...file.leaks.map((leak) => ({ ...describeLeak(leak, advice), anchor: leak.text })),
  ],
};

export const cleanupOnSuccess: TestRule = {
  id: 'cleanup-on-success',
  criterion: 'proper_scoping',
  title: 'Clean-up that runs only on success',
  why: 'A failing assertion skips the lines after it. The fake then stays in place, and one failure becomes many.',
  example: example(
    FORECAST,
    `
it('calls a warm day mild', async () => {
  expect(await forecast('Lisbon')).toBe('mild');
});

it('warns of frost below zero', async () => {
  vi.spyOn(station, 'celsius').mockResolvedValue(-3);
  expect(await forecast('Oslo')).toBe('frost');
  vi.restoreAllMocks();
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
  find: (file, advice) =>
    eachTest(['effective'], ({ leaks }) => {
      const cleanup = leaks.find((leak) => leak.lateCleanup)?.lateCleanup;
      return (
        cleanup && {
          line: cleanup.line,
          description: `${code(cleanup.text)} is skipped when an assertion before it fails.`,
          fix: `Move ${code(cleanup.text)} to ${['`afterEach`', advice.cleanUp].filter(Boolean).join(', ')} or a \`finally\` block.`,
        }
      );
    })(file),
};
