import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/project/layout/tree.js';
import { listChanges, readBlobs } from '../../src/review/change/changed-files.js';
import { commit, edit, git, makeRepository } from '../support/repository.js';

const blobOf = (root, file) => git(root, 'rev-parse', `main:${file}`);

describe('listChanges', () => {
  it('tells added, renamed, deleted, no longer tracked and untracked files apart', async () => {
    const root = makeRepository({ 'cart.js': 'tea', 'fee.js': 'toll', 'tax.js': 'rate' });
    commit(root, { 'added.js': 'milk', 'cart.js': null, 'basket.js': 'tea', 'fee.js': null });
    git(root, 'rm', '--quiet', '--cached', 'tax.js');
    edit(root, { 'loose.js': '' });

    expect(await listChanges(root, 'main')).toEqual([
      { now: 'added.js', was: null, blob: null },
      { now: 'basket.js', was: 'cart.js', blob: blobOf(root, 'cart.js') },
      { now: null, was: 'fee.js', blob: blobOf(root, 'fee.js') },
      { now: 'tax.js', was: 'tax.js', blob: blobOf(root, 'tax.js') },
      { now: 'loose.js', was: null, blob: null },
    ]);
  });

  it('has no content for what was a link', async () => {
    const root = makeRepository({});
    fs.symlinkSync('package.json', path.join(root, 'manifest'));
    commit(root);
    edit(root, { manifest: null });

    expect(await listChanges(root, 'HEAD')).toEqual([{ now: null, was: 'manifest', blob: null }]);
  });

  it('passes on what git says when it fails', async () => {
    await expect(listChanges(makeRepository({}), 'gone')).rejects.toThrow(
      "Git could not read the change: fatal: bad revision 'gone'",
    );
  });
});

describe('readBlobs', () => {
  it('reads text up to the size limit, in any encoding, and nothing binary', async () => {
    const files = {
      full: ' '.repeat(MAX_FILE_BYTES),
      over: ' '.repeat(MAX_FILE_BYTES + 1),
      binary: Buffer.from([0xff, 0]),
      latin: Buffer.from('thé', 'latin1'),
      nul: 'tea\0',
    };
    const root = makeRepository(files);
    const names = new Map(Object.keys(files).map((file) => [blobOf(root, file), file]));

    const texts = await readBlobs(root, [...names.keys()]);

    expect([...texts].map(([blob, text]) => [names.get(blob), text.trim()])).toEqual([
      ['full', ''],
      ['latin', 'th\uFFFD'],
      ['nul', 'tea\0'],
    ]);
  });
});
