import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, read, scratchFolder, writeFiles } from '../support/project.js';
import { agesProject } from './project.js';

const QUICK = ['--depth', 'quick', '--workers', '1'];
const reportOf = (dir) => JSON.parse(read(dir, 'reports/test-architect/report.json'));
const mutatedFiles = (dir) => [...new Set(reportOf(dir).mutations.map(({ file_path }) => file_path))];

describe('files as arguments', () => {
  test('a source is reviewed alone and off the record, and `survivors` and `explain` answer from that review', async () => {
    const dir = agesProject('vitest');
    await cli(path.join(dir, 'src'), ['ages.js', ...QUICK]);
    const { scope, suite, mutations } = reportOf(dir);
    expect(mutatedFiles(dir)).toEqual(['src/ages.js']);
    expect(scope).toMatchObject({ files: ['src/ages.js'], test_files: ['test/ages.test.js'] });
    expect(suite.test_files).toBe(1);
    expect(fs.existsSync(path.join(dir, 'reports/test-architect/history.jsonl'))).toBe(false);

    const { id } = mutations.find(({ status }) => status === 'survived');
    writeFiles(dir, { 'src/ages.js': '// edited since\n' });
    const listed = await cli(dir, ['survivors']);
    expect(listed.stdout).toContain('src/ages.js:5\n  - return age > 64;   + return age >= 64;');
    expect(listed.stdout).toContain('1 uncaught mutant in the last review');
    expect((await cli(dir, ['survivors', 'src/fee.js'])).stdout).toContain('tried no mutant in src/fee.js');
    expect((await cli(dir, ['survivors', 'test/ages.test.js'])).stderr).toContain('is a test file');

    const explained = (await cli(dir, ['explain', id])).stdout;
    expect(explained).toContain('no test has `age` equal to 64');
    const [issue] = /uncaught-boundary-shift:\w+/.exec(explained);
    expect((await cli(dir, ['explain', issue])).stdout).toBe(explained);
    expect(await cli(dir, ['explain', '0123456789ab'])).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining('That review was of src/ages.js.'),
    });
  });

  test('a test file puts what it reaches under review', async () => {
    const dir = agesProject('vitest');
    await cli(dir, ['test/fee.test.js', ...QUICK]);
    expect(mutatedFiles(dir)).toEqual(['src/fee.js']);
  });

  test.each([
    [['src/age.js'], 'does not exist'],
    [['src/ages.js', 'package.json', '--static'], 'neither a source under review nor a test file'],
    [['src/ages.js', 'test'], 'is a folder'],
    [['src/ages.js', '--shard', '1/2'], 'cannot be reviewed in shards'],
    [['survivors'], 'Review the project first'],
  ])('%j is refused: %s', async (args, why) => {
    const { exitCode, stderr } = await cli(agesProject('vitest'), args);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(why)]);
  });

  test('a link that leads out of the project is refused', async () => {
    const [dir, outside] = [agesProject('vitest'), scratchFolder()];
    writeFiles(outside, { 'a.js': '' });
    fs.symlinkSync(path.join(outside, 'a.js'), path.join(dir, 'src/a.js'));
    expect((await cli(dir, ['src/a.js'])).stderr).toContain('lies outside the project');
  });
});

test('`survivors` says so when the suite did not run', async () => {
  const dir = agesProject('vitest', { 'test/fee.test.js': "import './gone.js';" });
  await cli(dir, ['src/fee.js', 'test/fee.test.js', ...QUICK]);
  expect((await cli(dir, ['survivors'])).stdout).toMatch(/tried no mutant\. IMPROVE/);
});

test('`init --agent` gives the hook for settings that name us for another reason', async () => {
  const dir = agesProject('vitest', {
    '.claude/settings.json': '{ "permissions": { "allow": ["Bash(test-architect:*)"] } }',
  });
  expect((await cli(dir, ['init', '--agent', '--ci', 'none'])).stdout).toContain('Merge this into it: {"hooks"');
});

test('`init --agent` writes what is missing, and says what to add to what is there', async () => {
  const dir = agesProject('vitest', { '.mcp.json': '{ "mcpServers": {} }' });
  const { stdout } = await cli(dir, ['init', '--agent', '--ci', 'none']);
  expect(read(dir, '.mcp.json')).toBe('{ "mcpServers": {} }');
  expect(stdout).toContain('"test-architect":{"command":"node_modules/.bin/test-architect","args":["mcp","."]}');
  expect(JSON.parse(read(dir, '.claude/settings.json')).hooks.Stop[0].hooks[0].command).toMatch(
    /test-architect hook \.$/,
  );
  expect(read(dir, '.claude/skills/test-architect/SKILL.md')).toContain('--since HEAD --format agent');
});
