import { describe, expect, test } from 'vitest';
import { examineSuite } from '../../src/review/examine-suite.js';
import { matchTests } from '../../src/review/suite-run.js';
import { CART, FAILED, scriptedBench, TAX, withTest } from './scripted-bench.js';

const REACH = 7;
const CODE = { texts: new Map(), probeCount: 8, mutants: new Map([['shift', { reach: REACH }]]) };
const ON_A_PORT = { effects: ['shared-resource'] };
const WRITING = { answer: () => ({ effects: ['writes'] }) };
const CART_BREAKS_TAX = {
  ...WRITING,
  runTogether: async (files) =>
    files.length === 2 && files[0].file === CART
      ? [{ file: TAX, project: '', index: 0, error: 'The till is taken' }]
      : [],
};

async function examine(script, options = {}) {
  const bench = scriptedBench(script);
  const steps = [];
  const onProgress = ({ step, done, total }) => steps.push(`${step} ${done}/${total}`);
  const { baselines, independence, filesLeftOut } = await examineSuite(
    bench,
    bench.pool.first.info.testFiles,
    CODE,
    matchTests(bench.testFiles),
    { mutants: [], depth: 'quick', seed: 1, onProgress, ...options },
  );
  return {
    ...independence,
    findings: independence.findings.map(({ kind, test: { file } }) => `${kind} ${file}`),
    repeated: baselines.filter(({ selectable }) => selectable).map(({ file }) => file.file),
    filesLeftOut,
    steps,
  };
}

describe('examineSuite', () => {
  const ONE_PASS = ['run 0/2', 'run 1/2', 'run 2/2'];

  test('repeats and reorders every file of a sound suite', async () => {
    expect(await examine({}, { depth: 'standard' })).toEqual({
      findings: [],
      filesChecked: [CART, TAX],
      testsRunAlone: 2,
      repeated: [CART, TAX],
      filesLeftOut: 0,
      steps: ONE_PASS,
    });
  });

  test.each([
    ['is not under review', { checked: (file) => file === TAX }, [TAX]],
    [
      'is not under review and reaches a mutant',
      { checked: (file) => file === TAX, mutants: [{ id: 'shift' }, { id: 'uncompiled' }] },
      [CART, TAX],
    ],
    ['falls to another shard', { inShare: ({ file }) => file === TAX }, [CART, TAX]],
  ])('does not reorder a file that %s', async (_, options, repeated) => {
    expect(await examine({ answer: () => ({ outside: [REACH] }) }, options)).toMatchObject({
      filesChecked: [TAX],
      repeated,
      filesLeftOut: 0,
    });
  });

  test.each([
    ['the second file', {}, (shareDone) => shareDone === 0, { filesChecked: [CART], filesLeftOut: 1 }],
    [
      'running the files together',
      CART_BREAKS_TAX,
      (shareDone) => shareDone < 1,
      { filesChecked: [CART, TAX], filesLeftOut: 2, findings: [], steps: ONE_PASS },
    ],
  ])(
    'counts the files that are left out when there is no time for %s',
    async (_, script, hasTimeToReorder, expected) => {
      expect(await examine(script, { budget: { hasTimeToReorder } })).toMatchObject(expected);
    },
  );

  test('finds a file that breaks another through what it writes', async () => {
    expect(await examine(CART_BREAKS_TAX)).toMatchObject({
      findings: [`order ${TAX}`],
      steps: [...ONE_PASS, 'independence 0/1'],
    });
  });

  test('blames the order, and not the test, when it passes only after another file', async () => {
    const answer = (file) => ({ effects: ['writes'], tests: withTest(file === TAX ? FAILED : {}) });
    const runTogether = async ([{ file }]) => (file === TAX ? [{ file, project: '', index: 0 }] : []);

    expect((await examine({ answer, runTogether })).findings).toEqual([`order ${TAX}`]);
  });

  test.each([
    ['another file uses one too', ON_A_PORT, []],
    ['no other file does', {}, [`always-fails ${CART}`]],
  ])('gives a file that fails on a port a second turn only if %s', async (_, ofTax, findings) => {
    let hasTaxRun = false;
    const answer = (file) => {
      hasTaxRun ||= file === TAX;
      return file === TAX ? ofTax : { ...ON_A_PORT, tests: withTest(hasTaxRun ? {} : FAILED) };
    };

    expect((await examine({ answer })).findings).toEqual(findings);
  });

  test.each([
    [ON_A_PORT, 1],
    [{}, 0],
  ])('after files with %j, ends the workers %i times to free what they hold', async (result, times) => {
    let resets = 0;

    const { steps } = await examine({ answer: () => result, reset: async () => resets++ }, { checked: () => false });

    expect({ resets, steps }).toEqual({ resets: times, steps: ONE_PASS });
  });
});
