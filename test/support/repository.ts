import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { makeProject, writeFiles } from './project.js';

const IDENTITY = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];

export function git(dir, ...args) {
  return execaSync('git', [...IDENTITY, ...args], { cwd: dir }).stdout;
}

/** Writes files, and deletes those given as null. */
export function edit(dir, files) {
  for (const [file, text] of Object.entries(files)) {
    if (text === null) fs.rmSync(path.join(dir, file));
    else writeFiles(dir, { [file]: text });
  }
}

export function commit(dir, files = {}) {
  edit(dir, files);
  git(dir, 'add', '--all');
  git(dir, 'commit', '--quiet', '--allow-empty', '--no-verify', '--message', 'Change');
}

/** A project whose files are committed on `main`, with the branch `change` checked out. */
export function makeRepository(files, options) {
  const dir = makeProject({ '.gitignore': 'node_modules\n', ...files }, options);
  git(dir, 'init', '--quiet', '--initial-branch', 'main');
  commit(dir);
  git(dir, 'switch', '--quiet', '--create', 'change');
  return dir;
}
