import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/project/layout/tree.js';
import { readDiff } from '../../src/review/change/diff.js';
import { commit, edit, git, makeRepository } from '../support/repository.js';

const CART = 'export const total = 1;\nexport const tax = 2;\nexport const fee = 3;\n';
const sinceMain = (root, options) => readDiff({ root, ref: 'main', ...options });

describe('readDiff', () => {
  it('joins committed, staged, unstaged and untracked changes', async () => {
    const root = makeRepository({ 'a.js': 'a', 'b.js': 'b', 'c.js': 'c' });
    commit(root, { 'a.js': 'committed' });
    edit(root, { 'b.js': 'staged', 'c.js': null, 'crème [1] "x".js': 'untracked' });
    git(root, 'add', 'b.js');

    const { baseOverlay } = await sinceMain(root);

    expect(Object.fromEntries(baseOverlay)).toEqual({
      'a.js': 'a',
      'b.js': 'b',
      'c.js': 'c',
      'crème [1] "x".js': null,
    });
  });

  it('leaves out what the other branch gained since they parted', async () => {
    const root = makeRepository({ 'a.js': 'a' });
    const base = git(root, 'rev-parse', 'HEAD');
    git(root, 'switch', '--quiet', 'main');
    commit(root, { 'a.js': 'later' });
    git(root, 'switch', '--quiet', 'change');

    expect(await sinceMain(root)).toMatchObject({ base, files: [], docsOnly: true });
  });

  it.each([
    ['committed', commit],
    ['untracked', edit],
  ])('sees a move whose new name is %s', async (_, apply) => {
    const root = makeRepository({ 'src/cart.js': CART });
    apply(root, { 'src/cart.js': null, 'src/basket.js': `${CART}// moved\n` });

    expect((await sinceMain(root)).files).toEqual([{ was: 'src/cart.js', now: 'src/basket.js' }]);
  });

  it.each([
    ['half their lines', 'tea();\nmilk();\n', 'tea();\nsugar();\n', [{ was: 'cart.js', now: 'basket.js' }]],
    [
      'a third of their lines',
      'tea();\nmilk();\n',
      'tea();\nsugar();\nlemon();\n',
      [
        { was: null, now: 'basket.js' },
        { was: 'cart.js', now: null },
      ],
    ],
    ['a line, at the size limit', CART, CART.padEnd(MAX_FILE_BYTES), [{ was: 'cart.js', now: 'basket.js' }]],
  ])('tells whether a deleted and an untracked file that share %s are a move', async (_, before, after, files) => {
    const root = makeRepository({ 'cart.js': before });
    edit(root, { 'cart.js': null, 'basket.js': after });

    expect((await sinceMain(root)).files).toEqual(files);
  });

  it('takes a move to come from the most similar file, and from the first of two as similar', async () => {
    const root = makeRepository({ 'apron.js': CART.replace('fee', 'toll'), 'cart.js': CART, 'trolley.js': CART });
    edit(root, { 'apron.js': null, 'cart.js': null, 'trolley.js': null, 'basket.js': CART });

    expect((await sinceMain(root)).files).toEqual([
      { was: 'apron.js', now: null },
      { was: 'cart.js', now: 'basket.js' },
      { was: 'trolley.js', now: null },
    ]);
  });

  it('sees no move from a deleted file of code that was binary', async () => {
    const root = makeRepository({ 'cart.js': Buffer.from([0x89, 0, 0xff]) });
    edit(root, { 'cart.js': null, 'basket.js': CART });

    expect((await sinceMain(root)).files).toEqual([
      { was: null, now: 'basket.js' },
      { was: 'cart.js', now: null },
    ]);
  });

  it('gives the base the line ends of a Windows checkout', async () => {
    const root = makeRepository({ 'cart.js': 'tea();\n', 'tax.js': 'rate();\r\n' });
    git(root, 'config', 'core.autocrlf', 'true');
    edit(root, { 'cart.js': 'milk();\r\n', 'tax.js': 'levy();\r\n' });

    expect(Object.fromEntries((await sinceMain(root)).baseOverlay)).toEqual({
      'cart.js': 'tea();\r\n',
      'tax.js': 'rate();\r\n',
    });
  });

  it('takes paths from a project in a subfolder, and notes what it depends on beyond it', async () => {
    const top = makeRepository({
      'web app/package.json': '{ "dependencies": { "money": "*" } }',
      'web app/a.js': 'a',
      'money/package.json': '{ "name": "money" }',
      'other/package.json': '{ "name": "other" }',
    });
    edit(top, {
      'web app/a.js': 'b',
      'money/index.js': '',
      'money/README.md': '',
      'other/index.js': '',
      'pnpm-lock.yaml': '',
    });

    expect(await sinceMain(path.join(top, 'web app'))).toMatchObject({
      files: [{ was: 'a.js', now: 'a.js' }],
      outside: ['money/index.js', 'pnpm-lock.yaml'],
    });
  });

  it('leaves out the reports of this and earlier reviews', async () => {
    const root = makeRepository({});
    edit(root, {
      'out/a.json': '',
      'reports/test-architect/a.json': '',
      'old/report.json': '',
      'old/report.sarif': '',
      'old/mutation.json': '',
    });

    expect((await sinceMain(root, { omit: [path.join(root, 'out')] })).files).toEqual([]);
  });

  it('reads text up to the size limit, in any encoding', async () => {
    const files = {
      full: ' '.repeat(MAX_FILE_BYTES),
      over: ' '.repeat(MAX_FILE_BYTES + 1),
      latin: Buffer.from('thé', 'latin1'),
      nul: 'tea\0',
    };
    const root = makeRepository(files);
    edit(root, { full: null, over: null, latin: null, nul: null });

    const texts = [...(await sinceMain(root)).baseOverlay].map(([file, text]) => [file, text.trim()]);

    expect(Object.fromEntries(texts)).toEqual({ full: '', latin: 'th\uFFFD', nul: 'tea\0' });
  });

  it('keeps a changed binary file out of the overlay', async () => {
    const root = makeRepository({ 'test/logo.png': Buffer.from([0x89, 0, 0xff]) });
    edit(root, { 'test/logo.png': Buffer.from([0x89, 0, 0xfe]) });

    expect(await sinceMain(root)).toMatchObject({ docsOnly: false, baseOverlay: new Map() });
  });
});

describe('a change to docs alone', () => {
  const repository = () => makeRepository({ 'test/usage.test.js': "readFileSync('docs/usage.md');\n" });

  it('may touch prose, pictures and paperwork', async () => {
    const root = repository();
    edit(root, {
      'README.md': '',
      LICENSE: '',
      'docs/testing.md': '',
      'docs/flow.png': '',
      'src/README.md': '',
      '.changeset/tea.md': '',
    });

    expect((await sinceMain(root)).files).toEqual([]);
  });

  it.each([
    'package-lock.json',
    'vitest.config.ts',
    'test/fixtures/README.md',
    'test/page.md',
    'src/__snapshots__/a.test.ts.snap',
    'src/prompts/greeting.md',
    'docs/theme.js',
    'docs/usage.md',
    'words.txt',
    'history.json',
  ])('does not touch %s', async (file) => {
    const root = repository();
    edit(root, { [file]: 'changed' });

    expect((await sinceMain(root)).docsOnly).toBe(false);
  });
});
