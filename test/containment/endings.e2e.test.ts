/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { AGES, AGES_TEST } from '../engine/review-of.js';
import { cli, makeProject, read, scratchFolder } from '../support/project.js';
import { envFor, LAYERS, processesWith } from './world.js';

const PATIENT = { timeout: 60_000, interval: 50 };

/** Starts a review of a suite that has a global setup and leaves a daemon behind. With `spins`, it waits until a test never ends. */
async function reviewUnderWay(layers, { spins = true, pool = 'forks', args = [] } = {}) {
  const [temp, notes] = [scratchFolder(), scratchFolder()];
  const note = (text) => `fs.appendFileSync(${JSON.stringify(path.join(notes, 'log'))}, '${text}')`;
  // The daemon is no Node process, leaves its session and its parent, and has the folder's name in its command line.
  const daemon = `spawn('sh', ['-c', '(while sleep 1; do :; done) &', ${JSON.stringify(path.basename(notes))}], { detached: true, stdio: 'ignore' })`;
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': `import { spawn } from 'node:child_process';\nimport { once } from 'node:events';\nimport fs from 'node:fs';\n${AGES_TEST}
test('starts the daemon', async () => { await once(${daemon}, 'exit'); ${spins ? `${note('spinning ')}; for (;;);` : ''} });`,
    'setup.js': `import fs from 'node:fs';\nexport default () => { ${note('up ')}; return () => ${note('down ')}; };`,
    'vitest.config.js': `export default { test: { globalSetup: 'setup.js', pool: '${pool}' } };`,
  });
  const running = cli(dir, ['--depth', 'quick', ...args], { env: { TMPDIR: temp, ...envFor(layers) } });
  if (spins) await vi.waitFor(() => expect(read(notes, 'log')).toContain('spinning'), PATIENT);
  return {
    running,
    temp,
    log: () => read(notes, 'log'),
    leftovers: () => [`& ${path.basename(notes)}`, `"scratch":"${temp}`].flatMap(processesWith),
  };
}

describe.skipIf(process.platform === 'win32').each(LAYERS)('under $name', ({ layers }) => {
  test('a review that has judged mutants tears down what it set up, and leaves no process', async () => {
    const { running, log, leftovers } = await reviewUnderWay(layers, { spins: false });
    const { stdout } = await running;
    expect([stdout, log(), leftovers()]).toEqual([
      expect.stringMatching(/Mutants +[1-9]\d* of/),
      expect.stringMatching(/^(up down )+$/),
      [],
    ]);
  });

  test('Ctrl-C runs the teardown, ends every process and removes the copies', async () => {
    const { running, temp, log, leftovers } = await reviewUnderWay(layers, {
      pool: layers.includes('os') ? 'threads' : 'forks',
    });
    expect(leftovers()).not.toEqual([]);
    running.kill('SIGINT');
    expect([(await running).exitCode, log(), leftovers(), fs.readdirSync(temp)]).toEqual([
      130,
      'up spinning down ',
      [],
      [],
    ]);
  });

  test('after kill -9 every process ends, and the next run removes the copies', async () => {
    const { running, temp, leftovers } = await reviewUnderWay(layers);
    running.kill('SIGKILL');
    await running;
    await vi.waitFor(() => expect(leftovers()).toEqual([]), PATIENT);
    await cli(makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST }), ['--depth', 'quick'], {
      env: { TMPDIR: temp },
    });
    expect(fs.readdirSync(temp)).toEqual([]);
  });
});

test.skipIf(process.platform === 'win32')('the end of the budget runs the teardown', { tags: 'slow' }, async () => {
  const { running, log, leftovers } = await reviewUnderWay(LAYERS[0].layers, { args: ['--budget', '20s'] });
  expect([(await running).exitCode, log(), leftovers()]).toEqual([2, 'up spinning down ', []]);
});
