/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { AGES, AGES_TEST, boundaries, reviewOf } from '../engine/review-of.js';
import { cli, makeProject, read, REPO, writeFiles } from '../support/project.js';
import { envFor, guarded, LAYERS, outsideFolder, service, unguarded } from './world.js';

const FS = "import fs from 'node:fs';";
const removes = (out) => guarded('purge', `fs.rmSync(${JSON.stringify(path.join(out, 'ledger.dat'))})`, FS);
const statusesOf = (mutants) => [...new Set(mutants.map(({ status }) => status))];
const QUICK = ['--depth', 'quick'];

async function commitAll(dir) {
  writeFiles(dir, { '.gitignore': 'node_modules\nreports\n' });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [
    ['init', '-q', '-b', 'main'],
    ['add', '-A'],
    [...identity, 'commit', '-qm', 'Start'],
  ])
    await execa('git', args, { cwd: dir });
}

describe.skipIf(process.platform === 'win32').each(LAYERS)('under $name', ({ layers }) => {
  test('a mutant that is stopped is ignored with what it tried, the others are judged, and the report names the layers', async () => {
    const out = outsideFolder();
    const byProgram = guarded(
      'wipe',
      `execFileSync('rm', ['-r', ${JSON.stringify(out)}])`,
      "import { execFileSync } from 'node:child_process';",
    );
    const dir = makeProject({ ...removes(out), ...byProgram, 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
    const { stdout } = await cli(dir, [...QUICK, '--workers', '1'], { env: envFor(layers) });
    const report = JSON.parse(read(dir, 'reports/test-architect/report.json'));

    expect(read(out, 'ledger.dat')).toBe('keep');
    expect(unguarded(report, 'purge')[0]).toMatchObject({
      status: 'ignored',
      refused: true,
      detail: expect.stringContaining(`tried to change ${out}/ledger.dat`),
    });
    expect(unguarded(report, 'wipe')[0]).toMatchObject({
      status: 'ignored',
      refused: true,
      detail: expect.stringContaining('tried to start rm'),
    });
    expect(boundaries(report)).toMatchObject({ 'src/ages.js:1': 'killed' });
    expect(report.scope.containment).toEqual(layers);
    expect(stdout).toMatch(
      layers.includes('os')
        ? /Contained +by the operating system and the guard/
        : /Contained +by the guard inside Node alone/,
    );
  });
});

test.for([
  {
    name: 'talks to another host',
    // The name is looked up by the test itself, and leads to this machine.
    act: ({ port }) =>
      `await new Promise((done) => http.get({ host: 'db.shop.test', port: ${port}, family: 4, lookup: (_, __, found) => found(null, '127.0.0.1', 4) }, done));`,
    allow: () => ({ hosts: ['db.shop.test'] }),
  },
  {
    name: 'writes to an outside folder',
    act: ({ out }) => `fs.writeFileSync(${JSON.stringify(`${out}/run.log`)}, '');`,
    allow: ({ out }) => ({ paths: [out] }),
  },
])('a test file that $name judges no mutants until the line in the message is added', async ({ act, allow }) => {
  const world = { out: outsideFolder(), ...(await service()) };
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': `${FS}\nimport http from 'node:http';\n${AGES_TEST}${act(world)}\n`,
  });
  const { exitCode } = await cli(dir, [...QUICK, '--workers', '1']);
  const barred = JSON.parse(read(dir, 'reports/test-architect/report.json'));
  const [line] = /"allow": .*/.exec(barred.notices[0]);
  expect([exitCode, statusesOf(barred.mutations), JSON.parse(`{${line}}`)]).toEqual([
    2,
    ['not-measured'],
    { allow: allow(world) },
  ]);

  writeFiles(dir, { 'test-architect.config.json': `{ ${line} }` });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
});

test('a mutant in code that global setup runs is stopped there', async () => {
  const out = outsideFolder();
  const files = { ...removes(out), 'test/purge.test.js': AGES_TEST, 'src/ages.js': AGES };
  const setup = "import { run } from './src/purge.js';\nexport default async () => void (await run(true));";
  const report = await reviewOf(
    makeProject({
      ...files,
      'setup.js': setup,
      'vitest.config.js': "export default { test: { globalSetup: 'setup.js' } };",
    }),
    QUICK,
  );
  expect([read(out, 'ledger.dat'), statusesOf(unguarded(report, 'purge'))]).toEqual(['keep', ['ignored']]);
});

