import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, makeProject, scratchFolder } from '../support/project.js';
import { AGES, AGES_TEST, boundaries, reviewOf } from './review-of.js';

test('two reviews of one project at once both get it right', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
  const reports = await Promise.all([reviewOf(dir, ['--depth', 'quick']), reviewOf(dir, ['--depth', 'quick'])]);
  const right = { 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' };
  expect(reports.map(boundaries)).toEqual([right, right]);
});

test('a source behind a link out of the repository is never written to', async () => {
  const outside = scratchFolder();
  fs.writeFileSync(path.join(outside, 'ages.js'), AGES);
  const { mtimeMs } = fs.statSync(path.join(outside, 'ages.js'));
  const dir = makeProject({ 'test/ages.test.js': AGES_TEST });
  fs.symlinkSync(outside, path.join(dir, 'src'), 'junction');
  await cli(dir, ['--depth', 'quick']);
  expect(fs.statSync(path.join(outside, 'ages.js')).mtimeMs).toBe(mtimeMs);
});

test('a temp folder that cannot be written is named, with no stack trace', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
  const { exitCode, stderr } = await cli(dir, [], { env: { TMPDIR: path.join(dir, 'package.json') } });
  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: expect.stringMatching(/error: Cannot write .*package\.json.*\n.*writable.*$/),
  });
});
