import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { loadConfig } from '../../src/project/config/load-config.js';
import { checkRuleSettings, RULES } from '../../src/rules/index.js';
import { makeProject, writeFiles } from '../support/project.js';

const JSON_FILE = 'test-architect.config.json';
const TYPED =
  "import { defineConfig } from 'test-architect';\nconst threshold: number = 85;\nexport default defineConfig({ threshold });\n";

describe('loadConfig', () => {
  it('gives the defaults to a project without a config', async () => {
    expect(await loadConfig(makeProject({}))).toEqual(DEFAULT_CONFIG);
  });

  it.each([
    ['TypeScript', { 'test-architect.config.ts': TYPED }],
    ['TypeScript saved on Windows', { 'test-architect.config.ts': `\uFEFF${TYPED.replaceAll('\n', '\r\n')}` }],
    ['an ES module', { 'test-architect.config.mjs': 'export default { threshold: await Promise.resolve(85) };' }],
    ['CommonJS', { 'test-architect.config.cjs': 'module.exports = { threshold: 85 };' }],
    ['JSON with a schema and an unset key', { [JSON_FILE]: '{ "$schema": "x", "threshold": 85, "sources": null }' }],
    ['JSON with a comment and a last comma', { [JSON_FILE]: '\uFEFF{\r\n  // strict\r\n  "threshold": 85,\r\n}' }],
    ['JSON in UTF-16', { [JSON_FILE]: Buffer.from('\uFEFF{ "threshold": 85 }', 'utf16le') }],
    [
      'a module with a key left undefined',
      { 'test-architect.config.mjs': 'export default { threshold: 85, core: undefined };' },
    ],
    ['the key in package.json', { 'package.json': '{ "test-architect": { "threshold": 85 } }' }],
  ])('reads %s', async (_, files) => {
    expect(await loadConfig(makeProject(files))).toEqual({ ...DEFAULT_CONFIG, threshold: 85 });
  });

  it('writes no cache into the project', async () => {
    const root = makeProject({ 'test-architect.config.ts': TYPED });

    await loadConfig(root);

    expect(fs.readdirSync(path.join(root, 'node_modules'))).toEqual(['vitest']);
  });

  it('prefers a named file to the one in the project', async () => {
    const root = makeProject({ [JSON_FILE]: '{ "threshold": 85 }', 'ci/nightly.json': '{ "threshold": 95 }' });

    expect(await loadConfig(root, 'ci/nightly.json')).toMatchObject({ threshold: 95 });
  });

  it('gives the defaults for a named package.json without the key', async () => {
    const root = makeProject({});

    expect(await loadConfig(root, path.join(root, 'package.json'))).toEqual(DEFAULT_CONFIG);
  });

  it('reads a host in any case, and a folder with stars after it', async () => {
    const dir = makeProject({
      [JSON_FILE]: '{ "allow": { "hosts": [" DB.Shop.test:5432"], "paths": ["~/uploads/**"] } }',
    });
    expect((await loadConfig(dir)).allow).toEqual({ hosts: ['db.shop.test:5432'], paths: ['~/uploads'] });
  });

  it.each(["'ci/unit.config.js'", "__dirname + '/ci/unit.config.js'"])(
    'gives the Vitest config %s as a path from the project',
    async (written) => {
      const root = makeProject({
        'test-architect.config.cjs': `module.exports = { vitestConfig: ${written} };`,
        'ci/unit.config.js': '',
      });

      expect((await loadConfig(root)).vitestConfig).toBe('ci/unit.config.js');
    },
  );

  it.each(['../shared/unit.config.js', 'node_modules/.cache/unit.config.js'])(
    'keeps the absolute path of %s, which is not copied',
    async (file) => {
      const root = path.join(makeProject({ [path.posix.join('shop', file)]: '', 'shop/.git/HEAD': '' }), 'shop');
      const vitestConfig = path.join(root, file);
      writeFiles(root, { [JSON_FILE]: JSON.stringify({ vitestConfig }) });

      expect(await loadConfig(root)).toMatchObject({ vitestConfig });
    },
  );

  it('takes globs typed with backslashes', async () => {
    const root = makeProject({ [JSON_FILE]: JSON.stringify({ core: ['src\\billing\\**'] }) });

    expect((await loadConfig(root)).core).toEqual(['src/billing/**']);
  });

  it('keeps a custom mutator callable', async () => {
    const root = makeProject({
      'test-architect.config.mjs':
        "export default { mutators: [{ name: 'none', family: 'other', mutate: () => ['edit'] }] };",
    });

    expect((await loadConfig(root)).mutators[0].mutate()).toEqual(['edit']);
  });

  it.each([
    [{ [JSON_FILE]: '{ "treshold": 85 }' }, '"treshold" is not a setting. Did you mean "threshold"?'],
    [{ [JSON_FILE]: '{ "include": [] }' }, 'Did you mean "sources"?'],
    [{ [JSON_FILE]: '{ "threshold": 120 }' }, '"threshold" must be a number from 0 to 100, not 120.'],
    [{ [JSON_FILE]: '{ "core": "src" }' }, `"core" must be a list of globs, not 'src'.`],
    [{ [JSON_FILE]: '{ "rules": { "a": "warn" } }' }, '"rules.a" must be "off", "info", "low", "medium" or "high"'],
    [
      { [JSON_FILE]: '{ "mutators": [{ "name": "x" }] }' },
      '"mutators.0" must be an object with a name, a mutate function and a family',
    ],
    [{ [JSON_FILE]: '{ "vitestConfig": "gone.ts" }' }, 'sets "vitestConfig" to gone.ts, which does not exist'],
    [{ [JSON_FILE]: '{ "allow": { "host": ["db"] } }' }, '"allow.host" is not a setting. Did you mean "allow.hosts"?'],
    [{ [JSON_FILE]: '{ "allow": { "hosts": ["https://db.test/"] } }' }, '"allow.hosts.0" must be a host such as'],
    [
      { [JSON_FILE]: '{ "allow": { "paths": ["/srv/*.log"] } }' },
      '"allow.paths.0" must be a file or folder, without `*`',
    ],
    [{ [JSON_FILE]: '[]' }, 'The config must be an object'],
    [{ [JSON_FILE]: 'null' }, 'The config must be an object, not null.'],
    [
      { 'test-architect.config.cjs': "require('city-rules');" },
      "could not be loaded: Cannot find module 'city-rules'\nMend it",
    ],
    [{ [JSON_FILE]: '' }, 'the file is empty'],
    [{ [JSON_FILE]: '{\n"threshold": 85\n"core": [] }' }, `${JSON_FILE}:3 is not valid JSON: comma expected.`],
    [{ 'test-architect.config.ts': 'export default {' }, 'test-architect.config.ts could not be loaded'],
    [{ 'test-architect.config.ts': 'export const threshold = 85;' }, 'has no default export'],
    [
      { [JSON_FILE]: '{}', 'package.json': '{ "test-architect": {} }' },
      `more than one config: ${JSON_FILE}, package.json`,
    ],
  ])('refuses %j', async (files, message) => {
    await expect(loadConfig(makeProject(files))).rejects.toMatchObject({
      name: 'UserError',
      message: expect.stringContaining(message),
    });
  });
});

describe('checkRuleSettings', () => {
  it('names the nearest rule for a misspelt one, and passes over a right one', () => {
    const [first, second] = RULES;
    const rules = { [first.id]: 'off', [`${second.id}x`]: 'low' };

    expect(() => checkRuleSettings({ rules })).toThrow(
      new RegExp(`^"${second.id}x" under "rules" .* Did you mean "${second.id}"\\?`),
    );
  });
});

it('a config that is named and missing is refused', async () => {
  await expect(loadConfig(makeProject({}), 'strict.json')).rejects.toThrow(
    /strict\.json does not exist\.\nCheck the path after --config/,
  );
});
