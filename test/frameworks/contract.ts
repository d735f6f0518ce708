import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { issuesOf, reviewOf } from '../engine/review-of.js';
import { linkPackages, REPO, writeFiles } from '../support/project.js';
import { asJavaScript } from './ported.js';

// Each folder is a small project in a situation that trips mutation tools. Its expected verdicts come from real edits and plain runs.
const FIXTURES = path.join(REPO, 'test/fixtures/engine');
const PACKAGES = ['react', 'react-dom', '@testing-library/react', '@testing-library/dom'];
const STATUSES = { killed: 'detected', timeout: 'detected' };
const AUTO_FAILS = { 'flaky-test': 'AF-004', 'order-dependent-test': 'AF-005' };
const NEED_THEIR_OWN_ROOT = ['process-chdir', 'projects-workspace-link'];

const expectedIn = (name) => JSON.parse(fs.readFileSync(path.join(FIXTURES, name, 'expected.json'), 'utf8'));

/**
 * What every test framework must pass. The chosen situations are reviewed together, which is quicker, and `-t NAME` reviews
 * one alone. `port` rewrites a fixture's copy for the framework, `configOf` gives the files that tie the copies together,
 * and `cannotApply` has the reason for each fixture that the framework cannot express.
 */
export function frameworkContract({ packages, script, port, configOf, cannotApply = {}, depth = 'standard' }) {
  let scratch;
  let together = [];
  let batch;

  const reviewAt = async (root, folders) => {
    const home = `${root}-home`;
    fs.mkdirSync(home, { recursive: true });
    for (const [name, folder] of folders) copyFixture(name, path.join(root, folder), root, port);
    linkPackages(root, [...packages, ...PACKAGES]);
    const { workspaces } = folders[0][1] ? {} : JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
    writeFiles(root, {
      'package.json': JSON.stringify({ type: 'module', workspaces, scripts: { test: script } }),
      // The expected verdicts are of ts-morph's mutants, and Stryker's would triple the time.
      'stryker.conf.json': '{ "mutate": ["packages/snapshots/src/*"] }',
      ...configOf?.(folders),
    });
    const before = filesIn(root);
    const report = await reviewOf(root, ['--depth', depth, '--no-cache', '--workers', '2'], { env: { HOME: home } });
    const after = filesIn(root);
    return { home, report, changed: Object.keys(before).filter((file) => before[file] !== after[file]) };
  };
  const reviewTogether = () =>
    reviewAt(
      path.join(scratch, 'together'),
      together.map((name) => [name, `packages/${name}`]),
    );

  describe('the framework contract', () => {
    // eslint-disable-next-line no-empty-pattern
    beforeAll(({}, suite) => {
      scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ta-test-')));
      const chosen = suite.tasks.filter(({ mode }) => mode === 'run').map(({ name }) => name);
      const shared = chosen.filter((name) => !NEED_THEIR_OWN_ROOT.includes(name));
      if (shared.length > 1) together = shared;
    });
    afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

    for (const name of fs.readdirSync(FIXTURES).filter((each) => !(each in cannotApply)))
      test(name, async () => {
        const prefix = together.includes(name) ? `packages/${name}/` : '';
        const { home, report, changed } = await (prefix
          ? (batch ??= reviewTogether())
          : reviewAt(path.join(scratch, name), [[name, '']]));
        const { mutants, autoFail = [] } = expectedIn(name);
        const own = ({ file_path }) => file_path.startsWith(prefix);
        const found = issuesOf(report).filter(own);

        expect({
          mutants: mutants.map((mutant) => ({
            ...mutant,
            status: statusOf(report, { ...mutant, file: port ? asJavaScript(mutant.file) : mutant.file }, prefix),
          })),
          autoFail: [...new Set(found.flatMap(({ rule }) => AUTO_FAILS[rule] ?? []))],
          unmeasured: report.mutations.filter(own).filter(({ status }) => status === 'not-measured'),
          changedFiles: changed.filter((file) => file.startsWith(prefix)),
          inHome: fs.readdirSync(home),
        }).toEqual({
          mutants,
          autoFail,
          unmeasured: [],
          changedFiles: [],
          inHome: [],
        });
      });
  });
}

function copyFixture(name, dir, root, port) {
  const { links = {}, copies = {} } = expectedIn(name);
  fs.cpSync(path.join(FIXTURES, name), dir, { recursive: true });
  port?.(dir);
  for (const [packageName, folder] of Object.entries({ ...links, ...copies })) {
    const place = path.join(root, 'node_modules', packageName);
    fs.mkdirSync(path.dirname(place), { recursive: true });
    if (packageName in links) fs.symlinkSync(path.join(dir, folder), place, 'junction');
    else fs.cpSync(path.join(dir, folder), place, { recursive: true });
  }
}

function statusOf(report, { file, line, family }, prefix) {
  const found = report.mutations.filter(
    (m) => m.engine === 'ts-morph' && m.file_path === prefix + file && m.line_number === line && m.family === family,
  );
  return [...new Set(found.map(({ status }) => STATUSES[status] ?? status))].join() || 'absent';
}

/** The content of each file, apart from the packages that are linked. */
function filesIn(dir, folder = '') {
  const entries = fs.readdirSync(path.join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = folder + entry.name;
    if (entry.isDirectory()) return Object.entries(filesIn(dir, `${file}/`));
    return entry.isFile() ? [[file, fs.readFileSync(path.join(dir, file), 'hex')]] : [];
  });
  return Object.fromEntries(entries);
}
