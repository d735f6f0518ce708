import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { makeCopy } from '../../src/project/copy/disposable-copy.js';
import { scratchFolder, writeFiles } from '../support/project.js';
import { commit, git } from '../support/repository.js';

const QUESTIONS = [
  'rev-parse HEAD --abbrev-ref HEAD --is-shallow-repository --show-object-format',
  'log --format=%H%d',
  'describe --tags --always',
  'diff-index --name-only HEAD',
  'status --porcelain --branch --ignored',
  'remote --verbose',
  'config shop.city',
  'ls-files --stage',
  'stash list',
];
const knowsReftable = execaSync('git', ['init', '-h'], { reject: false, all: true }).all.includes('ref-format');

function start(...options) {
  const dir = scratchFolder();
  git(dir, 'init', '--quiet', ...options);
  if (process.platform !== 'win32') fs.symlinkSync('src/fare.js', path.join(dir, 'fare.js'));
  commit(dir, { '.gitignore': 'dist/\n', 'src/fare.js': '4', 'docs/fares.md': 'Four' });
  git(dir, 'tag', 'v1');
  commit(dir, { 'src/fare.js': '5' });
  git(dir, 'remote', 'add', 'upstream', 'https://example.invalid/city/tram.git');
  return dir;
}

function after(dir, ...commands) {
  for (const command of commands) git(dir, ...command.split(' '));
  return dir;
}

function made(from, ...command) {
  const dir = path.join(scratchFolder(), 'tram');
  git(from, ...command, dir);
  return dir;
}

function withSubmodule(dir) {
  git(dir, '-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', start(), 'vendor/maps');
  commit(dir);
  return dir;
}

async function copyOf(root) {
  const copy = await makeCopy(root, {});
  onTestFinished(copy.remove);
  return copy;
}

const contentOf = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile())
    .map((file) => `${file} ${fs.readFileSync(path.join(folder, file), 'base64')}`);

describe('git in a copy', () => {
  it.for([
    ['packed refs and a split index', () => after(start(), 'pack-refs --all', 'update-index --split-index')],
    ['a sparse index', () => after(start(), 'sparse-checkout set --cone --sparse-index src')],
    ['SHA-256', () => start('--object-format=sha256')],
    ...(knowsReftable
      ? [['a worktree with reftable', () => made(start('--ref-format=reftable'), 'worktree', 'add')]]
      : []),
    ['a shallow clone', () => made(start(), 'clone', '--quiet', '--depth=1', '--no-local', '.')],
    ['a worktree with a submodule', () => withSubmodule(made(start(), 'worktree', 'add', '--quiet'))],
    ['a worktree of a bare clone', () => made(made(start(), 'clone', '--bare', '.'), 'worktree', 'add')],
    ['a repository with a submodule', () => withSubmodule(start())],
    ['a submodule', () => path.join(withSubmodule(start()), 'vendor/maps')],
    ['a repository that names its working tree', (dir = start()) => after(dir, `config core.worktree ${dir}`)],
  ])('answers as in %s, and changes nothing there', async ([, make]) => {
    const root = after(make(), 'config shop.city Graz');
    writeFiles(root, { 'dist/fare.js': '5'.repeat(5000), 'new.js': '' });
    const inner = ['.', 'vendor/maps'].filter((folder) => fs.existsSync(path.join(root, folder)));
    const answers = (dir) => [
      ...QUESTIONS.map((question) => git(dir, ...question.split(' '))),
      ...inner.map((folder) => git(path.join(dir, folder), 'log', '--format=%H')),
    ];
    const expected = answers(root);
    const real = () => [root, path.resolve(root, git(root, 'rev-parse', '--git-common-dir'))].map(contentOf);
    const before = real();
    const copy = await copyOf(root);
    copy.adopt();
    copy.forget();

    expect(answers(copy.dir)).toEqual(expected);
    for (const folder of inner)
      after(
        path.join(copy.dir, folder),
        'switch --quiet --create other',
        'rm -rq src',
        'commit -qm Gone',
        'gc --quiet',
      );
    expect(real()).toEqual(before);
    copy.restore();
    expect(git(copy.dir, 'log', '--format=%H%d')).toBe(expected[1]);
  });

  it('fetches from a remote folder, and pushes neither there nor to a server', async () => {
    const remote = made(start(), 'clone', '--bare', '.');
    const root = made(remote, 'clone', '--quiet', '.');
    const requests = [];
    const server = http.createServer((request, response) => void (requests.push(request.url), response.end()));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    git(root, 'remote', 'add', 'server', `http://127.0.0.1:${server.address().port}/tram.git`);
    const { dir } = await copyOf(root);

    const env = { no_proxy: '', NO_PROXY: '' };
    const push = (to) =>
      execa('git', ['push', '--no-verify', to, 'HEAD:refs/heads/other'], { cwd: dir, env, reject: false });
    await Promise.all(['origin', 'server'].map(push));

    expect({ requests, branches: git(remote, 'branch', '--list', 'other') }).toEqual({ requests: [], branches: '' });
    expect(git(dir, 'ls-remote', 'origin')).toBe(git(root, 'ls-remote', 'origin'));
  });

  it('knows the repository of a project that is copied alone', async () => {
    const top = start();
    writeFiles(top, { '.stryker-tmp/sandbox/package.json': '{}' });
    const { dir } = await copyOf(path.join(top, '.stryker-tmp/sandbox'));
    expect(git(dir, 'rev-parse', 'HEAD')).toBe(git(top, 'rev-parse', 'HEAD'));
  });
});
