import { expect, test } from 'vitest';
import { cli, makeProject } from '../support/project.js';
import { AGES, AGES_TEST, boundaries, reviewOf } from './review-of.js';

const QUICK = ['--depth', 'quick'];

const withPlugin = (plugin) =>
  makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': AGES_TEST,
    'vitest.config.js': `import fs from 'node:fs';\n${plugin}\nexport default { plugins: [{ name: 'compiler', transform }] };`,
  });

test('sources that a compiler reads once, as Vitest starts, are measured like any others', async () => {
  const dir = withPlugin(`const atStart = fs.readFileSync('src/ages.js', 'utf8');
    const transform = (code, id) => (id.endsWith('src/ages.js') ? atStart : code);`);

  const report = await reviewOf(dir, QUICK);

  expect(boundaries(report)).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
  expect(report.notices.join()).not.toContain('probes');
});

test('a source whose edits never reach the tests is not measured', { tags: 'slow' }, async () => {
  const dir = withPlugin(`const load = (id) => (id.endsWith('src/ages.js') ? ${JSON.stringify(AGES)} : null);
    const transform = (code, id) => load(id) && { code: load(id), map: { mappings: '' } };`);

  const { exitCode, stdout } = await cli(dir, [...QUICK, '--workers', '1', '--format', 'json']);

  expect(exitCode).toBe(2);
  expect(boundaries(JSON.parse(stdout))).toEqual({ 'src/ages.js:1': 'not-measured', 'src/ages.js:2': 'not-measured' });
});

test('files that nest too deeply are named, and the rest is read', async () => {
  const chain = (length) =>
    `export const known = (a) => ${Array.from({ length }, (_, at) => `a === ${at}`).join(' ||\n')};`;
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': AGES_TEST,
    'src/long.js': chain(300),
    'src/longer.js': chain(1000),
    'src/longest.js': chain(60_000),
    'src/nested.js': `export const nested = ${'['.repeat(30_000)}${']'.repeat(30_000)};`,
  });

  const { scope } = await reviewOf(dir, ['--static']);

  expect(scope.source_files).toEqual(['src/ages.js', 'src/long.js']);
  expect(scope.not_measured).toEqual(
    ['src/longer.js', 'src/longest.js', 'src/nested.js'].map((file_path) => ({
      file_path,
      why: 'its code nests more than 400 levels deep',
    })),
  );
});
