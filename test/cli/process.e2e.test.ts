import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, makeProject, scratchFolder } from '../support/project.js';

const HOLLOW_TESTS = 200;
const hollowProject = () =>
  makeProject({
    'test/hollow.test.js': `import { it } from 'vitest';\n${Array.from({ length: HOLLOW_TESTS }, (_, n) => `it('case ${n}', () => { void ${n}; });\n`).join('')}`,
  });

describe('output', () => {
  it('reaches a pipe whole, though it is larger than the buffer of one', async () => {
    const dir = hollowProject();

    const { stdout } = await cli(dir, ['--static', '--format', 'json'], { stripFinalNewline: false });

    expect(stdout.length).toBeGreaterThan(2 ** 16);
    expect(stdout).toBe(fs.readFileSync(path.join(dir, 'reports/test-architect/report.json'), 'utf8'));
  });

  it('ends quietly when its reader has gone', async () => {
    const running = cli(hollowProject(), ['--static', '--format', 'json'], { buffer: { stdout: false } });

    running.stdout.destroy();

    expect(await running).toMatchObject({ exitCode: 0, stderr: '' });
  });

  it('goes to the job summary too under --format github', async () => {
    const summary = path.join(scratchFolder(), 'summary.md');

    await cli(hollowProject(), ['--static', '--format', 'github'], { env: { GITHUB_STEP_SUMMARY: summary } });

    expect(fs.readFileSync(summary, 'utf8')).toContain('test/hollow.test.js');
  });
});

// Windows ends a process without letting it handle the signal.
describe.skipIf(process.platform === 'win32')('an interrupted review', () => {
  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('ends on %s with code %i and writes no report', async (signal, code) => {
    const dir = makeProject({
      'test/endless.test.js': "import { it } from 'vitest';\nit('waits', () => new Promise(() => {}), 600_000);\n",
    });
    const running = cli(dir, ['--depth', 'quick', '--workers', '1', '--no-cache'], { forceKillAfterDelay: false });

    running.stderr.on('data', (chunk) => String(chunk).includes('Running the tests') && running.kill(signal));

    expect(await running).toMatchObject({ exitCode: code, stdout: '' });
    expect(fs.readdirSync(dir)).not.toContain('reports');
  });
});
