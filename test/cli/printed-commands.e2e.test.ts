/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { renderReview } from '../../src/index.js';
import { FORMATS } from '../../src/report/options.js';
import { AGES, AGES_TEST, issuesOf, reviewOf } from '../engine/review-of.js';
import { CLI, cli, makeProject, read, REPO, scratchFolder, writeFiles } from '../support/project.js';

const BIN = 'node_modules/.bin/test-architect';
const PROJECT = { 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST };
const LISTED = { 'package.json': '{ "type": "module", "devDependencies": { "test-architect": "file:tool.tgz" } }' };
const SHIPPED = [
  'README.md',
  'action.yml',
  'assets',
  'bench',
  'docs',
  'examples',
  'mutators',
  'reports/scorecard.md',
  'schemas',
  'scripts',
  'src',
  'templates',
];

const FETCHER =
  /npx|pnpx|bunx|(?:npm|bun) x|npm exec|(?:pnpm|yarn) dlx|(?:npm|pnpm|yarn|bun) (?:global )?(?:i|install|add|update|upgrade|up)/;
const BY_NAME = new RegExp(
  `\\b(?:${FETCHER.source})(?: +[-\\w@=.]+)*?(?: +| +--package=)['"]?test-architect(?![\\w/-])`,
);
const BY_ADDRESS = /https?:\/\/\S*\/test-architect\b|uses: *[\w-]+\/test-architect\b/;
const fetching = (text) => text.split('\n').filter((line) => BY_NAME.test(line) || BY_ADDRESS.test(line));

function textsUnder(place) {
  const files = fs.statSync(place).isFile()
    ? [place]
    : fs.readdirSync(place, { recursive: true }).map((name) => path.join(place, name));
  // A review of an example leaves its reports and its cache there.
  const isLeftOver = (file) => /node_modules|examples.*reports/.test(path.relative(path.dirname(place), file));
  return files
    .filter((file) => !isLeftOver(file) && fs.statSync(file).isFile())
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join('\n');
}

const recheckIn = (report) => issuesOf(report, 'uncaught-boundary-shift')[0].command;

test('the check knows a command that could fetch the name', () => {
  const bad = [
    'npx test-architect',
    'npx --no -- test-architect',
    'bunx test-architect@1',
    'npm i -D vitest test-architect',
    'yarn dlx test-architect',
  ];
  expect(fetching([...bad, BIN, 'pnpm exec test-architect', 'npm install ./test-architect-1.tgz'].join('\n'))).toEqual(
    bad,
  );
});

test.each(SHIPPED)('nothing in %s could fetch our name', (place) => {
  expect(fetching(textsUnder(path.join(REPO, place)))).toEqual([]);
});

test.each([
  ['package-lock.json', 'github', BIN],
  ['pnpm-lock.yaml', 'gitlab', 'pnpm exec test-architect'],
  ['yarn.lock', 'github', 'yarn run test-architect'],
  ['bun.lock', 'gitlab', 'bun run test-architect'],
])('beside %s, init for %s prints and writes %s', async (lockfile, ci, start) => {
  const dir = makeProject({ [lockfile]: '' });
  const { stdout } = await cli(dir, ['init', '--nightly', '--ci', ci]);
  const workflows = textsUnder(path.join(dir, `.${ci}`));
  expect(fetching(stdout + workflows)).toEqual([]);
  expect(stdout).toContain(`Review the suite: ${start}\n`);
  expect([...workflows.matchAll(/(?:run:|-) (.*) (?:--since|--depth|merge) /g)].map(([, command]) => command)).toEqual([
    start,
    start,
    start,
  ]);
});

test.skipIf(process.platform === 'win32')(
  'a recheck works when pasted where the review ran, with or without a copy in the project',
  async () => {
    const top = makeProject({ 'package.json': '{ "workspaces": ["apps/*"] }' });
    writeFiles(path.join(top, 'apps/my shop'), { ...PROJECT, 'package.json': '{ "type": "module" }' });
    const offered = async () => recheckIn(await reviewOf(top, ['apps/my shop', '--depth', 'quick']));
    const withoutCopy = await offered();
    fs.mkdirSync(path.join(top, 'node_modules/.bin'), { recursive: true });
    fs.writeFileSync(path.join(top, BIN), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, { mode: 0o755 });
    const withCopy = await offered();

    expect(withCopy).toMatch(`${BIN} 'apps/my shop' --mutant `);
    for (const command of [withoutCopy, withCopy]) {
      expect(await execa(command, { cwd: top, shell: true, reject: false })).toMatchObject({
        exitCode: 1,
        stdout: expect.stringContaining('age > 64'),
      });
    }
  },
);

test('a review, its cached twin, a merge and a stored report all use the package manager', async () => {
  const failing = `${AGES_TEST}test('ten is adult', () => expect(isAdult(10)).toBe(true));\n`;
  const dir = makeProject({ ...PROJECT, ...LISTED, 'test/young.test.js': failing, 'pnpm-lock.yaml': '' });
  const shard = scratchFolder();
  await cli(dir, ['--depth', 'quick', '--workers', '1', '--shard', '1/1', '--out', shard]);
  const reports = [await reviewOf(dir, ['--depth', 'quick']), await reviewOf(dir, ['--depth', 'quick'])];
  reports.push(JSON.parse((await cli(dir, ['merge', shard, '--format', 'json'])).stdout));

  for (const report of reports) {
    expect(recheckIn(report)).toMatch(/^pnpm exec test-architect --mutant \S+$/);
    expect(issuesOf(report, 'failing-test')[0].command).toBe(
      "pnpm exec vitest run test/young.test.js -t 'ten is adult$'",
    );
  }
  expect(read(dir, 'reports/test-architect/report.sarif')).toContain('run: pnpm exec test-architect explain');
  expect(textsUnder(path.join(dir, 'reports'))).not.toContain('npx ');
  const stored = JSON.parse(
    JSON.stringify(reports[0]).replaceAll('"command":"pnpm exec test-architect', '"command":"npx test-architect'),
  );
  expect(FORMATS.flatMap((format) => fetching(renderReview(stored, format, { dir })))).toEqual([]);
});

test('hints and the TDD commands use the package manager', async () => {
  const dir = makeProject({ ...PROJECT, ...LISTED, 'bun.lock': '' });
  expect((await cli(dir, ['tdd', 'report'])).stderr).toContain('`bun run test-architect tdd start`');
  await cli(dir, [
    'tdd',
    'start',
    '--behavior',
    'knows a child',
    '--impl',
    'src/ages.js',
    '--test',
    'test/ages.test.js',
  ]);
  expect(JSON.parse((await cli(dir, ['tdd', 'red', '--format', 'json'])).stdout).red.command).toBe(
    'bun run vitest run test/ages.test.js',
  );
});
