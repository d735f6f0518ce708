import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { learnLaunches } from '../../src/runner/script/learn-launches.js';
import { openSandbox } from '../../src/sandbox/sandbox.js';
import { REPO, scratchFolder } from '../support/project.js';
import { ENV_WRAPPER, manifestOf, withPrograms } from '../support/scripts.js';
import { projectOptions } from './places.js';

const FAILS = 'process.exit(1);';
const OWN_CONFIG = 'export default { test: {} };';

/** Each launch as its folder, the variables that begin with `SHOP_`, and its arguments. */
async function learn(files, config = {}) {
  const options = projectOptions(files, { config });
  withPrograms(options.root, { dotenv: ENV_WRAPPER, eslint: FAILS, turbo: FAILS, nx: FAILS });
  fs.symlinkSync(path.join(REPO, 'node_modules/typescript/bin/tsc'), path.join(options.root, 'node_modules/.bin/tsc'));
  const sandbox = await openSandbox(options);
  onTestFinished(sandbox.close);
  const launches = await learnLaunches(sandbox, options);
  const lines = launches.all.map(({ dir, env, args }) => {
    const variables = Object.entries(env).filter(([name]) => name.startsWith('SHOP_'));
    return [`${dir}$`, ...variables.map((pair) => pair.join('=')), ...args].join(' ');
  });
  return { ...launches, lines, root: options.root, copy: sandbox.copy.dir };
}

describe('a test script', () => {
  test.each([
    ['of plain words', { test: 'vitest run --dir src' }, ['$ run --dir src']],
    [
      'with a wrapper',
      { test: 'SHOP_URL=http://localhost:9 dotenv vars vitest' },
      ['$ SHOP_TAX=19 SHOP_URL=http://localhost:9'],
    ],
    [
      'that lints, and calls scripts',
      { test: 'eslint . && npm run unit -- --silent && vitest -c slow.js', unit: 'NODE_OPTIONS= SHOP_A=1 vitest run' },
      ['$ -c slow.js', '$ SHOP_A=1 run --silent'],
    ],
    ['with a check that fails', { test: 'node -e "process.exit(3)" && SHOP_A=1 vitest run' }, ['$ SHOP_A=1 run']],
    ['that also asks for benchmarks', { test: 'vitest --version && vitest bench && vitest --watch' }, ['$ --watch']],
    ['that waits for a service', { test: 'wait-on tcp:5432 && SHOP_A=1 vitest run' }, ['$ SHOP_A=1 run']],
    ['that is missing beside one with flags', { 'test:unit': 'vitest --globals' }, ['$ --globals']],
    ['that is missing beside one that picks files', { 'test:unit': 'vitest run unit' }, ['$']],
    ['that runs only a browser', { test: 'playwright test', 'test:unit': 'vitest --globals' }, ['$ --globals']],
    ['that breaks off before a bare start', { test: 'ls . && ls missing && vitest run --reporter=dot' }, ['$']],
    ['that is about something else', { test: 'echo no tests' }, ['$']],
  ])('%s is followed to each start of Vitest', async (_, scripts, lines) => {
    const learnt = await learn({ 'package.json': manifestOf(scripts), vars: 'SHOP_TAX=19' });
    expect(learnt).toMatchObject({ lines });
    expect(learnt.unknown).toBeUndefined();
  });

  test("prepares the copy, and changes neither the user's tree nor anything outside", async () => {
    const outside = path.join(scratchFolder(), 'sent');
    const scripts = {
      pretest: 'echo 1 > rates.txt',
      test: `vitest run && rm rates.txt && node -e "fs.writeFileSync('${outside}', '')"`,
      posttest: 'echo 1 > published.txt',
    };
    const { prepared, writesOutside, root, copy } = await learn({ 'package.json': manifestOf(scripts) });
    expect({ prepared, writesOutside, user: fs.readdirSync(root), outside: fs.existsSync(outside) }).toEqual({
      prepared: ['rates.txt'],
      writesOutside: true,
      user: ['node_modules', 'package.json'],
      outside: false,
    });
    expect(fs.readdirSync(copy).filter((name) => name.endsWith('.txt'))).toEqual(['rates.txt']);
  });

  test.each([
    ['tsc -p check.json', [], []],
    ['tsc --project emit.json --noEmit', [], []],
    ['tsc -p check.json && cd . && tsc -p check.json', [], [{ forgives: false }]],
    ['tsc -b', [], [{ forgives: false }]],
    ['tsc -p emit.json', ['out/rate.js'], [{ forgives: false }]],
  ])('with `%s` checks no types, writes %j and has the builds %j', async (step, prepared, builds) => {
    const learnt = await learn({
      'package.json': manifestOf({ test: `${step} && vitest run` }),
      'rate.ts': "export const rate: number = 'wrong';",
      'tsconfig.json': '{ "files": [], "references": [{ "path": "./check.json" }] }',
      'emit.json':
        '{ "compilerOptions": { "outDir": "out", "incremental": true, "noEmitOnError": true, "lib": ["es5"] } }',
      'check.json': '{ "extends": "./emit.json", "compilerOptions": { "noEmit": true } }',
    });
    expect(learnt).toMatchObject({ lines: ['$ run'], prepared, builds });
  });

  test.each(['ls missing && SHOP_A=1 vitest run', 'vitest run unit && ls missing && vitest run slow', 'sh all.sh'])(
    '`%s`, which breaks off, has unknown settings',
    async (test) => {
      const learnt = await learn({
        'package.json': manifestOf({ test }),
        'all.sh': 'set -e; ls missing; vitest run unit',
      });
      expect(learnt.unknown).toContain('before it has started all its tests');
    },
  );

  const learnProgram = (code) =>
    learn({
      'package.json': manifestOf({ test: 'SHOP_A=1 node run.js' }),
      'run.js': `import { createVitest, startVitest } from 'vitest/node';\n${code}`,
      'a.test.js': '',
    });

  test('that has a program start Vitest gives the options of each call as flags', async () => {
    const { lines, unknown } = await learnProgram(`for (const project of ['api', 'web']) {
      const vitest = await startVitest('test', ['unit'], { watch: false, project, isolate: false });
      await vitest.close();
    }`);
    expect({ lines, unknown }).toEqual({
      lines: ['$ SHOP_A=1 run unit --project=api --no-isolate', '$ SHOP_A=1 run unit --project=web --no-isolate'],
    });
  });

  test.each([
    "await startVitest('test', [], { include: ['a.test.js'] });",
    "await startVitest('test', [], {}, { plugins: [{ name: 'own' }] });",
    "await (await createVitest('test', { watch: false })).start();",
  ])('whose program does `%s` has unknown settings', async (code) => {
    expect(await learnProgram(code)).toMatchObject({
      lines: ['$ SHOP_A=1'],
      unknown: expect.stringContaining('program'),
    });
  });

  const SCRIPTS = { test: 'SHOP_A=1 vitest run src', slow: 'vitest run --config slow.js --silent' };

  test.each([
    [{ testScript: 'slow' }, ['$ run --config slow.js --silent']],
    [{ testScript: 'slow', vitestConfig: 'other.js' }, ['$ run --silent']],
    [{ vitestConfig: 'other.js' }, ['$ SHOP_A=1']],
  ])('is chosen by %j', async (config, lines) => {
    expect((await learn({ 'package.json': manifestOf(SCRIPTS) }, config)).lines).toEqual(lines);
  });

  test('that the config names must exist', async () => {
    await expect(learn({ 'package.json': manifestOf(SCRIPTS) }, { testScript: 'slwo' })).rejects.toThrow(
      /no such script.*\n.*Did you mean "slow"/,
    );
  });
});

