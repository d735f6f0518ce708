import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/project/layout/tree.js';
import { findStrayTests } from '../../src/project/discover.js';
import { discover } from '../support/discover.js';
import { makeProject } from '../support/project.js';
import { edit, makeRepository } from '../support/repository.js';

const CODE = 'export const double = (n) => n * 2;\n';
const TEST = "it('doubles', () => {});\n";
const importing = (...specifiers) => specifiers.map((specifier) => `import '${specifier}';\n`).join('');
const filesOf = (...names) => Object.fromEntries(names.map((name) => [name, CODE]));

describe('sources', () => {
  it.each([
    'src/cart.ts',
    'src/View.jsx',
    'lib/cart.cjs',
    'index.js',
    'bin/cli.mjs',
    'app/(shop)/[id]/page.tsx',
    'src/build/plan.ts',
    'src/database.config.ts',
    'src/latest.ts',
    'src/contest/rules.ts',
    'src/spec.ts',
    'src/menú del día/crème.ts',
  ])('include %s, though no test imports it', async (file) => {
    const project = await discover(makeProject(filesOf('src/main.ts', file)));

    expect(project.sources).toEqual([file, 'src/main.ts'].sort());
  });

  it.each([
    'src/cart.d.ts',
    'src/cart.stories.tsx',
    'src/cart.bench.ts',
    'src/cart.test-d.ts',
    'src/cart.mock.ts',
    'src/__mocks__/cart.ts',
    'src/test-utils.tsx',
    'src/setupTests.ts',
    'src/mocks/server.ts',
    'test/fixtures/app/index.js',
    'tests/helpers.ts',
    'vite.config.ts',
    'eslint.config.mjs',
    '.storybook/main.ts',
    'scripts/release.mjs',
    'docs/theme.ts',
    'examples/basic/main.ts',
    'benchs/memory.ts',
    'dist/main.js',
    'src/main.js',
    'public/jquery.min.js',
    'release.mjs',
    'e2e/login.ts',
  ])('leave out %s', async (file) => {
    const project = await discover(makeProject(filesOf('src/main.ts', file)));

    expect(project.sources).toEqual(['src/main.ts']);
  });

  it('include the top-level files of a project without a src folder', async () => {
    const project = await discover(makeProject(filesOf('parse.js', 'gulpfile.js', 'routes/users.js')));

    expect(project.sources).toEqual(['parse.js', 'routes/users.js']);
  });

  it('include a script that a test imports, and what that script imports', async () => {
    const files = {
      ...filesOf('scripts/version.js', 'scripts/other.js'),
      'scripts/release.js': importing('./version.js'),
      'test/release.test.js': importing('../scripts/release.js'),
    };

    expect((await discover(makeProject(files))).sources).toEqual(['scripts/release.js', 'scripts/version.js']);
  });

  it('include a folder called tests when production code imports it, but not a mock server', async () => {
    const files = {
      ...filesOf('src/tests/read.ts', 'src/mocks/browser.ts'),
      'src/main.ts': importing('./tests/read.js', './mocks/browser.js'),
    };

    expect((await discover(makeProject(files))).sources).toEqual(['src/main.ts', 'src/tests/read.ts']);
  });

  it('include a file that only quotes a test in a template', async () => {
    const files = {
      'src/tests/sample.ts': `export const sample = \`\n${TEST}\`;\n`,
      'src/main.ts': importing('./tests/sample.js'),
    };

    expect(await discover(makeProject(files))).toMatchObject({
      sources: ['src/main.ts', 'src/tests/sample.ts'],
      tests: [],
    });
  });

  it('include a matcher library that is the entry of its package', async () => {
    const files = {
      'package.json': '{ "main": "dist/index.js" }',
      'src/index.ts': "import { expect } from 'vitest';\n",
    };

    expect((await discover(makeProject(files))).sources).toEqual(['src/index.ts']);
  });

  it('leave out a test file that the Vitest config does not run', async () => {
    const root = makeProject({ ...filesOf('src/cart.ts'), 'src/cart.test.ts': TEST, 'src/slow.test.ts': TEST });

    const project = await discover(root, { vitest: { testFiles: [{ file: 'src/cart.test.ts', project: '' }] } });

    expect(project).toMatchObject({ sources: ['src/cart.ts'], tests: ['src/cart.test.ts'], support: [] });
  });

  it.each([
    ['with git', makeRepository],
    ['without git', makeProject],
  ])('leave out ignored files %s', async (_, make) => {
    const files = {
      ...filesOf('src/cart.ts', 'src/generated/api.ts', 'src/a.local.ts', 'src/kept.local.ts'),
      'src/.gitignore': '*.local.ts\n!kept.local.ts\n',
    };

    const project = await discover(make({ ...files, '.gitignore': 'node_modules\ngenerated/\n' }));

    expect(project.sources).toEqual(['src/cart.ts', 'src/kept.local.ts']);
  });

  it('are found in a folder that an outer repository ignores', async () => {
    const outer = makeRepository({
      '.gitignore': 'node_modules\nscratch\n',
      'scratch/app/package.json': '{}',
      'scratch/app/src/cart.ts': CODE,
    });

    expect((await discover(path.join(outer, 'scratch/app'))).sources).toEqual(['src/cart.ts']);
  });

  it('follow the working tree, not the index', async () => {
    const root = makeRepository(filesOf('src/old.ts'));
    edit(root, { 'src/old.ts': null, 'src/new.ts': CODE });

    expect((await discover(root)).sources).toEqual(['src/new.ts']);
  });

  it('follow an overlay', async () => {
    const changes = new Map([
      ['src/today.ts', null],
      ['src/earlier.ts', CODE],
    ]);

    expect((await discover(makeProject(filesOf('src/today.ts')), { changes })).texts).toEqual({
      'src/earlier.ts': CODE,
    });
  });

  it.each([
    [{ sources: ['src/**'] }, ['src/cart.ts', 'src/legacy/tax.ts']],
    [{ sources: ['**'] }, ['server/api.ts', 'src/cart.ts', 'src/legacy/tax.ts']],
    [{ sources: ['./scripts/'] }, ['scripts/release.js']],
    [{ sources: ['src/testing/**'] }, ['src/testing/fake.ts']],
    [{ sources: ['src', '!src/legacy'] }, ['src/cart.ts']],
    [{ exclude: ['**/legacy/**', 'server'] }, ['src/cart.ts']],
  ])('obey the config %j', async (config, expected) => {
    const root = makeProject(
      filesOf('src/cart.ts', 'src/legacy/tax.ts', 'src/testing/fake.ts', 'scripts/release.js', 'server/api.ts'),
    );

    expect((await discover(root, { config })).sources).toEqual(expected);
  });

  it.each([
    [{ include: ['src'], exclude: ['**/types.ts', 'src/legacy'] }, ['src/cart.ts']],
    [{ include: ['src/**'], exclude: ['legacy/**'] }, ['src/cart.ts', 'src/legacy/old.ts', 'src/types.ts']],
    [
      { include: ['src/**'], exclude: ['legacy/**', 'types.ts'], matchAnywhere: true },
      ['server/src/api.ts', 'src/cart.ts'],
    ],
    [{ dir: 'src', include: [], exclude: ['legacy/**', 'types.ts'] }, ['server/src/api.ts', 'src/cart.ts']],
  ])('obey the coverage globs %j as that Vitest reads them', async (globs, expected) => {
    const root = makeProject(filesOf('src/cart.ts', 'src/types.ts', 'src/legacy/old.ts', 'server/src/api.ts'));

    const project = await discover(root, { vitest: { coverage: { globs: [{ dir: '', ...globs }] } } });

    expect(project.sources).toEqual(expected);
  });

  it('are refused when the configured globs match nothing', async () => {
    await expect(discover(makeProject(filesOf('src/cart.ts')), { config: { sources: ['scr/**'] } })).rejects.toThrow(
      'No source file matches "sources"',
    );
  });

  it('are refused past the size limit, with the way out', async () => {
    const root = makeProject(filesOf('src/table.ts'));
    fs.truncateSync(path.join(root, 'src/table.ts'), 50_000_000);

    await expect(discover(root)).rejects.toThrow(
      /src\/table.ts is 50.0 MB, and the limit for one file is 5 MB.\n.*"exclude"/,
    );
  });

  it('are refused beside a test file past the size limit, with the way out', async () => {
    const root = makeProject({ 'src/table.test.ts': TEST });
    fs.truncateSync(path.join(root, 'src/table.test.ts'), MAX_FILE_BYTES + 1);

    await expect(discover(root)).rejects.toThrow(
      /src\/table.test.ts is 5.0 MB.*\nSplit it, or move its data to a fixture./,
    );
  });

  it('are read up to the size limit', async () => {
    const root = makeProject(filesOf('src/table.ts'));
    fs.truncateSync(path.join(root, 'src/table.ts'), MAX_FILE_BYTES);

    expect((await discover(root)).texts['src/table.ts'].length).toBe(MAX_FILE_BYTES);
  });

  it('do not stop at a component past the size limit', async () => {
    const root = makeProject(filesOf('src/cart.ts', 'src/Map.vue'));
    fs.truncateSync(path.join(root, 'src/Map.vue'), MAX_FILE_BYTES + 1);

    expect((await discover(root)).sources).toEqual(['src/cart.ts']);
  });

  it('name a component with a script as not measured', async () => {
    const project = await discover(
      makeProject({ 'src/Cart.vue': '<script setup>const n = 1</script>', 'src/Logo.svelte': '<svg />' }),
    );

    expect(project.unmeasured.map(({ file }) => file)).toEqual(['src/Cart.vue']);
  });

  it('name code in a dialect as not measured, but not its tests', async () => {
    const project = await discover(makeProject(filesOf('src/cart.coffee', 'src/cart.spec.coffee', 'src/till.gts')));

    expect(project.unmeasured.map(({ file, why }) => [file, why])).toEqual([
      ['src/cart.coffee', '.coffee files are not analysed'],
      ['src/till.gts', '.gts files are not analysed'],
    ]);
  });
});

