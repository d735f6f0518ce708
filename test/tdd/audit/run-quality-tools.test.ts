import { expect, it } from 'vitest';
import { runQualityTools } from '../../../src/tdd/audit/quality-tools.js';
import { scratchFolder, writeFiles } from '../../support/project.js';
import { IMPL } from '../support.js';

const COMMAND = 'npx oxlint --format github ./src/fee.ts';

/** A project whose Oxlint is this script, and a runner that counts how often its copy was restored. */
function projectWith(script, bin = { oxlint: 'cli.cjs' }) {
  const root = scratchFolder();
  writeFiles(root, {
    'node_modules/oxlint/package.json': JSON.stringify({ bin }),
    'node_modules/oxlint/cli.cjs': script,
  });
  const runner = { dir: scratchFolder(), restarts: 0, restart: async () => runner.restarts++ };
  return { root, runner };
}

it('warns of what a tool reports on the changed files, in a restored copy', async () => {
  const script = `for (const file of [process.cwd() + '/src/fee.ts', 'src/due.ts']) console.log('::error file=' + file + ',line=3::No debugger');
    process.exitCode = 1;`;
  const { root, runner } = projectWith(script);
  expect(await runQualityTools(root, runner, [IMPL])).toEqual({
    findings: [
      { step: 'F', severity: 'WARNING', task: null, file_path: IMPL, line_number: 3, message: 'oxlint: No debugger' },
    ],
    commands: [COMMAND],
    notes: [],
  });
  expect(runner.restarts).toBe(1);
});

it.each([
  ['finds nothing', '', []],
  [
    'fails on stderr',
    "console.error('Bad config in ' + process.cwd()); process.exitCode = 2;",
    ['oxlint could not check the changed files: Bad config in .'],
  ],
  [
    'fails on stdout',
    "console.log('No rules'); process.exitCode = 2;",
    ['oxlint could not check the changed files: No rules'],
  ],
])('has no finding for a tool that %s', async (_outcome, script, notes) => {
  const { root, runner } = projectWith(script, 'cli.cjs');
  expect(await runQualityTools(root, runner, [IMPL])).toEqual({ findings: [], commands: [COMMAND], notes });
});

it.each([
  ['no code file changed', [], undefined],
  ['no tools detected', [IMPL], {}],
])('leaves the copy alone when there is %s', async (why, files, bin) => {
  const { root, runner } = projectWith('', bin);
  expect(await runQualityTools(root, runner, files)).toEqual({
    findings: [],
    commands: [],
    notes: [`Quality metrics skipped — ${why}`],
  });
  expect(runner.restarts).toBe(0);
});

it('stops when it is cancelled', async () => {
  const { root, runner } = projectWith('');
  await expect(runQualityTools(root, runner, [IMPL], AbortSignal.abort(new Error('Interrupted')))).rejects.toThrow(
    'Interrupted',
  );
});
