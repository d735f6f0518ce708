import { describe, expect, test } from 'vitest';
import { cli, makeProject, read, writeFiles } from '../support/project.js';
import { commit, git } from '../support/repository.js';
import { agesProject, RUNNERS } from './project.js';

const STOP = { session_id: 'a1', transcript_path: '/t.jsonl', hook_event_name: 'Stop', stop_hook_active: false };
const CURSOR = { conversation_id: 'a1', hook_event_name: 'stop', status: 'completed', loop_count: 0 };

const hook = (dir, input, ...flags) =>
  cli(dir, ['hook', '--depth', 'quick', '--workers', '1', '--budget', '5m', ...flags], {
    input: typeof input === 'string' ? input : JSON.stringify(input),
  });

function withUntestedGuard(runner) {
  const dir = agesProject(runner);
  const guard = "isAdult(age) {\n  if (age < 0) throw new RangeError('No such age');";
  writeFiles(dir, { 'src/ages.js': read(dir, 'src/ages.js').replace('isAdult(age) {', guard) });
  return dir;
}

describe('the stop hook', { tags: ['slow'] }, () => {
  test.each(RUNNERS)('blocks once for a change that no test on %s holds', async (runner) => {
    const dir = withUntestedGuard(runner);
    const blocked = await hook(`${dir}/test`, { ...STOP, cwd: `${dir}/src` });
    expect(blocked).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining('src/ages.js:2 (blocks)'),
    });
    expect(await hook(dir, { ...STOP, stop_hook_active: true })).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await hook(dir, STOP)).toMatchObject({ exitCode: 0, stderr: '' });
    expect(git(dir, 'status', '--porcelain', '--ignored')).toBe(' M src/ages.js\n!! node_modules/');
  });

  test('answers Cursor with a message', async () => {
    const dir = withUntestedGuard('vitest');
    expect(await hook(dir, { ...CURSOR, loop_count: 1 })).toMatchObject({ exitCode: 0, stdout: '' });
    const { exitCode, stdout } = await hook(dir, { ...CURSOR, workspace_roots: [dir] });
    expect([exitCode, JSON.parse(stdout).followup_message]).toEqual([0, expect.stringContaining('src/ages.js:2')]);
  });

  test('blocks for a test that the change broke, and not for one that failed before', async () => {
    const dir = agesProject('vitest');
    const fee = read(dir, 'src/fee.js');
    const wrong = `${read(dir, 'test/fee.test.js')}test('charges nothing for a day', () => {\n  expect(fee(1)).toBe(0);\n});\n`;
    commit(dir, { 'test/fee.test.js': wrong });
    writeFiles(dir, { 'src/fee.js': fee.replace('days * 3', '3 * days') });
    expect(await hook(dir, STOP)).toMatchObject({ exitCode: 0, stderr: '' });
    writeFiles(dir, { 'src/fee.js': fee.replace('3', '4') });
    expect(await hook(dir, STOP)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('charges three') });
  });

  test('does not block on what reading alone shows', async () => {
    const dir = agesProject('vitest');
    writeFiles(dir, { 'test/fee.test.js': `${read(dir, 'test/fee.test.js')}test('runs', () => { fee(1); });\n` });
    expect((await cli(dir, ['--since', 'HEAD', '--depth', 'quick'])).exitCode).toBe(1);
    expect((await hook(dir, STOP)).exitCode).toBe(0);
  });
});

test.each([
  ['nothing has changed', () => hook(agesProject('vitest'), STOP), 0],
  ['there is no repository', () => hook(makeProject({}), STOP), 0],
  ['the budget is too small', () => hook(withUntestedGuard('vitest'), STOP, '--budget', '0.1s'), 0],
  ['its input is no JSON', () => hook(withUntestedGuard('vitest'), '{ "cwd": '), 0],
  ['a flag is wrong', () => hook(makeProject({}), STOP, '--bugdet'), 1],
  ['a flag stands before its name', () => cli(makeProject({}), ['--workers', '1', 'hook']), 1],
])('the stop hook does not block when %s', async (_, run, exitCode) => {
  expect(await run()).toMatchObject({ exitCode, stdout: '' });
});
