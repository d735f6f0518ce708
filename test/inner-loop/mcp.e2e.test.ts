import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, read, writeFiles } from '../support/project.js';
import { git } from '../support/repository.js';
import { agesProject, RUNNERS, SENIOR_TEST } from './project.js';

async function connect(dir) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [CLI, 'mcp', '--workers', '1'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: dir, env: process.env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  const call = async (name, asked) => {
    const { content, isError } = await client.callTool({ name, arguments: asked });
    return `${isError ? 'ERROR ' : ''}${content[0].text}`;
  };
  const finish = async (name, asked) => {
    const text = await call(name, asked);
    return text.startsWith('PARTIAL') ? finish(name, asked) : text;
  };
  return { client, call, finish };
}

describe('the MCP server', { tags: ['slow'] }, () => {
  test.each(RUNNERS)('leads from a review on %s to a closed gap, and writes nothing', async (runner) => {
    const dir = agesProject(runner, { 'test-architect.config.mjs': "console.log('loaded');\nexport default {};" });
    const { call, finish } = await connect(dir);
    const scope = { files: ['src/ages.js'], depth: 'quick' };
    expect(await call('review', { ...scope, budget_seconds: 0 })).toMatch(/^PARTIAL/);
    const [, mutant] = /--mutant (\w+)/.exec(await finish('review', scope));

    expect(await call('list_gaps', {})).toContain(`${mutant}  An input is missing`);
    expect(await call('explain', { id: mutant })).toContain('no test has `age` equal to 64');
    expect(await finish('suggest_tests', { mutant })).toContain('isSenior(64)');
    expect(git(dir, 'status', '--porcelain', '--ignored')).toBe('!! node_modules/');

    writeFiles(dir, { 'test/ages.test.js': read(dir, 'test/ages.test.js') + SENIOR_TEST });
    expect(await finish('recheck_mutant', { mutant })).toMatch(/^APPROVED.* is caught by "takes sixty-four/);
  });
});

test('the MCP server lists its tools, and refuses what lies outside the project', async () => {
  const { client, call } = await connect(agesProject('vitest'));
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['review', 'list_gaps', 'recheck_mutant', 'suggest_tests', 'explain']);
  expect(await call('review', { files: ['../a.js'] })).toMatch(/^ERROR .*lies outside the project/);
  expect(await call('review', { dir: '/' })).toMatch(/^ERROR/);
  expect(await call('review', { since: 'HEAD' })).toMatch(/^APPROVED, nothing to review/);
  expect(await call('explain', { id: 'AF-005' })).toContain('Shared state');
});
