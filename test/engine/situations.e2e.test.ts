import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { linkPackages, REPO, scratchFolder, writeFiles } from '../support/project.js';
import { issuesOf, reviewOf } from './review-of.js';

// Each folder is a small project in a situation that trips mutation tools. Its expected verdicts come from real edits and plain Vitest.
const FIXTURES = path.join(REPO, 'test/fixtures/engine');
const PACKAGES = ['vitest', 'jsdom', 'react', 'react-dom', '@testing-library/react', '@testing-library/dom'];
const STATUSES = { killed: 'detected', timeout: 'detected' };
const AUTO_FAILS = { 'flaky-test': 'AF-004', 'order-dependent-test': 'AF-005' };
const NEED_THEIR_OWN_ROOT = ['process-chdir', 'projects-workspace-link'];

const expectedIn = (name) => JSON.parse(fs.readFileSync(path.join(FIXTURES, name, 'expected.json'), 'utf8'));

function stage(name, dir, root) {
  const { links = {}, copies = {} } = expectedIn(name);
  fs.cpSync(path.join(FIXTURES, name), dir, { recursive: true });
  for (const [packageName, folder] of Object.entries({ ...links, ...copies })) {
    const place = path.join(root, 'node_modules', packageName);
    fs.mkdirSync(path.dirname(place), { recursive: true });
    if (packageName in links) fs.symlinkSync(path.join(dir, folder), place, 'junction');
    else fs.cpSync(path.join(dir, folder), place, { recursive: true });
  }
}

function verdictsIn(report, name, prefix) {
  return expectedIn(name).mutants.map(({ file, line, family }) => {
    const found = report.mutations.filter(
      (m) => m.engine === 'ts-morph' && m.file_path === prefix + file && m.line_number === line && m.family === family,
    );
    return {
      file,
      line,
      family,
      status: [...new Set(found.map(({ status }) => STATUSES[status] ?? status))].join() || 'absent',
    };
  });
}

describe('situations reviewed together, as the projects of one monorepo', () => {
  const names = fs.readdirSync(FIXTURES).filter((name) => !NEED_THEIR_OWN_ROOT.includes(name));
  let scratch;
  let report;

  beforeAll(async () => {
    scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ta-test-')));
    const root = path.join(scratch, 'project');
    writeFiles(root, {
      'package.json': '{ "type": "module" }',
      'vitest.config.mjs': "export default { test: { projects: ['packages/*'] } };",
    });
    // The expected verdicts are of ts-morph's mutants, and Stryker's would triple the time.
    writeFiles(root, { 'stryker.conf.json': '{ "mutate": ["packages/snapshots/src/*"] }' });
    fs.mkdirSync(path.join(scratch, 'home'));
    linkPackages(root, PACKAGES);
    for (const name of names) stage(name, path.join(root, 'packages', name), root);
    report = await reviewOf(root, ['--depth', 'full', '--no-cache', '--workers', '2'], {
      env: { HOME: path.join(scratch, 'home') },
    });
  }, 600_000);

  afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

  test.for(names)('%s gets the verdicts of plain Vitest', (name) => {
    expect(verdictsIn(report, name, `packages/${name}/`)).toEqual(expectedIn(name).mutants);
  });

  test.for(names)('%s is called flaky or order-dependent only if it is', (name) => {
    const own = issuesOf(report).filter(({ file_path }) => file_path.startsWith(`packages/${name}/`));
    const found = [...new Set(own.flatMap(({ rule }) => AUTO_FAILS[rule] ?? []))];
    expect(found).toEqual(expectedIn(name).autoFail ?? []);
  });

  test('no mutant writes to the home folder', () => {
    expect(fs.readdirSync(path.join(scratch, 'home'))).toEqual([]);
  });

  test('a file that a mutant deletes is still in the project', () => {
    const draft = 'deletes-a-project-file/test/draft.txt';
    expect(fs.readFileSync(path.join(scratch, 'project/packages', draft), 'utf8')).toBe(
      fs.readFileSync(path.join(FIXTURES, draft), 'utf8'),
    );
  });

  test('every mutant is measured', () => {
    expect(report.mutations.filter(({ status }) => status === 'not-measured')).toEqual([]);
  });
});

test.for(NEED_THEIR_OWN_ROOT)('%s gets the verdicts of plain Vitest', async (name) => {
  const dir = scratchFolder();
  stage(name, dir, dir);
  linkPackages(dir);
  expect(verdictsIn(await reviewOf(dir, ['--depth', 'full']), name, '')).toEqual(expectedIn(name).mutants);
});
