import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { makeCopy } from '../../src/project/copy/disposable-copy.js';
import { repositoryTop } from '../../src/project/copy/repository-top.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';
import { git, makeRepository } from '../support/repository.js';

const FARE = 'export const fare = 4;';
/** Enough for the copying to pause for other work. */
const MANY_FILES = Object.fromEntries(Array.from({ length: 1000 }, (_, stop) => [`stops/${stop}.txt`, '']));
const names = (dir, files) => files.map((file) => path.relative(dir, file).replaceAll(path.sep, '/')).sort();

function folderWith(files) {
  const dir = scratchFolder();
  writeFiles(dir, files);
  return dir;
}

async function copyOf(root, options = {}) {
  const copy = await makeCopy(root, options);
  onTestFinished(copy.remove);
  return copy;
}

afterEach(() => vi.unstubAllEnvs());

describe('making a copy', () => {
  it('leaves out the omitted folders and what tools keep', async () => {
    const root = folderWith({ 'src/fare.js': FARE, 'reports/old.json': '{}', '.turbo/log': 'built' });
    const { dir } = await copyOf(root, { omit: [path.join(root, 'reports')] });
    expect(fs.readdirSync(dir)).toEqual(['src']);
  });

  it('applies changes, deletions included, to the copy alone', async () => {
    const root = folderWith({ 'fare.js': FARE, 'zone.js': 'inner' });
    const { dir } = await copyOf(root, {
      changes: new Map([
        ['fare.js', 'free'],
        ['zone.js', null],
        ['new/stop.js', 'stop'],
      ]),
    });
    expect([fs.readdirSync(dir), read(dir, 'fare.js'), read(root, 'fare.js')]).toEqual([
      ['fare.js', 'new'],
      'free',
      FARE,
    ]);
  });

  it('links installed packages, points workspace links into the copy, and drops caches and dead links', async () => {
    const root = folderWith({
      'packages/money/index.js': FARE,
      'node_modules/@city/map/index.js': 'map',
      'node_modules/.vite/deps': 'old',
    });
    fs.symlinkSync(path.join(root, 'packages/money'), path.join(root, 'node_modules/money'), 'junction');
    fs.symlinkSync(path.join(root, 'gone'), path.join(root, 'node_modules/dead'), 'junction');
    const { dir } = await copyOf(root);
    const target = (name) => fs.realpathSync(path.join(dir, 'node_modules', name));
    expect(fs.readdirSync(path.join(dir, 'node_modules'))).toEqual(['@city', 'money']);
    expect([target('money'), target('@city/map')]).toEqual([
      path.join(dir, 'packages/money'),
      path.join(root, 'node_modules/@city/map'),
    ]);
  });

  it('answers git as the original does, and keeps a new branch to itself', async () => {
    const root = makeRepository({ 'fare.js': FARE });
    const { dir } = await copyOf(root);
    git(dir, 'branch', 'scratch');
    expect([git(dir, 'rev-parse', 'HEAD'), git(root, 'branch', '--list', 'scratch')]).toEqual([
      git(root, 'rev-parse', 'HEAD'),
      '',
    ]);
  });

  it('refuses to write through a link that leads out, and leaves no copy behind', async () => {
    const [root, outside, temp] = [folderWith({}), folderWith({ 'fare.js': FARE }), scratchFolder()];
    fs.symlinkSync(outside, path.join(root, 'shared'), 'junction');
    for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temp);
    await expect(makeCopy(root, { changes: new Map([['shared/fare.js', 'free']]) })).rejects.toThrow(
      'shared/fare.js lies behind a link that leads out',
    );
    expect([read(outside, 'fare.js'), fs.readdirSync(temp)]).toEqual([FARE, []]);
  });

  it('refuses a project of more than 4 GiB before it copies anything', async () => {
    const root = folderWith({ 'survey.bin': '' });
    fs.truncateSync(path.join(root, 'survey.bin'), 4 * 2 ** 30 + 1);
    await expect(makeCopy(root, {})).rejects.toThrow(`${root} is too large to copy`);
  });

  it.for([
    ['a repository', (files) => makeRepository(files, { packages: [] })],
    ['a plain folder', folderWith],
  ])('takes no room for what %s ignores, however large', async ([, make]) => {
    const root = make({ '.gitignore': 'dumps\n', 'dumps/survey.bin': 'riders' });
    fs.truncateSync(path.join(root, 'dumps/survey.bin'), 5 * 2 ** 30);
    const { size, blocks } = fs.statSync(path.join((await copyOf(root)).dir, 'dumps/survey.bin'));
    expect({ size, isSmall: blocks < 100 }).toEqual({ size: 5 * 2 ** 30, isSmall: true });
  });

  it('copies a tracked file that a rule would ignore', async () => {
    const root = makeRepository({ 'dist/fare.js': FARE.repeat(500) });
    writeFiles(root, { '.gitignore': 'dist\n' });
    expect(read((await copyOf(root)).dir, 'dist/fare.js')).toBe(FARE.repeat(500));
  });

  it('passes over a file that is deleted while a large project is being copied', async () => {
    const root = folderWith({ ...MANY_FILES, 'zone.js': 'inner' });
    const copying = copyOf(root);
    fs.rmSync(path.join(root, 'zone.js'));
    expect(fs.readdirSync((await copying).dir)).toEqual(['stops']);
  });

  it('tells the place of a copied path in the original, and passes other paths through', async () => {
    const root = folderWith({ 'src/fare.js': FARE });
    const { dir, originalPath } = await copyOf(root);
    expect([path.join(dir, 'src/fare.js'), `${dir}/src/`, 'lodash'].map(originalPath)).toEqual([
      path.join(root, 'src/fare.js'),
      path.join(root, 'src/'),
      'lodash',
    ]);
  });
});

