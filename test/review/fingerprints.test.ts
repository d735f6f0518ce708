import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { takeFingerprints, testFileFingerprints } from '../../src/review/cache/fingerprints.js';
import { noInputs } from '../../src/sandbox/inputs.js';
import { linkPackages, makeProject, writeFiles } from '../support/project.js';
import { codeOf, resultOf } from './runs.js';

afterEach(() => vi.unstubAllEnvs());

describe('the fingerprint of a project', () => {
  const FILES = {
    '.gitignore': 'dist\n',
    '.env': 'RATE=${SHOP_RATE}',
    'notes.txt': '$SHOP_NOTE',
    'tsconfig.json': '{ "extends": "./dist/base.json" }',
    'dist/base.json': '{}',
    'node_modules/dayjs/package.json': '{ "version": "1.0.0" }',
  };

  /** The parts of the fingerprints that `change` moves. */
  function movedBy(change, [config, laterConfig] = [{}, {}]) {
    const root = makeProject(FILES, { packages: [] });
    const omit = [path.join(root, 'reports')];
    const before = takeFingerprints(root, config, omit);
    change(root);
    const after = takeFingerprints(root, laterConfig, omit);
    const files = [...after.files.keys()].filter((file) => after.files.get(file) !== before.files.get(file));
    return [...files, ...['surroundings', 'everything'].filter((part) => after[part] !== before[part])];
  }

  test.each([
    ['notes.txt', ['notes.txt', 'everything']],
    ['reports/report.json', []],
    ['dist/cart.js', []],
    ['server.log', []],
    ['dist/cart.test.js', ['surroundings', 'everything']],
    ['node_modules/dayjs/package.json', ['surroundings', 'everything']],
  ])('after an edit of %s differs in %j', (file, moved) => {
    expect(movedBy((root) => writeFiles(root, { [file]: '{}' }))).toEqual(moved);
  });

  test('follows a tsconfig into what it extends', () => {
    const base = '{ "compilerOptions": { "useDefineForClassFields": false } }';
    expect(movedBy((root) => writeFiles(root, { 'dist/base.json': base }))).toEqual(['tsconfig.json', 'everything']);
  });

  test('differs after a package is installed', () => {
    expect(movedBy(linkPackages)).toEqual(['surroundings', 'everything']);
  });

  test.each([
    ['VITE_SHOP', true],
    ['SHOP_RATE', true],
    ['SHOP_NOTE', false],
  ])('follows the variable %s: %s', (name, follows) => {
    expect(movedBy(() => vi.stubEnv(name, 'high')).includes('everything')).toBe(follows);
  });

  test('follows the code of a custom mutator', () => {
    expect(
      movedBy(() => {}, [{ mutators: [{ mutate: () => [] }] }, { mutators: [{ mutate: (node) => [node] }] }]),
    ).toEqual(['surroundings', 'everything']);
  });
});

describe('the fingerprint of a test file', () => {
  const TEST = 'test/cart.test.js';
  const TEXTS = {
    [TEST]: '',
    'test/stock.js': '',
    'test/global.js': '',
    'src/cart.js': '',
    'src/tax.js': '',
    'src/lazy.js': 'import(name)',
  };
  const [CART, TAX, LAZY, UNREAD] = [0, 1, 2, 3];
  const CODE = codeOf({
    sources: {
      'src/cart.js': { loaded: CART },
      'src/tax.js': { loaded: TAX },
      'src/lazy.js': { loaded: LAZY },
      'src/unread.js': { loaded: UNREAD },
    },
  });

  function follows(edited, { buildCommand = null, ...result }) {
    const fingerprint = (edit) => {
      const files = new Map(
        [...Object.keys(TEXTS), 'rates.json', 'README.md'].map((file) => [file, file === edited ? edit : '']),
      );
      const of = testFileFingerprints(
        { files, surroundings: 'linux', everything: edit },
        { texts: TEXTS, config: { buildCommand } },
        { modules: ['test/global.js'], effects: [] },
        { inputs: noInputs(), stateOf: () => '' },
      );
      return of({ file: TEST, project: '' }, resultOf({ outside: [CART, UNREAD], ...result }), CODE);
    };
    return fingerprint('before') !== fingerprint('after');
  }

  test.each([
    ['itself', TEST, {}],
    ['a source that it loads', 'src/cart.js', {}],
    ['a helper that it imports', 'test/stock.js', { modules: ['test/stock.js'] }],
    ['global setup', 'test/global.js', {}],
    ['data, which a tool may read', 'rates.json', {}],
    ['anything, when it opens files', 'README.md', { effects: ['reads'] }],
    ['anything, when there is a build', 'src/tax.js', { buildCommand: 'tsc' }],
    ['anything, when a source loads code on demand', 'src/tax.js', { outside: [LAZY] }],
  ])('follows %s', (_, edited, run) => {
    expect(follows(edited, run)).toBe(true);
  });

  test.each(['src/tax.js', 'test/stock.js', 'README.md'])(
    'stays when %s, which it does not use, is edited',
    (edited) => {
      expect(follows(edited, {})).toBe(false);
    },
  );
});
