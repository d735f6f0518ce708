// Installs the package as a user would, outside the checkout, and reviews the strong example with it.
// usage: node scripts/check-install.mjs [npm|pnpm]... [pack|git]...     (all four pairs by default; run it under each Node version)
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execaSync } from 'execa';

const REPO = fileURLToPath(new URL('..', import.meta.url));
const words = process.argv.slice(2);
const chosen = (choices) =>
  choices.some((choice) => words.includes(choice)) ? choices.filter((choice) => words.includes(choice)) : choices;
const scratch = fs.mkdtempSync(path.join(fs.realpathSync(os.tmpdir()), 'test-architect-install-'));

const MANAGERS = {
  npm: {
    add: ['npm', 'install', '--save-dev', '--no-audit', '--no-fund'],
    start: ['node_modules/.bin/test-architect'],
  },
  pnpm: {
    add: ['npx', '--yes', 'pnpm@10', 'add', '--save-dev'],
    start: ['npx', '--yes', 'pnpm@10', 'exec', 'test-architect'],
  },
};
const SOURCES = {
  pack: () =>
    path.join(
      scratch,
      execaSync('npm', ['pack', '--silent', '--pack-destination', scratch], { cwd: REPO }).stdout.split('\n').at(-1),
    ),
  // This installs the last commit, not the working tree.
  git: () => `git+${pathToFileURL(REPO).href.replace(/\/$/, '')}`,
};

function check(manager, sourceName, source) {
  const dir = path.join(scratch, `${manager}-${sourceName}`);
  const run = ([command, ...args], ...more) =>
    execaSync(command, [...args, ...more], { cwd: dir, maxBuffer: 2 ** 28 }).stdout;
  for (const folder of ['src', 'test'])
    fs.cpSync(path.join(REPO, 'examples/strong', folder), path.join(dir, folder), { recursive: true });
  fs.writeFileSync(path.join(dir, 'package.json'), '{ "name": "sample", "private": true, "type": "module" }');
  // pnpm builds a package from git only when told that it may.
  if (manager === 'pnpm' && sourceName === 'git') {
    const allowed = `test-architect@${source}#${execaSync('git', ['rev-parse', 'HEAD'], { cwd: REPO }).stdout}`;
    fs.writeFileSync(path.join(dir, 'pnpm-workspace.yaml'), `allowBuilds: ${JSON.stringify({ [allowed]: true })}\n`);
  }
  run(MANAGERS[manager].add, 'vitest@4', source);

  const report = JSON.parse(run(MANAGERS[manager].start, '--format', 'json'));
  assert.equal(report.result.decision, 'APPROVED');
  assert.deepEqual(
    new Set(report.mutations.filter(({ status }) => status === 'killed').map(({ engine }) => engine)),
    new Set(['ts-morph', 'stryker']),
  );
  assert.ok(fs.existsSync(path.join(dir, 'reports/test-architect/index.html')));
  const exported =
    "Promise.all([import('test-architect'), import('test-architect/stryker')]).then(([a, b]) => console.log(typeof a.review, b.strykerPlugins.length))";
  assert.equal(run([process.execPath, '--eval', exported]), 'function 1');
  console.log(`ok: ${manager}, ${sourceName}, Node ${process.versions.node}`);
}

try {
  for (const sourceName of chosen(Object.keys(SOURCES))) {
    const source = SOURCES[sourceName]();
    for (const manager of chosen(Object.keys(MANAGERS))) check(manager, sourceName, source);
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
