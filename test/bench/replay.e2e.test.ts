import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { read, REPO, scratchFolder, writeFiles } from '../support/project.js';
import { commit, git, makeRepository } from '../support/repository.js';

const replay = (...args) =>
  execa(process.execPath, [path.join(REPO, 'bench/replay/run.mjs'), ...args], {
    reject: false,
    env: { NO_COLOR: '1' },
  });

const testsOf = (...cases) => `import { expect, test } from 'vitest';
import { isAdult } from '../src/ages.js';
${cases.map(([age, is]) => `test('${age} is an adult: ${is}', () => expect(isAdult(${age})).toBe(${is}));`).join('\n')}
`;
const agesOf = (body) => `import { LIMIT } from 'limits';\nexport const isAdult = (age) => ${body};\n`;

/** A workspace whose last commit would break every earlier test, if that commit's `limits` were the one in use. */
function workspace() {
  const dir = makeRepository({
    'package.json': '{ "type": "module", "workspaces": ["limits", "app"] }',
    'limits/package.json': '{ "name": "limits", "type": "module", "main": "index.js" }',
    'limits/index.js': 'export const LIMIT = 18;\n',
    'app/package.json': '{ "name": "app", "type": "module", "dependencies": { "limits": "*" } }',
    'app/src/ages.js': agesOf('age > LIMIT'),
    'app/test/ages.test.js': testsOf([17, false], [30, true]),
    'app/test/colour.test.js': `import { expect, test } from 'vitest';
test('colour is not turned off', () => expect(process.env.NO_COLOR).toBeUndefined());
`,
    'app/test/service.test.js': 'throw new Error("needs a service");\n',
  });
  fs.mkdirSync(path.join(dir, 'app/node_modules'));
  fs.symlinkSync('../../limits', path.join(dir, 'app/node_modules/limits'));
  const ids = [
    {
      'app/src/ages.js': agesOf('age >= LIMIT'),
      'app/test/ages.test.js': testsOf([17, false], [18, true], [30, true]),
    },
    {
      'app/src/ages.js': agesOf('LIMIT <= age'),
      'app/test/ages.test.js': testsOf([17, false], [18, true], [40, true]),
    },
    { 'app/README.md': 'Ages' },
    { 'limits/index.js': 'export const LIMIT = 99;\n' },
  ].map((files) => (commit(dir, files), git(dir, 'rev-parse', '--short=10', 'HEAD')));
  return { dir, ids };
}

test.skipIf(process.platform === 'win32')(
  'replays the commits that change code, tells a real fix, resumes, and leaves the clone alone',
  { tags: ['slow'] },
  async () => {
    const { dir, ids } = workspace();
    const state = () => [
      git(dir, 'for-each-ref'),
      git(dir, 'count-objects'),
      fs.readdirSync(dir, { recursive: true }).length,
    ];
    const [before, out] = [state(), scratchFolder()];
    const args = [dir, '--project', 'app', '--omit', 'app/test/service.test.js', '--out', out];
    const name = `${path.basename(dir)}-app`;
    expect((await replay(...args)).stdout).toContain('| Real fixes | 1 | 1 |');

    const [fix, refactoring] = ids.slice(0, 2).map((id) => JSON.parse(read(out, `${name}/${id}/result.json`)));
    expect(fix).toMatchObject({
      plain: { exitCode: 0 },
      review: { exitCode: 0, decision: 'APPROVED' },
      ownTests: [{ file: 'app/test/ages.test.js', test: '18 is an adult: true' }],
    });
    const testsIn = (folder) => JSON.parse(read(out, `${name}/${ids[0]}/${folder}/report.json`)).suite.tests;
    expect([testsIn('review'), testsIn('without-tests')]).toEqual([3, 2]);
    expect([refactoring.ownTests, refactoring.withoutTests]).toEqual([[], undefined]);
    expect((await replay(...args)).stdout).toContain('0 of 2 commits to replay');
    expect(state()).toEqual(before);
  },
);

test('counts blocked commits by their labels, and pinned hunks by the ground truth', async () => {
  const out = scratchFolder();
  const review = (exitCode, seconds, status = 'pinned') => ({ exitCode, seconds, hunks: [{ status }], findings: [] });
  const results = {
    a: { review: review(1, 1) },
    b: { review: review(1, 2) },
    c: { review: review(0, 4), withoutTests: review(0, 1), oldTests: [] },
    d: { review: review(0, 40, 'unpinned'), withoutTests: review(0, 1, 'unpinned') },
  };
  for (const [id, result] of Object.entries(results)) {
    const plain = { exitCode: 0, seconds: 4 };
    writeFiles(out, {
      [`shop/${id}/result.json`]: JSON.stringify({ project: 'shop', id, subject: 'Fix', plain, ...result }),
    });
  }
  writeFiles(out, { 'labels.json': '{ "a": { "objects": true } }' });
  const { stdout } = await replay('--out', out);
  expect(stdout).toContain('| Median review, in plain runs | 0.75 | 0.75 |');
  expect(stdout.split('\n\n').slice(1)).toEqual([
    'Blocked, and a maintainer would object:\n- shop/a Fix',
    'Blocked, with no label yet:\n- shop/b Fix',
    'Real fixes with no pinned hunk:\n- shop/d Fix',
    'Without their tests: pinned, though no old test fails on the old code:\n- shop/c Fix',
  ]);
});
