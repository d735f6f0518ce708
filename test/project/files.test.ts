import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { currentCommit, repositoryPrefix } from '../../src/project/git.js';
import { MAX_FILE_BYTES } from '../../src/project/layout/tree.js';
import { manifestFromText } from '../../src/project/manifest.js';
import { nearestName } from '../../src/project/nearest-name.js';
import { installCommand } from '../../src/project/package-manager.js';
import { resolveRoot } from '../../src/project/root.js';
import { explainWriteFailure, readUserText, writeAtomically } from '../../src/project/user-files.js';
import { discover } from '../support/discover.js';
import { makeProject, scratchFolder, writeFiles } from '../support/project.js';
import { git, makeRepository } from '../support/repository.js';

const FARE = { 'src/fare.js': 'export const fare = 4;' };

describe('the folder of a project', () => {
  it('is its real path', () => {
    const [dir, link] = [makeProject(FARE), path.join(scratchFolder(), 'link')];
    fs.symlinkSync(dir, link, 'junction');
    expect(resolveRoot(link)).toBe(dir);
  });

  it.for([
    ['missing', /missing does not exist\./],
    ['src/fare.js', /fare\.js is a file, not a folder\./],
    ['src', /src is not a project: it has no package\.json and no Vitest config\./],
  ])('cannot be %s', ([place, message]) => {
    expect(() => resolveRoot(path.join(makeProject(FARE), place))).toThrow(message);
  });

  it('is pointed to from an empty folder inside it', () => {
    const dir = makeProject(FARE);
    fs.mkdirSync(path.join(dir, 'drafts'));
    expect(() => resolveRoot(path.join(dir, 'drafts'))).toThrow(
      `it is empty.\nPass the folder that holds the package.json of your project. The nearest is ${dir}.`,
    );
  });
});

describe('writing a file', () => {
  it('replaces it, makes its folder and leaves no temporary file', () => {
    const file = path.join(scratchFolder(), 'reports/badge.svg');
    for (const text of ['old', 'new']) writeAtomically(file, text);
    expect([fs.readdirSync(path.dirname(file)), readUserText(file)]).toEqual([['badge.svg'], 'new']);
  });

  it('explains a folder in its place, and leaves no temporary file', () => {
    const dir = scratchFolder();
    fs.mkdirSync(path.join(dir, 'badge.svg'));
    expect(() => writeAtomically(path.join(dir, 'badge.svg'), 'new')).toThrow(/^Cannot write .*badge\.svg \(E\w+\)\./);
    expect(fs.readdirSync(dir)).toEqual(['badge.svg']);
  });

  it.for([
    ['ENOSPC', 'The disk is full: cannot write badge.svg.\nFree some space and run again.'],
    ['EDQUOT', 'The disk is full: cannot write badge.svg.\nFree some space and run again.'],
    ['EROFS', 'Cannot write badge.svg (EROFS).\nMake that place writable, or choose another one.'],
    ['EMFILE', 'as the system said it'],
  ])('words the failure %s', ([code, message]) => {
    expect(explainWriteFailure(Object.assign(new Error('as the system said it'), { code }), 'badge.svg').message).toBe(
      message,
    );
  });
});

describe('a file that cannot be used', () => {
  it('is named when it cannot be read', () => {
    const file = path.join(scratchFolder(), 'plan.json');
    expect(() => readUserText(file)).toThrow(`Cannot read ${file} (ENOENT).`);
  });

  it.for(['{ "name": {{name}} }', '[]', null])('counts as an empty manifest when it holds %s', (text) => {
    expect(manifestFromText(text)).toEqual({});
  });

  it('does not keep the install command from being found, when it lies above the project', () => {
    const dir = scratchFolder();
    writeFiles(dir, { 'package.json': '{ "workspaces": ', 'yarn.lock': '', 'till/package.json': '{}' });
    expect(installCommand(path.join(dir, 'till'))).toBe('npm install');
  });

  it('is named when Vitest lists it as a test and it has gone', async () => {
    const vitest = { testFiles: [{ file: 'fare.test.js', project: '' }] };
    await expect(discover(makeProject(FARE), { vitest })).rejects.toThrow(
      'Cannot read fare.test.js.\nMake it readable and run again.',
    );
  });

  it('is left out when it is a setup file past the size limit', async () => {
    const root = makeProject({ ...FARE, 'boot.js': '' });
    fs.truncateSync(path.join(root, 'boot.js'), MAX_FILE_BYTES + 1);
    expect(await discover(root, { vitest: { supportFiles: ['boot.js'] } })).toMatchObject({
      sources: ['src/fare.js'],
      support: [],
    });
  });

  it('is passed over when it is an alias that is no pattern', async () => {
    const config = "module.exports = { moduleNameMapper: { '(': './nowhere', '^#fare$': '<rootDir>/src/fare.js' } };";
    const { resolveImport } = await discover(makeProject({ ...FARE, 'jest.config.js': config }));
    expect(resolveImport('src/till.js', '#fare')).toBe('src/fare.js');
  });

  it('is passed over when it is a tsconfig with paths that TypeScript would refuse', async () => {
    const tsconfig = JSON.stringify({ compilerOptions: { paths: { '*/*': ['./src/*'] } } });
    const { resolveImport } = await discover(makeProject({ ...FARE, 'tsconfig.json': tsconfig }));
    expect([resolveImport('src/till.js', 'city/fare'), resolveImport('src/till.js', './fare.js')]).toEqual([
      null,
      'src/fare.js',
    ]);
  });
});

describe('asking git', () => {
  it('gives the commit and the folder inside the repository', async () => {
    const dir = makeRepository(FARE);
    expect([await currentCommit(dir), await repositoryPrefix(path.join(dir, 'src'))]).toEqual([
      git(dir, 'rev-parse', 'HEAD'),
      'src/',
    ]);
  });

  it('gives nothing outside a repository', async () => {
    const dir = scratchFolder();
    expect([await currentCommit(dir), await repositoryPrefix(dir)]).toEqual([null, '']);
  });
});

it.for([
  ['memo', 'memoryLimitMb'],
  ['mem', 'demo'],
  ['THRES_HOLD', 'threshold'],
])('the name nearest to %s is %s', ([typed, meant]) => {
  expect(nearestName(typed, ['demo', 'memoryLimitMb', 'threshold'])).toBe(meant);
});

it('a name stays as it is when there is none to choose from', () => {
  expect(nearestName('threshold', [])).toBe('threshold');
});
