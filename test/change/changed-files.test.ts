import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { listChanges } from '../../src/review/change/changed-files.js';
import { commit, edit, git, makeRepository } from '../support/repository.js';

const blobOf = (root, file) => ({ kind: 'file', id: git(root, 'rev-parse', `main:${file}`) });

describe('listChanges', () => {
  it('tells added, renamed, deleted, no longer tracked and untracked files apart', async () => {
    const root = makeRepository({ 'cart.js': 'tea', 'fee.js': 'toll', 'tax.js': 'rate' });
    commit(root, { 'added.js': 'milk', 'cart.js': null, 'basket.js': 'tea', 'fee.js': null });
    git(root, 'rm', '--quiet', '--cached', 'tax.js');
    edit(root, { 'loose.js': '' });

    expect(await listChanges(root, 'main')).toEqual([
      { now: 'added.js', was: null, before: null },
      { now: 'basket.js', was: 'cart.js', before: blobOf(root, 'cart.js') },
      { now: null, was: 'fee.js', before: blobOf(root, 'fee.js') },
      { now: 'tax.js', was: 'tax.js', before: blobOf(root, 'tax.js') },
      { now: 'loose.js', was: null, before: null },
    ]);
  });

  it('tells what was a link', async () => {
    const root = makeRepository({});
    fs.symlinkSync('package.json', path.join(root, 'manifest'));
    commit(root);
    edit(root, { manifest: null });

    expect(await listChanges(root, 'HEAD')).toEqual([
      { now: null, was: 'manifest', before: { kind: 'link', id: git(root, 'rev-parse', 'HEAD:manifest') } },
    ]);
  });

  it('passes on what git says when it fails', async () => {
    await expect(listChanges(makeRepository({}), 'gone')).rejects.toThrow(
      "Git could not read the change: fatal: bad revision 'gone'",
    );
  });
});
