import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { discover } from '../support/discover.js';
import { makeProject, scratchFolder, writeFiles } from '../support/project.js';

const FILES = Object.fromEntries(
  [
    'src/index.ts',
    'src/cart.ts',
    'src/View.tsx',
    'src/tax/index.ts',
    'src/rates.json',
    'packages/money/src/index.ts',
    'packages/money/src/round.ts',
  ].map((file) => [file, '']),
);
const manifest = (fields) => ({ 'package.json': JSON.stringify({ name: 'shop', ...fields }) });
const workspace = (fields) => ({
  ...manifest({ workspaces: ['packages/*'] }),
  'packages/money/package.json': JSON.stringify({ name: '@shop/money', ...fields }),
});

describe('resolveImport', () => {
  it.each([
    ['../src/cart', 'src/cart.ts', {}],
    ['../src/cart.js', 'src/cart.ts', {}],
    ['../src/View.js', 'src/View.tsx', {}],
    ['../src/tax/', 'src/tax/index.ts', {}],
    ['../src/rates.json?raw', 'src/rates.json', {}],
    ['/src/cart', 'src/cart.ts', {}],
    ['../dist/esm/cart.js', 'src/cart.ts', {}],
    ['..', 'src/cart.ts', manifest({ main: 'dist/cart.cjs' })],
    ['../lib/cart.js', 'lib/cart.js', { 'lib/cart.js': '' }],
    ['../lib/cart.js', 'src/cart.ts', { 'lib/cart.js': '', ...manifest({ scripts: { build: 'tsc' } }) }],
    [
      '@/tax',
      'src/tax/index.ts',
      {
        'tsconfig.json': '{ "extends": "./base.json" }',
        'base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"], } } } // note',
      },
    ],
    [
      '~/cart',
      'src/cart.ts',
      { 'tsconfig.app.json': '{ "extends": "not-installed", "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }' },
    ],
    ['cart', 'src/cart.ts', { 'jsconfig.json': '{ "compilerOptions": { "baseUrl": "src" } }' }],
    ['#lib/cart', 'src/cart.ts', manifest({ imports: { '#lib/*': './src/*.js' } })],
    [
      'shop/basket',
      'src/cart.ts',
      manifest({ exports: { './basket': { types: './dist/cart.d.ts', import: './dist/cart.mjs' } } }),
    ],
    ['@shop/money', 'packages/money/src/index.ts', workspace({ main: 'dist/money.umd.js' })],
    ['@shop/money/round', 'packages/money/src/round.ts', workspace({ exports: { './*': './dist/*.js' } })],
    [
      '@lib/cart',
      'src/cart.ts',
      { 'vite.config.ts': "export default { resolve: { alias: { '@lib': path.resolve(__dirname, 'src') } } };" },
    ],
    [
      'lib/tax',
      'src/tax/index.ts',
      {
        'vitest.config.ts':
          "export default { alias: [{ find: /^lib\\/(.*)$/, replacement: here('./src/') + '$1/index.ts' }] };",
      },
    ],
    [
      '@/cart',
      'src/cart.ts',
      { 'jest.config.js': "module.exports = { moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } };" },
    ],
    ['shop/cart', 'src/cart.ts', manifest({ main: null })],
    ['~/cart', null, { 'tsconfig.json': '{ "extends": "not-installed" }' }],
    ['?raw', null, {}],
    ['vitest', null, {}],
    ['node:fs', null, {}],
    ['../src/missing', null, {}],
    ['../../outside', null, {}],
  ])('takes %s to %s', async (specifier, expected, extra) => {
    const project = await discover(makeProject({ ...FILES, ...extra }));

    expect(project.resolveImport('test/cart.test.ts', specifier)).toBe(expected);
  });

  it('takes a # import nowhere in a project without a package.json', async () => {
    const root = scratchFolder();
    writeFiles(root, FILES);

    expect((await discover(root)).resolveImport('test/cart.test.ts', '#lib/cart')).toBeNull();
  });

  it('applies an alias that Vitest reports to whole path segments only', async () => {
    const root = makeProject(FILES);
    const aliases = [{ find: '@', isRegExp: false, replacement: path.join(root, 'src') }];

    const { resolveImport } = await discover(root, { vitest: { aliases } });

    expect(['@/cart', '@cart'].map((specifier) => resolveImport('test/a.test.ts', specifier))).toEqual([
      'src/cart.ts',
      null,
    ]);
  });
});
