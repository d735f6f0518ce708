import { expect, test } from 'vitest';
import { cli, REPO } from '../support/project.js';

test('without an id, the command lists the ids', async () => {
  const { stdout } = await cli(REPO, ['explain']);
  expect(stdout).toMatch(/AF-006 .*appropriate_dry .*lost-kill /s);
});

test('a misspelt id ends with exit code 2 and the nearest name', async () => {
  const { exitCode, stderr } = await cli(REPO, ['explain', 'catch_boundry_errors']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('The nearest is "catch_boundary_errors".')]);
});
