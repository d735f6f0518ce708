import { expect, it } from 'vitest';
import { checkWithTools, toolsFor } from '../../../src/tdd/audit/quality-tools.js';
import { scratchFolder, writeFiles } from '../../support/project.js';
import { IMPL } from '../support.js';

const COMMAND = 'npx oxlint --format github ./src/fee.ts';

/** Checks a project whose Oxlint is this script. */
function checkWith(script, { bin = { oxlint: 'cli.cjs' }, files = [IMPL], signal } = {}) {
  const root = scratchFolder();
  writeFiles(root, {
    'node_modules/oxlint/package.json': JSON.stringify({ bin }),
    'node_modules/oxlint/cli.cjs': script,
  });
  return checkWithTools(toolsFor(root, files), { root, copy: scratchFolder() }, files, signal);
}

it('warns of what a tool reports on the changed files', async () => {
  const script = `for (const file of [process.cwd() + '/src/fee.ts', 'src/due.ts']) console.log('::error file=' + file + ',line=3::No debugger');
    process.exitCode = 1;`;
  expect(await checkWith(script)).toEqual({
    findings: [
      { step: 'F', severity: 'WARNING', task: null, file_path: IMPL, line_number: 3, message: 'oxlint: No debugger' },
    ],
    commands: [COMMAND],
    notes: [],
  });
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
  expect(await checkWith(script, { bin: 'cli.cjs' })).toEqual({ findings: [], commands: [COMMAND], notes });
});

it.each([
  ['no code file changed', [], undefined],
  ['no tools detected', [IMPL], {}],
])('runs nothing when there is %s', async (why, files, bin) => {
  expect(await checkWith('', { bin, files })).toEqual({
    findings: [],
    commands: [],
    notes: [`Quality metrics skipped — ${why}`],
  });
});

it('stops when it is cancelled', async () => {
  await expect(checkWith('', { signal: AbortSignal.abort(new Error('Interrupted')) })).rejects.toThrow('Interrupted');
});