describe('a workspace', () => {
  const workspace = (scripts) => ({
    'package.json': manifestOf(scripts, { workspaces: ['libs/*'] }),
    'libs/cart/package.json': manifestOf({ test: 'vitest run' }, { name: '@shop/cart' }),
    'libs/tax/package.json': manifestOf({ test: 'vitest --globals' }, { name: '@shop/tax' }),
    'libs/ui/package.json': manifestOf({}, { name: '@shop/ui' }),
    'libs/ui/vite.config.js': OWN_CONFIG,
  });
  const [cart, tax, ui] = ['libs/cart$ run', 'libs/tax$ --globals', 'libs/ui$'];

  test.each([
    ['npm test --workspaces --if-present', [cart, tax]],
    ['turbo run test', [cart, tax]],
    ['SHOP_A=1 turbo test --filter=!@shop/tax -- --silent', ['libs/cart$ SHOP_A=1 run --silent']],
    ['turbo test --filter ./libs/t*x', [tax]],
    ['nx run-many -t test,lint', [cart, tax, ui]],
    ['manager-that-is-not-here -r test', [cart, tax, ui, '$']],
    [undefined, [cart, tax, ui, '$']],
  ])('with the script %s runs the tests of each package in its own way', async (script, lines) => {
    expect((await learn(workspace({ test: script }))).lines).toEqual(lines);
  });

  test.each([
    ['lists the projects', "export default { test: { projects: ['libs/*'] } };", ['$']],
    ['is only their base', OWN_CONFIG, [cart, tax, ui, '$']],
  ])('without a script is run as its config asks when that %s', async (_, config, lines) => {
    expect((await learn({ ...workspace({}), 'vitest.config.js': config })).lines).toEqual(lines);
  });

  test.each([
    [{ executor: '@nx/vite:test', options: { configFile: '{projectRoot}/unit.js' } }, 'libs/ui$ --config unit.js'],
    [{ command: 'SHOP_A=1 vitest run', options: { cwd: 'libs/ui' } }, 'libs/ui$ SHOP_A=1 run'],
    [{ executor: 'nx:run-commands', options: { commands: ['vitest --root {projectRoot}'] } }, '$ --root libs/ui'],
  ])('of Nx runs the target %j', async (target, line) => {
    const project = JSON.stringify({ name: 'ui', targets: { test: target } });
    const files = { 'package.json': manifestOf({ test: 'nx run-many -t test' }), 'nx.json': '{}' };
    expect((await learn({ ...files, 'libs/ui/project.json': project })).lines).toEqual([line]);
  });

  test('runs the generators and the missing builds that its tests depend on, and no other build', async () => {
    const writes = (file) => `echo 1 > ${file}`;
    const { prepared, builds } = await learn({
      ...workspace({ test: 'turbo test' }),
      'turbo.json': '{ "tasks": { "test": { "dependsOn": ["^build", "db:generate"] } } }',
      'libs/cart/package.json': manifestOf(
        { test: 'vitest', build: writes('app.js'), 'db:generate': writes('client.js') },
        { name: 'cart', main: 'app.js', dependencies: { tax: '*' } },
      ),
      'libs/tax/package.json': manifestOf({ build: writes('tax.js') }, { name: 'tax', main: 'tax.js' }),
    });
    expect(prepared).toEqual(['libs/tax/tax.js', 'libs/cart/client.js']);
    expect(builds).toMatchObject([{ dir: 'libs/tax' }]);
  });

  test('of Nx needs no package.json in its projects', async () => {
    const files = { 'nx.json': '{}', 'libs/ui/project.json': '{ "name": "ui" }', 'libs/ui/vite.config.js': OWN_CONFIG };
    expect((await learn(files)).all).toMatchObject([{ dir: 'libs/ui', name: 'ui' }, { except: ['libs/ui'] }]);
  });
});
