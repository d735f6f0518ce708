import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { issuesOf } from '../engine/review-of.js';
import { linkPackages, REPO, writeFiles } from '../support/project.js';

// Each folder is a small project in a situation that trips mutation tools. Its expected verdicts come from real edits and plain runs.
const FIXTURES = path.join(REPO, 'test/fixtures/engine');
const PACKAGES = ['vitest', 'jsdom', 'react', 'react-dom', '@testing-library/react', '@testing-library/dom'];
const STATUSES = { killed: 'detected', timeout: 'detected' };
const AUTO_FAILS = { 'flaky-test': 'AF-004', 'order-dependent-test': 'AF-005' };
const NEED_THEIR_OWN_ROOT = ['process-chdir', 'projects-workspace-link'];

const expectedIn = (name) => JSON.parse(fs.readFileSync(path.join(FIXTURES, name, 'expected.json'), 'utf8'));

/** A quick review mutates three functions. */
const leastDepth = (folders) =>
  folders.flatMap(([name]) => expectedIn(name).mutants).length > 3 ? 'standard' : 'quick';

/**
 * What every test framework must pass. `review(dir, home, depth)` gives the report of a project, at that depth or more.
 * A framework that has projects reviews the chosen situations together, which is quicker.
 * `-t NAME` reviews that one alone.
 */
export function frameworkContract({ review, hasProjects = false, canReorder = true }) {
  let scratch;
  let together = [];
  let batch;

  const reviewAt = async (root, folders) => {
    const home = `${root}-home`;
    fs.mkdirSync(home, { recursive: true });
    linkPackages(root, PACKAGES);
    for (const [name, folder] of folders) copyFixture(name, path.join(root, folder), root);
    return { root, home, report: await review(root, home, leastDepth(folders)) };
  };
  const reviewTogether = () => {
    const root = path.join(scratch, 'together');
    writeFiles(root, {
      'package.json': '{ "type": "module" }',
      'vitest.config.mjs': "export default { test: { projects: ['packages/*'] } };",
      // The expected verdicts are of ts-morph's mutants, and Stryker's would triple the time.
      'stryker.conf.json': '{ "mutate": ["packages/snapshots/src/*"] }',
    });
    const folders = together.map((name) => [name, `packages/${name}`]);
    return reviewAt(root, folders);
  };

  describe('the framework contract', () => {
    // eslint-disable-next-line no-empty-pattern
    beforeAll(({}, suite) => {
      scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ta-test-')));
      const chosen = suite.tasks.filter(({ mode }) => mode === 'run').map(({ name }) => name);
      const shared = chosen.filter((name) => !NEED_THEIR_OWN_ROOT.includes(name));
      if (hasProjects && shared.length > 1) together = shared;
    });
    afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

    for (const name of fs.readdirSync(FIXTURES))
      test(name, { concurrent: !hasProjects }, async () => {
        const prefix = together.includes(name) ? `packages/${name}/` : '';
        const { root, home, report } = await (prefix
          ? (batch ??= reviewTogether())
          : reviewAt(path.join(scratch, name), [[name, '']]));
        const { mutants, autoFail = [] } = expectedIn(name);
        const own = ({ file_path }) => file_path.startsWith(prefix);
        const found = issuesOf(report).filter(own);

        expect({
          mutants: mutants.map((mutant) => ({ ...mutant, status: statusOf(report, mutant, prefix) })),
          autoFail: [...new Set(found.flatMap(({ rule }) => AUTO_FAILS[rule] ?? []))],
          unmeasured: report.mutations.filter(own).filter(({ status }) => status === 'not-measured'),
          changedFiles: changedFiles(name, path.join(root, prefix)),
          inHome: fs.readdirSync(home),
        }).toEqual({
          mutants,
          // Without reordering, a dependence on order is not measured, and must not be claimed.
          autoFail: autoFail.filter((id) => canReorder || id !== AUTO_FAILS['order-dependent-test']),
          unmeasured: [],
          changedFiles: [],
          inHome: [],
        });
      });
  });
}

function copyFixture(name, dir, root) {
  const { links = {}, copies = {} } = expectedIn(name);
  fs.cpSync(path.join(FIXTURES, name), dir, { recursive: true });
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

function changedFiles(name, dir) {
  const fixture = path.join(FIXTURES, name);
  const files = fs
    .readdirSync(fixture, { recursive: true })
    .filter((file) => fs.statSync(path.join(fixture, file)).isFile());
  const isSame = (file) =>
    fs.existsSync(path.join(dir, file)) &&
    fs.readFileSync(path.join(dir, file)).equals(fs.readFileSync(path.join(fixture, file)));
  return files.filter((file) => !isSame(file));
}
