import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseBudget } from '../../src/cli/flags.js';
import { createProgram } from '../../src/cli/program.js';
import { cli, makeProject, REPO, scratchFolder } from '../support/project.js';

describe('the command line', () => {
  it('prints the version of the package', async () => {
    const { version } = JSON.parse(fs.readFileSync(path.join(REPO, 'package.json'), 'utf8'));

    expect(await cli(REPO, ['--version'])).toMatchObject({ exitCode: 0, stdout: version });
  });

  it('shows examples in its help', async () => {
    expect(await cli(REPO, ['--help'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('test-architect --since origin/main') });
  });

  it('has every command and review flag in the manual', () => {
    const manual = fs.readFileSync(path.join(REPO, 'docs/cli.md'), 'utf8');
    const { commands, options } = createProgram();
    const names = [...commands.map((command) => `test-architect ${command.name()}`), ...options.map(({ flags }) => flags)];

    expect(names.filter((name) => !manual.includes(`\`${name}`))).toEqual(['-V, --version']);
  });

  it.each([
    [['--dept', 'full'], 'Did you mean --depth?'],
    [['--depth', 'deep'], 'quick, standard, full'],
    [['--threshold', '101'], 'Give a score from 0 to 100.'],
    [['--workers', '0'], 'Give a whole number from 1 to 256.'],
    [['--budget', '10'], 'Give a time with its unit'],
    [['--shard', '4/3'], 'counting from 1'],
    [['--since', ''], 'It is empty.'],
    [['--out', '--strict'], 'the value is missing'],
    [['--static', '--shard', '1/2'], 'cannot be used with'],
    [['--format', 'json', 'merge', 'shards'], 'Put the command first: test-architect merge --format'],
    [['basline'], 'The nearest command is "baseline".'],
    [['no/such/folder'], 'does not exist.'],
    [['src/cart.js'], 'is a file, not a folder.'],
    [['src'], 'has no package.json and no Vitest config'],
    [['--out', 'src'], 'holds cart.js, so it cannot be the report folder.'],
    [['--out', 'package.json/reports'], 'Cannot write reports to'],
    [['--history', 'package.json'], 'is not a history of reviews'],
    [['merge', 'src'], 'src holds no shard.json.'],
  ])('refuses %j with exit code 2', async (args, message) => {
    const result = await cli(makeProject({ 'src/cart.js': '' }), args);

    expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('refuses an empty folder in one message, and leaves it empty', async () => {
    const dir = scratchFolder();

    const { stderr } = await cli(dir, []);

    expect(stderr).toMatch(/^error: .* is not a project: it is empty\.\nPass the folder[^\n]*$/);
    expect(fs.readdirSync(dir)).toEqual([]);
  });

  it('shows a stack trace only when asked', async () => {
    const { stderr } = await cli(scratchFolder(), [], { env: { TEST_ARCHITECT_DEBUG: '1' } });

    expect(stderr).toContain('at resolveRoot');
  });
});

describe('a budget', () => {
  it.each([['90s', 90_000], ['10m', 600_000], ['10 min', 600_000], ['1h30m', 5_400_000], ['0.5h', 1_800_000]])('of %s is %i ms', (text, ms) => {
    expect(parseBudget(text)).toBe(ms);
  });

  it.each(['0s', '-5m', '500ms', 'soon', '9999h'])('of %s is refused', (text) => {
    expect(() => parseBudget(text)).toThrow('Give a time with its unit');
  });
});
