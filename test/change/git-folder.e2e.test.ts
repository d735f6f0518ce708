import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listChanges } from '../../src/review/change/changed-files.js';
import { AGES, AGES_TEST } from '../engine/review-of.js';
import { cli, linkPackages, scratchFolder } from '../support/project.js';
import { commit, edit, git, makeRepository } from '../support/repository.js';

const FILES = { 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST, 'README.md': '# Ages\n' };
const LONG_AGO = new Date('2020-01-01');

/** Git freshens the time stamp of a shared index whenever it reads one. */
function stateOf(repository) {
  const top = path.join(repository, '.git');
  const files = fs.readdirSync(top, { recursive: true }).filter((name) => fs.statSync(path.join(top, name)).isFile());
  const stamp = (name) => (name.includes('sharedindex') ? null : fs.statSync(path.join(top, name)).mtimeMs);
  return Object.fromEntries(
    files.map((name) => [name, [stamp(name), fs.readFileSync(path.join(top, name), 'base64')]]),
  );
}

function touch(dir) {
  for (const file of Object.keys(FILES)) fs.utimesSync(path.join(dir, file), LONG_AGO, LONG_AGO);
}

/** Each sets a repository up, and returns the folder to review. */
const LAYOUTS = {
  'a plain repository': (top) => top,
  'a repository with a split index and hooks': (top) => {
    git(top, 'config', 'core.splitIndex', 'true');
    git(top, 'config', 'splitIndex.maxPercentChange', '0');
    git(top, 'update-index', '--split-index');
    const hook = path.join(top, '.git/hooks/post-index-change');
    edit(top, { '.git/hooks/post-index-change': '#!/bin/sh\necho ran >> .git/hook.log\nexit 1\n' });
    fs.chmodSync(hook, 0o755);
    git(top, 'config', 'core.fsmonitor', hook);
    return top;
  },
  'a worktree': (top) => {
    const dir = path.join(scratchFolder(), 'second');
    git(top, 'worktree', 'add', '--quiet', dir);
    linkPackages(dir);
    return dir;
  },
  'a repository with a submodule': (top) => {
    git(top, '-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', makeRepository(FILES), 'vendor');
    commit(top);
    touch(path.join(top, 'vendor'));
    return top;
  },
};

test.each(Object.keys(LAYOUTS))('in %s, touched files are no change, and .git stays as it is', async (layout) => {
  const top = makeRepository(FILES);
  const dir = LAYOUTS[layout](top);
  touch(dir);
  edit(dir, { 'README.md': '# All ages\n' });
  const before = stateOf(top);

  const { stdout } = await cli(dir, ['--since', 'HEAD', '--format', 'json']);
  expect(JSON.parse(stdout).scope.mode).toBe('nothing');
  expect(stateOf(top)).toEqual(before);
});

test('a review of a real change and a TDD audit leave .git as it is', async () => {
  const dir = makeRepository(FILES);
  touch(dir);
  edit(dir, { 'src/ages.js': AGES.replace('64', '66') });
  const before = stateOf(dir);

  const runs = [
    await cli(dir, ['--since', 'main', '--depth', 'quick', '--workers', '1']),
    await cli(dir, ['tdd', 'audit', '--since', 'main']),
  ];
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 1]);
  expect(stateOf(dir)).toEqual(before);
});

test('an edit of the same size, in the moment when the index was written, is still a change', async () => {
  const dir = makeRepository(FILES);
  git(dir, 'config', 'core.trustctime', 'false');
  touch(dir);
  git(dir, 'update-index', '--refresh');
  edit(dir, { 'src/ages.js': AGES.replace('64', '66') });
  touch(dir);
  fs.utimesSync(path.join(dir, '.git/index'), LONG_AGO, LONG_AGO);

  expect(await listChanges(dir, 'main')).toMatchObject([{ now: 'src/ages.js' }]);
});