describe('support files', () => {
  it('are the helpers that tests reach, the mocks and the setup', async () => {
    const root = makeProject({
      ...filesOf('src/cart.ts', 'test/builders.ts', 'test/unused.ts', 'src/__mocks__/cart.ts', 'boot.ts'),
      'src/render.ts': "import { vi } from 'vitest';\nimport '../test/builders.js';\n",
      'src/cart.test.ts': importing('./cart.js', './render.js'),
      'vitest.config.ts': "export default { test: { setupFiles: ['./boot.ts'] } };",
    });

    expect((await discover(root)).support).toEqual([
      'boot.ts',
      'src/__mocks__/cart.ts',
      'src/render.ts',
      'test/builders.ts',
      'vitest.config.ts',
    ]);
  });
});

describe('tests, when Vitest is not asked', () => {
  it('are found by the usual names and folders', async () => {
    const root = makeProject({
      'src/a.spec.tsx': TEST,
      'src/__tests__/b.js': TEST,
      'src/__tests__/helper.js': CODE,
      'test/c.js': TEST,
      'src/d_test.js': TEST,
      'test/fixtures/e.test.js': TEST,
      'e2e/f.spec.ts': "import { test } from '@playwright/test';\n",
    });

    expect((await discover(root)).tests).toEqual([
      'src/__tests__/b.js',
      'src/a.spec.tsx',
      'src/d_test.js',
      'test/c.js',
    ]);
  });

  it('follow the literal globs of the config', async () => {
    const config =
      "export default { test: { include: ['test/**/*.check.ts'], exclude: [...defaults, 'test/old/**'] } };";
    const root = makeProject({
      'vitest.config.ts': config,
      'test/a.check.ts': TEST,
      'test/old/b.check.ts': TEST,
      'src/c.test.ts': TEST,
    });

    expect((await discover(root)).tests).toEqual(['test/a.check.ts']);
  });

  it('count a file with in-source tests as source and test', async () => {
    const project = await discover(makeProject({ 'src/leap.ts': `${CODE}if (import.meta.vitest) {\n  ${TEST}}\n` }));

    expect(project).toMatchObject({ sources: ['src/leap.ts'], tests: ['src/leap.ts'] });
  });

  it('are looked for in the other usual places when Vitest finds none', async () => {
    const root = makeProject({ 'spec/cart.js': TEST, 'src/CartTest.ts': TEST, 'src/abTest.ts': CODE });

    expect(await findStrayTests(root)).toEqual(['spec/cart.js', 'src/CartTest.ts']);
  });
});