test('the base of --since is held too: its mutants, and its own code', { tags: 'slow' }, async () => {
  const out = outsideFolder();
  const today = { ...removes(out), ...guarded('prune', `fs.rmSync(${JSON.stringify(out)}, { recursive: true })`, FS) };
  const dir = makeProject({
    ...today,
    'src/prune.js': today['src/prune.js'].replace('if (isDryRun)', 'await act();\n  if (isDryRun)'),
  });
  await commitAll(dir);
  const edited = (file) => ({ [file]: today[file].replace('toBe', 'toEqual') });
  writeFiles(dir, {
    'src/prune.js': today['src/prune.js'],
    ...edited('test/purge.test.js'),
    ...edited('test/prune.test.js'),
  });
  const { notices } = await reviewOf(dir, [...QUICK, '--since', 'main']);
  expect([read(out, 'ledger.dat'), notices]).toEqual([
    'keep',
    expect.arrayContaining([expect.stringMatching(/at the merge base, test\/prune\.test\.js judged no mutants/)]),
  ]);
});

test('the TDD audit does not let the old code do what the new test forbids', async () => {
  const { port, requests } = await service();
  const today = guarded('drop', `await fetch('http://127.0.0.1:${port}/users/1', { method: 'DELETE' })`);
  const dir = makeProject({ ...today, 'src/drop.js': today['src/drop.js'].replace(/ +if \(isDryRun\).*\n/, '') });
  fs.rmSync(path.join(dir, 'test'), { recursive: true });
  await commitAll(dir);
  writeFiles(dir, {
    ...today,
    'evidence.md':
      '| Task | Test File | RED | GREEN |\n|---|---|---|---|\n| 1 | test/drop.test.js | Written | Passed |\n',
  });
  const { stdout } = await cli(dir, ['tdd', 'audit', '--evidence', 'evidence.md', '--since', 'main']);
  expect([requests, stdout]).toEqual([[], expect.stringContaining('RED not replayed for test/drop.test.js')]);
});

test("Stryker's mutants are held under the plugin, and count neither way", async () => {
  const out = outsideFolder();
  const config = {
    testRunner: 'test-architect',
    plugins: [path.join(REPO, 'dist/src/stryker-plugin/index.js')],
    reporters: ['json'],
    concurrency: 1,
  };
  const dir = makeProject({ ...removes(out), 'stryker.conf.json': JSON.stringify(config) });
  await execa(process.execPath, [path.join(REPO, 'node_modules/@stryker-mutator/core/bin/stryker.js'), 'run'], {
    cwd: dir,
  });
  const { mutants } = JSON.parse(read(dir, 'reports/mutation/mutation.json')).files['src/purge.js'];
  const stopped = { status: 'RuntimeError', statusReason: expect.stringContaining('tried to change') };
  expect([read(out, 'ledger.dat'), mutants.find(({ replacement }) => replacement === 'false')]).toMatchObject([
    'keep',
    stopped,
  ]);
});

test.skipIf(process.env.SAMPLE_PACKAGES)(
  "Stryker's mutants are held under --stock-runner, and count neither way",
  { tags: 'slow' },
  async () => {
    const out = outsideFolder();
    const files = removes(out);
    // Only Stryker has a mutant that changes the sum.
    const source =
      "import { act } from 'acts-purge';\nexport const run = async () => [() => 'would act', act][Math.sign(1 - 1)]();\n";
    const { mutations, notices } = await reviewOf(makeProject({ ...files, 'src/purge.js': source }), [
      '--stock-runner',
    ]);
    expect([read(out, 'ledger.dat'), mutations.find(({ original }) => original === '1 - 1')]).toMatchObject([
      'keep',
      { engine: 'stryker', status: 'ignored' },
    ]);
    expect(notices).toContainEqual(expect.stringContaining("in place of Stryker's runner"));
  },
);
