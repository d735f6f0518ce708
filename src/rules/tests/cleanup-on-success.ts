import { code, eachTest, example, type TestRule } from './rule.js';
import { FORECAST } from './subjects.js';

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
  find: eachTest(['effective'], ({ leaks }) => {
    const cleanup = leaks.find((leak) => leak.lateCleanup)?.lateCleanup;
    return (
      cleanup && {
        line: cleanup.line,
        description: `${code(cleanup.text)} is skipped when an assertion before it fails.`,
        fix: `Move ${code(cleanup.text)} to \`afterEach\`, \`onTestFinished\` or a \`finally\` block.`,
      }
    );
  }),
};