describe('laying files over a copy', () => {
  it('takes back the last overlay, and names only the files that changed', async () => {
    const copy = await copyOf(folderWith({ 'fare.js': FARE, 'zone.js': 'inner', 'stop.js': 'depot' }));
    copy.lay(
      new Map([
        ['fare.js', 'free'],
        ['zone.js', 'outer'],
      ]),
    );
    const changed = copy.lay(
      new Map([
        ['zone.js', 'outer'],
        ['stop.js', null],
      ]),
    );
    expect(names(copy.dir, changed)).toEqual(['fare.js', 'stop.js']);
    expect([fs.readdirSync(copy.dir), read(copy.dir, 'fare.js'), read(copy.dir, 'zone.js')]).toEqual([
      ['fare.js', 'zone.js'],
      FARE,
      'outer',
    ]);
  });

  it('puts back the text that was copied, though the user has edited the original since', async () => {
    const root = folderWith({ 'fare.js': FARE });
    const copy = await copyOf(root);
    copy.lay(new Map([['fare.js', 'free']]), (text) => text.toUpperCase());
    expect(read(copy.dir, 'fare.js')).toBe('FREE');
    writeFiles(root, { 'fare.js': 'edited meanwhile' });
    copy.lay(new Map());
    expect(read(copy.dir, 'fare.js')).toBe(FARE);
  });

  it('explains a file that cannot be written', async () => {
    const copy = await copyOf(folderWith({ 'fare.js': FARE }));
    expect(() => copy.lay(new Map([['fare.js/inside.js', 'free']]))).toThrow(
      /^Cannot write the copy of the project in /,
    );
  });
});

describe('restoring a copy', () => {
  it('undoes edits, deletions and new files, and names them', async () => {
    const copy = await copyOf(folderWith({ 'src/fare.js': FARE, 'data/zones.txt': 'inner', 'stop.js': 'depot' }));
    writeFiles(copy.dir, { 'src/fare.js': 'free', 'left/over.log': 'noise' });
    fs.rmSync(path.join(copy.dir, 'data'), { recursive: true });
    expect(names(copy.dir, copy.restore())).toEqual(['data', 'data/zones.txt', 'left', 'src/fare.js']);
    expect([fs.readdirSync(copy.dir), read(copy.dir, 'src/fare.js'), read(copy.dir, 'data/zones.txt')]).toEqual([
      ['data', 'src', 'stop.js'],
      FARE,
      'inner',
    ]);
  });

  it('brings back a copy that was removed whole', async () => {
    const copy = await copyOf(folderWith({ 'fare.js': FARE }));
    fs.rmSync(path.join(copy.scratch, 'tree'), { recursive: true });
    copy.restore();
    expect(read(copy.dir, 'fare.js')).toBe(FARE);
  });

  it('keeps what it has adopted, until it is told to forget', async () => {
    const copy = await copyOf(folderWith({ 'fare.js': FARE, 'stale.js': 'old' }));
    writeFiles(copy.dir, { 'built/fare.js': 'minified' });
    fs.rmSync(path.join(copy.dir, 'stale.js'));
    copy.adopt();
    writeFiles(copy.dir, { 'built/fare.js': 'spoilt by a trial' });
    copy.restore();
    expect([fs.readdirSync(copy.dir), read(copy.dir, 'built/fare.js')]).toEqual([['built', 'fare.js'], 'minified']);
    copy.forget();
    expect(fs.readdirSync(copy.dir)).toEqual(['fare.js', 'stale.js']);
  });
});

it.for([
  ['a git repository', { '.git/HEAD': '' }, ''],
  ['a pnpm workspace', { 'pnpm-workspace.yaml': '' }, ''],
  ['an npm workspace', { 'package.json': '{ "workspaces": ["packages/*"] }' }, ''],
  ['a package whose tool has workspaces', { 'package.json': '{ "knip": { "workspaces": {} } }' }, 'packages/till'],
  ['a plain package', { 'package.json': '{}' }, 'packages/till'],
])('the folder to copy for a project inside %s', ([, files, top]) => {
  const dir = folderWith({ ...files, 'packages/till/package.json': '{}' });
  expect(repositoryTop(path.join(dir, 'packages/till'))).toBe(path.join(dir, top));
});
