import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { build } from '../../src/runner/build.js';
import { read, scratchFolder } from '../support/project.js';

const ENV = { PATH: process.env.PATH };
const INTERRUPTED = new Error('Interrupted');

describe.skipIf(process.platform === 'win32')('a build', { timeout: 15_000 }, () => {
  test('runs in a shell in the copy, with the given variables and no others', async () => {
    const dir = scratchFolder();
    await build('echo "$CITY,$VITEST" > built.txt', dir, { CITY: 'Lisbon' }, undefined);
    expect(read(dir, 'built.txt')).toBe('Lisbon,\n');
  });

  test('that fails is reported with its output, without colours', async () => {
    const command = String.raw`printf '\033[31mfare.ts: no such type\033[39m' >&2; exit 2`;
    const message = `The build command \`${command}\` failed.\nfare.ts: no such type`;
    await expect(build(command, scratchFolder(), ENV, undefined)).rejects.toMatchObject({ name: 'BuildError', message });
  });

  test('is ended when the review is interrupted', async () => {
    const [dir, review] = [scratchFolder(), new AbortController()];
    const building = build(': > started; sleep 30', dir, ENV, review.signal);
    await vi.waitUntil(() => fs.readdirSync(dir).length > 0, { timeout: 10_000, interval: 5 });
    review.abort(INTERRUPTED);
    await expect(building).rejects.toBe(INTERRUPTED);
  });

  test('does not start once the review is interrupted', async () => {
    const dir = scratchFolder();
    await expect(build(': > started', dir, ENV, AbortSignal.abort(INTERRUPTED))).rejects.toBe(INTERRUPTED);
    expect(fs.readdirSync(dir)).toEqual([]);
  });
});
