import fs from 'node:fs';
import { expect, test } from 'vitest';
import { acceptFindings } from '../../src/cli/publish.js';
import { BASELINE_FILE, readBaseline } from '../../src/project/baseline-file.js';
import { decide } from '../../src/rubric/decide.js';
import { mutants, TEST_FILE, tests } from '../rubric/evidence.js';
import { read, scratchFolder } from '../support/project.js';
import { soundEvidence, unjudgedEvidence } from './evidence.js';
import { outcomeOf } from './in-process.js';

const accept = (dir, evidence) => outcomeOf(dir, () => acceptFindings(dir, evidence));
const CAUGHT = [...mutants(1, 'logic', 'killed'), ...mutants(1, 'guard', 'killed')];
const survivors = (count, fields = {}) =>
  soundEvidence({ mutants: [...CAUGHT, ...mutants(count, 'boundary', 'survived')], ...fields });

test.each([
  [0, '0 known findings'],
  [1, '1 known finding'],
])('writes %i uncaught as "%s", and keeps the score', async (count, known) => {
  const dir = scratchFolder();
  const evidence = survivors(count);
  expect(await accept(dir, evidence)).toEqual({
    exitCode: 0,
    stderr: '',
    stdout: `Wrote ${known} to ${BASELINE_FILE}. The score stays ${decide(evidence).result.score}/100.\nCommit the file: from now on, only new findings block.\n`,
  });
  expect(readBaseline(dir)).toHaveLength(count);
});

test('counts what it adds to an earlier baseline and what it removes', async () => {
  const dir = scratchFolder();
  await accept(dir, survivors(1));
  const { stdout } = await accept(dir, survivors(3, { baseline: [...readBaseline(dir), 'vague-name:mended'] }));
  expect(stdout).toContain(`Wrote 3 known findings to ${BASELINE_FILE} (2 added, 1 removed).`);
});

test('accepts a finding that blocks', async () => {
  const dir = scratchFolder();
  const { exitCode } = await accept(
    dir,
    survivors(1, { strict: true, ruleSettings: { 'uncaught-boundary-shift': 'high' } }),
  );
  expect([exitCode, JSON.parse(read(dir, BASELINE_FILE)).findings.map(({ rule }) => rule)]).toEqual([
    0,
    ['uncaught-boundary-shift'],
  ]);
});

test('leaves out a finding that is waived', async () => {
  const dir = scratchFolder();
  const waiver = {
    file: 'src/till.ts',
    line: 1,
    fromLine: 1,
    toLine: 1,
    target: 'uncaught-boundary-shift',
    reason: 'equivalent',
  };
  await accept(dir, survivors(1, { waivers: [waiver] }));
  expect(readBaseline(dir)).toEqual([]);
});

test.each([
  [1, 1],
  [11, 10],
])('failing tests cannot be known debt: of %i it names %i', async (failing, named) => {
  const suite = [...tests(failing, 'throwing', { state: 'failed' }), ...tests(1, 'sound', { takes: ['price'] })];
  const { exitCode, stdout } = await accept(scratchFolder(), soundEvidence({ tests: suite }));
  const blockers = stdout.split('\n').slice(2, -1);
  expect([exitCode, blockers.length, blockers[0]]).toEqual([
    1,
    named,
    `Still blocks, and cannot be known debt: ${TEST_FILE}:3 Failing test`,
  ]);
});

test('writes nothing when too little was measured', async () => {
  const dir = scratchFolder();
  const { error } = await accept(dir, unjudgedEvidence());
  expect(error).toMatch(
    /^No baseline was written: too little could be measured\.\n.*1 of 1 mutant could not be judged/,
  );
  expect(fs.readdirSync(dir)).toEqual([]);
});

test('writes nothing for a suite that does not run, and gives the cause and the fix', async () => {
  const dir = scratchFolder();
  const failure = {
    kind: 'will-not-run',
    message: "Cannot find package 'pg'\nimported from db.js",
    fix: 'Run `npm install`.',
    file: 'db.js',
    line: 1,
  };
  expect(await accept(dir, soundEvidence({ run: null, failure }))).toEqual({
    exitCode: 1,
    stderr: '',
    stdout:
      "No baseline was written: a suite that does not run cannot be known debt.\nCannot find package 'pg'\nimported from db.js\nRun `npm install`.\n",
  });
  expect(fs.readdirSync(dir)).toEqual([]);
});
