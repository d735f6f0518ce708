import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeCopy } from '../../src/project/copy/disposable-copy.js';
import { withBaseFiles } from '../../src/review/change/checkout.js';
import { readDiff } from '../../src/review/change/diff.js';
import { commit, edit, git, makeRepository } from '../support/repository.js';

/** Each file as a copy of the base has it. */
async function atBase(root, files, encoding = 'utf8') {
  const diff = await readDiff({ root, ref: 'main' });
  return withBaseFiles(diff, async (checkout) => {
    const copy = await makeCopy(root, { changes: diff.baseOverlay, checkout });
    const places = files.map((file) => path.join(copy.dir, file));
    const texts = places.map((place) => (fs.existsSync(place) ? fs.readFileSync(place, encoding) : null));
    copy.remove();
    return texts;
  });
}

function onMain(root, prepare) {
  git(root, 'switch', '--quiet', 'main');
  prepare();
  commit(root);
  git(root, 'switch', '--quiet', '--force-create', 'change');
  return root;
}

function withFilter(smudge) {
  const root = makeRepository({ '.gitattributes': '*.dat filter=till\n', 'ages.dat': 'stored' });
  for (const [key, value] of Object.entries({ smudge, clean: 'cat', required: 'true' }))
    git(root, 'config', `filter.till.${key}`, value);
  edit(root, { 'ages.dat': 'edited' });
  return root;
}

function withSubmodule() {
  const root = makeRepository({});
  const inner = makeRepository({ 'ages.csv': '18' });
  onMain(root, () => git(root, '-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', inner, 'data'));
  git(root, 'config', 'diff.ignoreSubmodules', 'all');
  git(root, 'config', 'submodule.data.ignore', 'all');
  commit(path.join(root, 'data'), { 'ages.csv': '30', 'new.csv': '' });
  return root;
}

describe('the copy of the base', () => {
  it("has the line ends of the base's own attributes", async () => {
    const root = makeRepository({ '.gitattributes': '*.csv text eol=crlf\n', 'a.csv': '1\r\n', 'b.csv': '2\r\n' });
    commit(root, { '.gitattributes': null, 'a.csv': '3\n', 'b.csv': '2\n' });

    expect(await atBase(root, ['a.csv', 'b.csv'])).toEqual(['1\r\n', '2\r\n']);
  });

  it('has its binary files and links, and none of the new files', async () => {
    const root = makeRepository({ 'logo.png': Buffer.from([0xff, 0]), one: '1', two: '2' });
    const link = path.join(root, 'link');
    onMain(root, () => fs.symlinkSync('one', link));
    edit(root, { 'logo.png': Buffer.from([0xfe, 0]), link: null, 'new.png': Buffer.from([0]) });
    fs.symlinkSync('two', link);

    expect(await atBase(root, ['logo.png', 'link', 'new.png'], 'hex')).toEqual(['ff00', '31', null]);
  });

  it('has what a filter makes of a file', async () => {
    expect(await atBase(withFilter('tr a-z A-Z'), ['ages.dat'])).toEqual(['STORED']);
  });

  it('cannot be made when a filter fails', async () => {
    await expect(atBase(withFilter('false'), [])).rejects.toThrow('Git could not check out the merge base');
  });

  it('has the commit of a submodule that git is told to ignore', async () => {
    const root = withSubmodule();

    expect((await readDiff({ root, ref: 'main' })).outside).toEqual(['data']);
    expect(await atBase(root, ['data/ages.csv', 'data/new.csv'])).toEqual(['18', null]);
  });
});

describe('a project in a workspace', () => {
  const manifest = (name, dependencies) => ({ [`${name}/package.json`]: JSON.stringify({ name, dependencies }) });

  it('depends on the packages of its packages, and on what they reach by a path', async () => {
    const top = makeRepository({
      ...manifest('app', { money: 'workspace:*' }),
      ...manifest('money', { round: '*' }),
      ...manifest('round'),
      ...manifest('other'),
      'round/index.js': "export * from '../shared/digits.js';",
    });
    edit(top, { 'round/half.js': '', 'shared/digits.js': '', 'other/index.js': '' });

    expect((await readDiff({ root: path.join(top, 'app'), ref: 'main' })).outside).toEqual([
      'round/half.js',
      'shared/digits.js',
    ]);
  });

  it('does not depend on the version of a package', async () => {
    const top = makeRepository({ ...manifest('app', { money: '*' }), ...manifest('money') });
    edit(top, { 'money/package.json': '{ "name": "money", "version": "2.0.0" }' });

    expect((await readDiff({ root: path.join(top, 'app'), ref: 'main' })).outside).toEqual([]);
  });
});