describe('workspace packages', () => {
  const members = {
    'packages/money/package.json': '{ "name": "@shop/money" }',
    'packages/old/package.json': '{ "name": "old" }',
  };

  it.each([
    ['npm', { 'package.json': '{ "workspaces": ["./packages/*", "!packages/old"] }' }],
    ['Yarn', { 'package.json': '{ "workspaces": { "packages": ["packages/money/"] } }' }],
    ['pnpm', { 'pnpm-workspace.yaml': "packages:\n  - packages/*\n  - '!**/old'\n" }],
  ])('are read from %s', async (_, declaration) => {
    expect((await discover(makeProject({ ...members, ...declaration }))).packages).toEqual([
      { name: '@shop/money', dir: 'packages/money' },
    ]);
  });

  it.each([
    [
      'in folders of their own',
      ['packages/money/test/a.test.js', 'packages/till/test/b.test.js'],
      ['@shop/money', 'till'],
    ],
    ['that share a folder', ['test/unit/a.test.js', 'test/integration/b.test.js'], []],
  ])('come from Vitest projects %s', async (_, [first, second], expected) => {
    const testFiles = [
      { file: first, project: 'money' },
      { file: second, project: 'till' },
    ];

    const project = await discover(makeProject({ ...members, [first]: TEST, [second]: TEST }), {
      vitest: { testFiles },
    });

    expect(project.packages.map(({ name }) => name)).toEqual(expected);
  });

  it.each([
    ['playground', true, [], false],
    ['playground', false, [], true],
    ['playground', true, ['apps/playground/src/page.test.ts'], true],
    ['web', true, [], true],
  ])('apps/%s, when private is %s and its tests are %j, is reviewed: %s', async (name, isPrivate, tests, expected) => {
    const root = makeProject({
      'package.json': '{ "workspaces": ["apps/*"] }',
      [`apps/${name}/package.json`]: JSON.stringify({ name, private: isPrivate }),
      ...filesOf(`apps/${name}/src/page.ts`, ...tests),
    });

    expect((await discover(root)).sources.includes(`apps/${name}/src/page.ts`)).toBe(expected);
  });

  it('give their sources, unlike an example or an unrelated nested project', async () => {
    const root = makeProject({
      ...members,
      'package.json': '{ "workspaces": ["packages/money", "examples/*"] }',
      'examples/shop/package.json': '{ "name": "shop" }',
      ...filesOf(
        'packages/money/src/format.ts',
        'packages/money/scripts/build.ts',
        'packages/old/src/a.ts',
        'examples/shop/src/main.ts',
      ),
    });

    expect((await discover(root)).sources).toEqual(['packages/money/src/format.ts']);
  });
});
