import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { cli, linkPackages, REPO, scratchFolder } from '../support/project.js';

const FIXTURE = path.join(REPO, 'test/fixtures/smells');

it('agrees with every label of the lending library, through a real run', async () => {
  const dir = scratchFolder();
  fs.cpSync(FIXTURE, dir, { recursive: true });
  linkPackages(dir);
  const { tests: labels } = JSON.parse(fs.readFileSync(path.join(FIXTURE, 'expected.json'), 'utf8'));

  const { stdout } = await cli(dir, ['--depth', 'quick', '--format', 'json', '--workers', '1']);

  const criteria = JSON.parse(stdout).categories.flatMap((category) => category.findings);
  const isFlagged = ({ test, criterion }) =>
    criteria.find(({ id }) => id === criterion).issues.some((issue) => issue.test === test);
  expect(labels.map((label) => ({ ...label, flag: isFlagged(label) }))).toEqual(labels);
});
