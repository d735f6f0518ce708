import { describe, expect, it } from 'vitest';
import { recordEvidence } from '../../../src/tdd/cycle/evidence-row.js';
import { startCycle } from '../../../src/tdd/cycle/start.js';
import { findState, writeState } from '../../../src/tdd/cycle/state.js';
import { makeProject, read } from '../../support/project.js';
import { AT_RED, COMPLETE, FEE, IMPL, ON_TIME, PER_DAY, TEST, testFile } from '../support.js';

const start = (dir, options) =>
  startCycle({ dir, behavior: 'caps the fee', impl: IMPL, test: TEST, workers: 1, ...options });

describe('a cycle does not begin', () => {
  it.each([
    ['--impl ../fee.ts is outside the project', { impl: '../fee.ts' }],
    ['--impl src is a folder.', { impl: 'src' }],
    ['--test test/fee has no file extension.', { test: 'test/fee' }],
    ['--impl and --test name the same file.', { impl: 'test\\fee.test.ts' }],
    [`--impl ${TEST} is a test file.`, { impl: TEST, test: IMPL }],
    ['--test test/fee.py is not a JavaScript or TypeScript file.', { test: 'test/fee.py' }],
    ['--behavior must have 1 to 500 characters.', { behavior: ' ' }],
    ['--behavior must have 1 to 500 characters.', { behavior: 'a'.repeat(501) }],
    ['"../elsewhere" cannot be a slug.', { slug: '../elsewhere' }],
  ])('when %s (%#)', async (message, options) => {
    await expect(start(makeProject({ [IMPL]: FEE }), options)).rejects.toThrow(message);
  });

  it('while another is open, though its behaviour is as long as allowed', async () => {
    const dir = makeProject({});
    writeState(dir, 'fees', [AT_RED]);
    expect(await start(dir, { behavior: 'a'.repeat(500) })).toMatchObject({
      status: 'blocked',
      behavior: AT_RED.behavior,
      blockedReason:
        '`tdd start` is out of order: cycle 1 is at RED. Make the test pass and run `tdd green`. To give it up, add --restart.',
      nextAction: 'implement-green',
    });
  });

  it('over a damaged state, which it leaves as it is', async () => {
    const dir = makeProject({ '.sdd/fees/tdd-state.json': '{"version": 1, "cyc' });
    await expect(start(dir)).rejects.toThrow('is damaged: it is not valid JSON');
    expect(read(dir, '.sdd/fees/tdd-state.json')).toBe('{"version": 1, "cyc');
  });

  it('when Vitest does not start', async () => {
    const dir = makeProject({ 'vitest.config.ts': "throw new Error('broken config');" });
    await expect(start(dir, { impl: 'src/料金.ts' })).rejects.toThrow(/^Vitest does not start: .*broken config/s);
  });
});

it('gives up the open cycle on request, and counts the suite as the safety net without the new test', async () => {
  const dir = makeProject({
    [IMPL]: FEE,
    [TEST]: testFile(`${ON_TIME}\n${PER_DAY.replace('6', '5')}`),
    'test/due.test.ts': testFile("it('is due', () => { throw new Error('no dates'); });", ''),
  });
  const open = { ...AT_RED, number: 2 };
  writeState(dir, 'fees', [COMPLETE, open]);
  recordEvidence(dir, 'fees', open);

  expect(await start(dir, { restart: true, behavior: ' caps the fee ', done: 'no fee is over 60' })).toMatchObject({
    status: 'started',
    behavior: 'caps the fee',
    warnings: ['The suite fails already, and GREEN will need all of it to pass: test/due.test.ts:4 "is due": no dates'],
    scope: { slug: 'fees', cycle: 2, relatedTests: [TEST], doneCriteria: 'no fee is over 60', safetyNet: '1/2' },
  });
  expect(findState(dir, 'fees').cycles.map(({ phase }) => phase)).toEqual(['refactored', 'started']);
  expect(read(dir, '.sdd/fees/tdd-evidence.md')).not.toContain('C2');
});

it('names the first slug after the implementation, and numbers on from evidence that outlived its state', async () => {
  const dir = makeProject({ 'src/Año_fees.json': '{}' });
  recordEvidence(dir, 'ano-fees', { ...COMPLETE, number: 4 });
  const { scope } = await start(dir, { impl: 'src/Año_fees.json' });
  expect(scope).toMatchObject({
    slug: 'ano-fees',
    cycle: 4 + 1,
    doneCriteria: `${TEST} passes with the rest of the suite`,
    safetyNet: 'N/A (no tests yet)',
  });
});
