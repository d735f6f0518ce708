import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli, makeProject, scratchFolder } from '../support/project.js';
import { AGES, AGES_TEST, boundaries, reviewOf } from './review-of.js';

const PATIENT = { timeout: 60_000, interval: 50 };

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // A process that nobody has reaped yet still answers.
    return !fs.existsSync('/proc') || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Starts a review whose only test spins for ever, and waits until it does. */
async function spinningReview() {
  const temp = scratchFolder();
  const pidFile = path.join(scratchFolder(), 'pids');
  const spin = `import fs from 'node:fs';\ntest('spins', () => { fs.writeFileSync(${JSON.stringify(pidFile)}, process.pid + ' ' + process.ppid); for (;;); });\n`;
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST + spin });
  const running = cli(dir, [], { env: { TMPDIR: temp } });
  await vi.waitFor(() => expect(fs.readFileSync(pidFile, 'utf8')).toMatch(/\d \d/), PATIENT);
  return { running, temp, pids: fs.readFileSync(pidFile, 'utf8').split(' ').map(Number) };
}

test.skipIf(process.platform === 'win32')('Ctrl-C ends every child and removes the copies', async () => {
  const { running, temp, pids } = await spinningReview();
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), PATIENT);
  expect(fs.readdirSync(temp)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('after kill -9 the children end, and the next run removes the copies', async () => {
  const { running, temp, pids } = await spinningReview();
  running.kill('SIGKILL');
  await running;
  await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), PATIENT);
  await reviewOf(makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST }), ['--depth', 'quick'], { env: { TMPDIR: temp } });
  expect(fs.readdirSync(temp)).toEqual([]);
});

test('two reviews of one project at once both get it right', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
  const reports = await Promise.all([reviewOf(dir, ['--depth', 'quick']), reviewOf(dir, ['--depth', 'quick'])]);
  const right = { 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' };
  expect(reports.map(boundaries)).toEqual([right, right]);
});

test('a source behind a link out of the repository is never written to', async () => {
  const outside = scratchFolder();
  fs.writeFileSync(path.join(outside, 'ages.js'), AGES);
  const { mtimeMs } = fs.statSync(path.join(outside, 'ages.js'));
  const dir = makeProject({ 'test/ages.test.js': AGES_TEST });
  fs.symlinkSync(outside, path.join(dir, 'src'), 'junction');
  await cli(dir, ['--depth', 'quick']);
  expect(fs.statSync(path.join(outside, 'ages.js')).mtimeMs).toBe(mtimeMs);
});

test('a temp folder that cannot be written is named, with no stack trace', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
  const { exitCode, stderr } = await cli(dir, [], { env: { TMPDIR: path.join(dir, 'package.json') } });
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringMatching(/error: Cannot write .*package\.json.*\n.*writable.*$/) });
});
