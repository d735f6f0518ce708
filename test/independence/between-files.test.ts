import { expect, test } from 'vitest';
import { findInterference } from '../../src/independence/between-files.js';
import { UNHURRIED } from '../../src/independence/pace.js';
import { dryRunOf, fileRef, resultOf } from '../judge/results.js';

const NAMES = [...'abcdefghijkl'];
const failing = (names) => names.map((name) => ({ ...fileRef(name), index: 0, error: 'Failed.' }));

/** `b` breaks `l`. The files in `unlucky` fail in the first run alone, as on a busy machine. */
async function traced(unlucky) {
  let filesRun = 0;
  const runner = {
    async runTogether(files) {
      const names = files.map(({ file }) => file);
      const isBroken = names.slice(0, Math.max(0, names.indexOf('l'))).includes('b');
      const failed = failing([...(filesRun === 0 ? unlucky : []), ...(isBroken ? ['l'] : [])]);
      filesRun += names.length;
      return failed;
    },
  };
  const dryRuns = NAMES.map((name) => dryRunOf(name, resultOf(['passed'], { effects: ['shared-resource'] })));
  const { found } = await findInterference({ first: runner }, dryRuns, () => false, UNHURRIED);
  return { pairs: found.map(({ other, victim }) => [other.file.file, victim.file.file]), filesRun };
}

test('a file that breaks another is found behind tests that failed only once', async () => {
  expect((await traced(['g', 'h', 'i'])).pairs).toEqual([['b', 'l']]);
});

test('each further test that failed only once costs one run of its own file', async () => {
  const [two, five] = [await traced(['g', 'h']), await traced(['g', 'h', 'i', 'j', 'k'])];

  expect(five.filesRun - two.filesRun).toBe(3);
});
