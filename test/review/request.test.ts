import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { headOf, resolveRequest } from '../../src/review/request.js';
import { makeProject } from '../support/project.js';
import { git, makeRepository } from '../support/repository.js';

const configured = (config) => ({ 'test-architect.config.json': JSON.stringify(config) });

beforeEach(() => vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', ''));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('resolveRequest', () => {
  test('fills in the defaults', async () => {
    const dir = makeProject({});
    const out = path.join(dir, 'reports/test-architect');

    expect(await resolveRequest({ dir })).toEqual({
      dir,
      root: dir,
      config: DEFAULT_CONFIG,
      depth: 'standard',
      seed: 1,
      out,
      omit: [out, out],
      diff: null,
      budget: undefined,
    });
  });

  test('takes the current folder when none is named', async () => {
    const dir = makeProject({});
    vi.spyOn(process, 'cwd').mockReturnValue(dir);

    const request = await resolveRequest({});

    expect({ root: request.root, target: (await headOf(request)).target }).toEqual({ root: dir, target: '.' });
  });

  test('leaves the chosen report folder, the usual one and the cache out of the project', async () => {
    const dir = makeProject({});
    vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', path.join(dir, 'kept'));

    const { omit } = await resolveRequest({ dir, out: path.join(dir, 'scores') });

    expect(omit).toEqual(['scores', 'reports/test-architect', 'kept'].map((folder) => path.join(dir, folder)));
  });

  test('refuses a config that sets a misspelt rule', async () => {
    const dir = makeProject(configured({ rules: { 'lost-kil': 'off' } }));

    await expect(resolveRequest({ dir })).rejects.toEqual(
      new UserError(
        '"lost-kil" under "rules" in the config is not a rule. Did you mean "lost-kill"?',
        '`test-architect explain <id>` describes a rule.',
      ),
    );
  });
});

describe('headOf', () => {
  const config = { threshold: 85, rules: { 'lost-kill': 'low' } };

  test('takes the settings from the config, and the commit from git', async () => {
    const dir = makeRepository(configured(config));

    expect(await headOf(await resolveRequest({ dir }))).toEqual({
      target: path.relative(process.cwd(), dir),
      timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT.*Z$/),
      commit: git(dir, 'rev-parse', 'HEAD'),
      threshold: config.threshold,
      strict: false,
      ruleSettings: config.rules,
      baseline: null,
      churn: { '.gitignore': 1, 'package.json': 1, 'test-architect.config.json': 1 },
      commands: {
        review: expect.stringContaining(path.basename(dir)),
        prefix: `${path.relative(process.cwd(), dir)}/`,
      },
    });
  });

  test('lets the options overrule the config', async () => {
    const options = { threshold: 0, strict: true };

    expect(await headOf(await resolveRequest({ dir: makeProject(configured(config)), ...options }))).toMatchObject(
      options,
    );
  });
});
