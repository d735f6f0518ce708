import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { makeProject, read, REPO, scratchFolder } from '../support/project.js';
import { run } from './in-process.js';

test('prints the version of the package', async () => {
  const { stdout } = await run(scratchFolder(), ['--version']);
  expect(stdout).toBe(`${JSON.parse(read(REPO, 'package.json')).version}\n`);
});

test.each([
  [[], 'test-architect --since origin/main'],
  [['merge'], 'test-architect merge shard-1 shard-2 shard-3'],
  [['baseline'], 'It reviews at full depth and writes test-architect.baseline.json.'],
  [['suggest'], 'Check each expected value before you keep them.'],
  [['explain'], 'test-architect explain EPI-FAL/H'],
  [['init'], 'test-architect init packages/api --ci gitlab --nightly'],
  [['tdd'], 'test-architect tdd audit --since origin/main'],
  [['tdd', 'refactor'], '--summary <text>'],
])('the help of %j says "%s"', async (command, text) => {
  const { stdout } = await run(scratchFolder(), [...command, '--help']);
  expect(stdout).toContain(text);
});

test('has every command and review flag in the manual', () => {
  const manual = read(REPO, 'docs/cli.md');
  const { commands, options } = createProgram();
  const names = [
    ...commands.map((command) => `test-architect ${command.name()}`),
    ...options.map(({ flags }) => flags),
  ];
  expect(names.filter((name) => !manual.includes(`\`${name}`))).toEqual(['-V, --version']);
});

test.each([
  [['--dept', 'full'], "unknown option '--dept'\n(Did you mean --depth?)"],
  [['--threshold', '101'], "option '--threshold <n>' argument '101' is invalid. Give a score from 0 to 100."],
  [['--since', ''], "option '--since <ref>' argument '' is invalid. It is empty."],
  [['--static', '--shard', '1/2'], "option '--static' cannot be used with option '--shard <i/n>'"],
  [['--mutant', 'b7f3', '--shard', '1/2'], "option '--mutant <id>' cannot be used with option '--shard <i/n>'"],
  [['tdd', 'red', '--summary', 'Tidied'], "unknown option '--summary'"],
  [['tdd', 'start', '--impl', 'fee.js', '--test', 'fee.test.js'], "required option '--behavior <text>' not specified"],
  [
    ['tdd', 'audit', '--evidence', 'tdd.md', '--slug', 'fees'],
    "option '--evidence <file>' cannot be used with option '--slug <slug>'",
  ],
])('refuses %j and points to the help', async (args, why) => {
  const { stdout, stderr } = await run(scratchFolder(), args);
  expect({ stdout, stderr }).toEqual({ stdout: '', stderr: `error: ${why}\nAdd --help to see the flags.\n` });
});

test('refuses a flag before the name of a command, which would not get it', async () => {
  const { error } = await run(scratchFolder(), ['--format', 'json', 'merge', 'shards']);
  expect(error).toBe('--format stands before "merge".\nPut the command first: test-architect merge --format …');
});

test('names the nearest command for a word that is no folder', async () => {
  const dir = scratchFolder();
  const { error } = await run(dir, ['basline']);
  expect(error).toBe(
    `${path.join(dir, 'basline')} does not exist, and "basline" is not a command.\nPass the folder of your project. The nearest command is "baseline".`,
  );
});

test.each([
  [['no/such/folder'], 'folder does not exist.\n'],
  [['baseline', 'src/cart.js'], 'cart.js is a file, not a folder.\n'],
  [['src'], 'src is not a project: it has no package.json and no Vitest config.\n'],
  [['--out', 'src'], 'src holds cart.js, so it cannot be the report folder.\n'],
  [['--history', 'package.json'], 'package.json is not a history of reviews'],
  [['merge', 'src'], 'src holds no shard.json.\n'],
  [['merge', 'src', '--history', 'package.json'], 'package.json is not a history of reviews'],
  [['baseline', 'src'], 'src is not a project'],
  [['suggest', '--out', 'src'], 'src holds cart.js, so it cannot be the report folder.\n'],
])('refuses %j before it does any work', async (args, why) => {
  const dir = makeProject({ 'src/cart.js': '' }, { packages: [] });
  expect(await run(dir, args)).toEqual({ stdout: '', stderr: '', error: expect.stringContaining(why) });
  expect(fs.readdirSync(dir)).toEqual(['package.json', 'src']);
});

test('refuses a folder above the project for suggested tests', async () => {
  const top = makeProject({ 'shop/package.json': '{}' }, { packages: [] });
  const { error } = await run(top, ['suggest', 'shop', '--out', '.']);
  expect(error).toBe(`${top} holds the project, so it cannot hold suggested tests.\nGive --out a folder of its own.`);
});
