import { expect, onTestFinished, test } from 'vitest';
import { vitest } from '../../src/frameworks/vitest/index.js';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { findSecrets } from '../../src/project/secrets.js';
import { openPool } from '../../src/runner/pool.js';
import { guardRunner } from '../../src/search/guarded-runner.js';
import { verify } from '../../src/search/verify.js';
import { makeProject } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';
import { candidateOf, mutantOf, STYLE } from '../search/candidates.js';
import { apiOf, call, equals, exported, FILE } from '../search/scenarios.js';

const TEST_FILE = 'test/shop.test.ts';
const SOURCE = `import fs from 'node:fs';
let parcels = 0;
export const ship = (grams) => (parcels++, grams > 500 ? 9 : 4);
export const shipped = () => parcels + 1;
export const label = () => (fs.writeFileSync('label.txt', 'post'), 2);
export const rate = () => 3;
export const scale = { _weigh: () => 7 };
`;
const edit = (id, original, replacement) => [id, mutantOf(id, SOURCE.indexOf(original), original, replacement)];
const MUTANTS = new Map([
  edit('shift', '> 500', '>= 500'),
  edit('count', '+ 1', '- 1'),
  edit('label', '2)', '0)'),
  edit('same', '3;', '3.0;'),
  edit('weigh', '7', '0'),
]);
const expecting = (step, value, ...kills) => candidateOf([step], equals(value), { kills });
const KILLER = () => expecting(call(0, 'ship', 500), 4, 'shift');
const NON_EMPTY_CASE = () => expecting(call(0, 'ship', 900), 9);

/** Verifies candidates that no search would make, on a real project. */
async function openVerifier() {
  const files = { [FILE]: SOURCE, [TEST_FILE]: '' };
  const root = makeProject(files);
  const pool = await openPool({ root, config: DEFAULT_CONFIG, frameworks: [vitest], configFile: null }, 1);
  onTestFinished(() => pool.close());
  const place = { framework: 'vitest', file: { file: TEST_FILE, project: '' } };
  const runner = await guardRunner(pool.first, place, root, findSecrets(root));
  return async (candidates, leftMs = Infinity) => {
    const rejected = {};
    const file = await verify(candidates, {
      runner,
      mayShowSecret: () => false,
      project: syntaxOf(files).project,
      testProject: '',
      options: { file: TEST_FILE, style: STYLE, api: apiOf(), mutants: MUTANTS },
      leftMs: () => leftMs,
      reject: (id, why) => (rejected[id] = why),
    });
    return { kept: file && file.tests.map(({ call: text }) => text), rejected };
  };
}

test('verification drops each unsound test and keeps the rest', { tags: 'slow' }, async () => {
  const verified = await openVerifier();

  expect(
    await verified([
      KILLER(),
      // True only after one call of `ship`, as in the forward run.
      expecting(call(0, 'shipped'), 2, 'count'),
      expecting(call(0, 'rate'), 3, 'same'),
      expecting({ id: 0, callee: exported('scale', '_weigh'), args: [] }, 7, 'weigh'),
    ]),
  ).toEqual({
    kept: ['ship(500)'],
    rejected: {
      count: expect.stringContaining('depends on earlier calls'),
      same: expect.stringContaining('did not fail with the real edit'),
      weigh: 'An input told them apart, but its test breaks the rule private-member.',
    },
  });
  expect(await verified([KILLER(), expecting(call(0, 'label'), 2, 'label'), NON_EMPTY_CASE()])).toEqual({
    kept: ['ship(500)', 'ship(900)'],
    rejected: { label: 'An input told them apart, but its test was seen to touch files.' },
  });
  expect(await verified([NON_EMPTY_CASE()])).toEqual({ kept: null, rejected: {} });
  expect(await verified([KILLER()], 1)).toEqual({ kept: null, rejected: { shift: 'The budget ran out first.' } });
});
