import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import {
  parseBudget,
  parseShard,
  parseText,
  parseThreshold,
  SHARED_FLAGS,
  checkOutFolder,
} from '../../src/cli/flags.js';
import { UserError } from '../../src/model/user-error.js';
import { scratchFolder, writeFiles } from '../support/project.js';

function parsed(option, ...args) {
  return new Command()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .addOption(option)
    .parse(args, { from: 'user' })
    .opts();
}

describe('a budget', () => {
  test.each([
    ['90s', 90_000],
    ['10m', 600_000],
    ['10 min', 600_000],
    ['1h30m', 5_400_000],
    ['0.5h', 1_800_000],
    ['2 Hours 5 seconds', 7_205_000],
    ['0.001s', 1],
    ['500h', 1_800_000_000],
  ])('of %s is %i ms', (text, ms) => {
    expect(parseBudget(text)).toBe(ms);
  });

  test.each(['', '10', '0s', '0.0009s', '-5m', '500ms', 'soon', '500h1s'])('of "%s" is refused', (text) => {
    expect(() => parseBudget(text)).toThrow('Give a time with its unit, such as 90s, 10m or 1h30m.');
  });
});

describe('a threshold', () => {
  test.each([
    ['0', 0],
    ['72.5', 72.5],
    ['100', 100],
  ])('of %s is taken as a number', (text, score) => {
    expect(parseThreshold(text)).toBe(score);
  });

  test.each(['100.1', '-1', '70%', ''])('of "%s" is refused', (text) => {
    expect(() => parseThreshold(text)).toThrow('Give a score from 0 to 100.');
  });
});

describe('a shard', () => {
  test.each([
    ['1/1', 1, 1],
    ['2/3', 2, 3],
    ['1000/1000', 1000, 1000],
  ])('given as %s is number %i of %i', (text, index, total) => {
    expect(parseShard(text)).toEqual({ index, total });
  });

  test.each(['0/3', '4/3', '1/1001', '2', '1/2/3', 'first/2'])('given as %s is refused', (text) => {
    expect(() => parseShard(text)).toThrow(
      'Give a shard and the number of shards (at most 1000), counting from 1, such as 2/3.',
    );
  });
});

describe('a text', () => {
  test('may start with one dash, and keeps its spaces', () => {
    expect(parseText('-my reports ')).toBe('-my reports ');
  });

  test.each([
    ['', 'It is empty.'],
    ['  ', 'It is empty.'],
    ['--strict', 'That is a flag; the value is missing.'],
  ])('of "%s" is refused', (text, why) => {
    expect(() => parseText(text)).toThrow(why);
  });
});

describe('a shared flag', () => {
  test.each([
    ['format', [], { format: 'text' }],
    ['format', ['--format', 'sarif'], { format: 'sarif' }],
    ['out', ['--out', 'shard-1'], { out: 'shard-1' }],
    ['history', ['--history', 'runs.jsonl'], { history: 'runs.jsonl' }],
    ['config', ['--config', 'strict.json'], { config: 'strict.json' }],
    ['seed', ['--seed', '0'], { seed: 0 }],
    ['seed', ['--seed', '4294967295'], { seed: 2 ** 32 - 1 }],
    ['workers', ['--workers', '1'], { workers: 1 }],
    ['workers', ['--workers', '256'], { workers: 256 }],
    ['cache', [], { cache: true }],
    ['cache', ['--no-cache'], { cache: false }],
    ['depth', [], { depth: 'standard' }],
    ['depth', ['--depth', 'full'], { depth: 'full' }],
    ['project', [], {}],
    ['project', ['--project', 'web', '--project', 'api'], { project: ['web', 'api'] }],
  ])('for the %s reads %j', (name, args, options) => {
    expect(parsed(SHARED_FLAGS[name]('what it means'), ...args)).toEqual(options);
  });

  test.each([
    ['seed', '4294967296', 'Give a whole number from 0 to 4294967295.'],
    ['seed', '1.5', 'Give a whole number from 0 to 4294967295.'],
    ['workers', '0', 'Give a whole number from 1 to 256.'],
    ['workers', '257', 'Give a whole number from 1 to 256.'],
    ['depth', 'deep', 'Allowed choices are quick, standard, full.'],
    ['format', 'xml', 'Allowed choices are text, json, markdown, sarif, github, gitlab, agent.'],
    ['out', '', 'It is empty.'],
    ['project', '--static', 'That is a flag; the value is missing.'],
  ])('for the %s refuses "%s"', (name, value, why) => {
    expect(() => parsed(SHARED_FLAGS[name]('what it means'), `--${name}`, value)).toThrow(why);
  });
});

/** The project is `shop`, inside a folder that also holds these files. */
function shopBeside(files = {}) {
  const top = scratchFolder();
  writeFiles(top, { 'shop/package.json': '{}', ...files });
  return { root: path.join(top, 'shop'), at: (folder) => path.join(top, folder) };
}

test('the usual folder is in the project, and checking it creates nothing', () => {
  const { root, at } = shopBeside();
  expect(checkOutFolder(root, undefined)).toBe(at('shop/reports/test-architect'));
  expect(fs.readdirSync(root)).toEqual(['package.json']);
});

test('a folder behind a link is given by its real path', () => {
  const { root, at } = shopBeside({ 'archive/notes.txt': '' });
  fs.symlinkSync(at('archive'), at('latest'), 'junction');
  expect(checkOutFolder(root, at('latest/monday'))).toBe(at('archive/monday'));
});

test.each([
  ['earlier reports', 'shop/out', { 'shop/out/index.html': '', 'shop/out/report.json': '' }],
  ['files that are no code', 'shop/out', { 'shop/out/notes.txt': '' }],
  ['code of another project', 'shop-tools', { 'shop-tools/deploy.js': '' }],
  ['nothing yet, below one with code', 'shop/src/out', { 'shop/src/cart.js': '' }],
])('a folder that holds %s is accepted', (_, folder, files) => {
  const { root, at } = shopBeside(files);
  expect(checkOutFolder(root, at(folder))).toBe(at(folder));
});

test.each([
  ['the project', 'shop', { 'shop/report.json': '' }],
  ['cart.js', 'shop/src', { 'shop/src/cart.js': '' }],
  ['index.html', 'site', { 'site/index.html': '' }],
])('a folder that holds %s is refused', (what, folder, files) => {
  const { root, at } = shopBeside(files);
  const refusal = new UserError(
    `${at(folder)} holds ${what}, so it cannot be the report folder.`,
    'Give --out a folder of its own.',
  );
  expect(() => checkOutFolder(root, at(folder))).toThrow(refusal);
});

test('a place that cannot be written is refused', () => {
  const { root, at } = shopBeside();
  const out = at('shop/package.json/reports');
  expect(() => checkOutFolder(root, out)).toThrow(`Cannot write reports to ${out} (ENOTDIR).`);
});
