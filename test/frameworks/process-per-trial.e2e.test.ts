import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { AGES, AGES_TEST, boundaries } from '../engine/review-of.js';
import { makeProject, read, REPO } from '../support/project.js';
import { frameworkContract } from './contract.js';

const FOLDER = path.join(REPO, 'test/frameworks/process-per-trial');

async function review(cwd, home, depth = 'quick') {
  const { stdout } = await execa(process.execPath, [path.join(FOLDER, 'review.js'), depth], {
    cwd,
    env: { HOME: home },
  });
  return JSON.parse(stdout);
}

test('a new process for each trial gives the verdicts, and says that independence was not measured', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });

  const report = await review(dir, path.join(dir, 'home'));

  expect(boundaries(report)).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
  expect(report.notices).toContain('With Vitest, tests cannot be reordered, so their independence was not measured.');
  const unearned = report.categories
    .flatMap(({ findings }) => findings)
    .filter(({ measured, points_earned }) => measured === 'no' && points_earned === 0);
  expect(unearned.map(({ id }) => id)).toEqual(expect.arrayContaining(['no_order_dependency', 'isolation']));
});

test.for(['framework.js', 'host.js'])('docs/extending.md shows %s as it is tested', (file) => {
  expect(read(REPO, 'docs/extending.md')).toContain(read(FOLDER, file));
});

vi.setConfig({ maxConcurrency: 2 });
describe('a new process for each trial', { tags: ['slow'] }, () => frameworkContract({ review, canReorder: false }));
