import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { cli, REPO, scratchFolder } from '../support/project.js';

describe('the command line', () => {
  it.each(['--version', '--help'])('ends with exit code 0 after %s', async (flag) => {
    expect(await cli(REPO, [flag])).toMatchObject({ exitCode: 0, stderr: '' });
  });

  it.each([
    [['--dept', 'full'], 'Did you mean --depth?'],
    [['explain', 'catch_boundry_errors'], 'The nearest is "catch_boundary_errors".'],
  ])('refuses %j with exit code 2', async (args, message) => {
    expect(await cli(scratchFolder(), args)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  it('refuses an empty folder in one message, and leaves it empty', async () => {
    const dir = scratchFolder();

    const { stderr } = await cli(dir, []);

    expect(stderr).toMatch(/^error: .* is not a project: it is empty\.\nPass the folder[^\n]*$/);
    expect(fs.readdirSync(dir)).toEqual([]);
  });
});
