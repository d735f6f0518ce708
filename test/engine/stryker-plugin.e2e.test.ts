import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject, REPO } from '../support/project.js';
import { AGES, AGES_TEST, reviewOf } from './review-of.js';

const FILES = {
  'src/ages.js': `${AGES}export const isTeen = (age) => {\n  return age < 20;\n};\n`,
  'test/ages.test.js': AGES_TEST,
};

test("Stryker judges its mutants with testRunner: 'test-architect'", async () => {
  const config = {
    testRunner: 'test-architect',
    plugins: [path.join(REPO, 'dist/src/stryker-plugin/index.js')],
    reporters: ['json'],
    concurrency: 2,
  };
  const dir = makeProject({ ...FILES, 'stryker.conf.json': JSON.stringify(config) });
  await execa(process.execPath, [path.join(REPO, 'node_modules/@stryker-mutator/core/bin/stryker.js'), 'run'], {
    cwd: dir,
  });
  const { mutants } = JSON.parse(fs.readFileSync(path.join(dir, 'reports/mutation/mutation.json'), 'utf8')).files[
    'src/ages.js'
  ];
  const statuses = Object.fromEntries(mutants.map(({ replacement, status }) => [replacement, status]));
  expect(statuses).toMatchObject({
    'age > 18': 'Killed',
    'age >= 64': 'Survived',
    'age <= 64': 'Killed',
    'age <= 20': 'NoCoverage',
  });
});

test.skipIf(process.env.SAMPLE_PACKAGES)(
  "--stock-runner gives Stryker's mutants the same verdicts here",
  { tags: 'slow' },
  async () => {
    const dir = makeProject(FILES);
    const verdicts = ({ mutations }) =>
      mutations.filter(({ engine }) => engine === 'stryker').map(({ id, status }) => [id, status]);
    const ours = verdicts(await reviewOf(dir));
    expect(ours.length).toBeGreaterThan(3);
    expect(verdicts(await reviewOf(dir, ['--stock-runner']))).toEqual(ours);
  },
);
