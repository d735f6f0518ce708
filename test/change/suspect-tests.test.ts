import { describe, expect, it } from 'vitest';
import { addSilenced, coveredBy, findSuspects, isAmong } from '../../src/review/change/suspect-tests.js';
import { WHOLE_FILE } from '../../src/review/change/touched-tests.js';
import { discover } from '../support/discover.js';
import { makeProject } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';

const [CART, FEE, MAIL, TAX] = ['cart', 'fee', 'mail', 'tax'].map((name) => `test/${name}.test.js`);

describe('findSuspects', () => {
  it('doubts edited tests and files that no longer run directly, and the users of a changed helper indirectly', async () => {
    const base = await discover(
      makeProject({ [CART]: '', [FEE]: '', [MAIL]: '', [TAX]: "import './stock.js';", 'test/stock.js': '' }),
    );
    const edited = [[4, 6]];
    const touched = { tests: new Map([[CART, edited]]), supports: ['test/stock.js'] };

    const suspects = findSuspects({ files: [{ was: FEE, now: null }] }, touched, base, { tests: [CART, TAX] });

    expect(suspects).toEqual({
      direct: new Map([
        [CART, edited],
        [FEE, WHOLE_FILE],
        [MAIL, WHOLE_FILE],
      ]),
      indirect: new Set([TAX]),
    });
  });
});

describe('addSilenced', () => {
  const runOf = (states) => ({
    files: [CART, TAX].map((file) => ({
      file,
      tests: states.map((state, index) => ({ file, name: `case ${index}`, line: index + 1, state })),
    })),
  });

  it('doubts the tests that passed and are skipped today, in the files that a helper bears on', () => {
    const suspects = { direct: new Map(), indirect: new Set([TAX]) };

    addSilenced(
      suspects,
      runOf(['passed', 'passed', 'skipped', 'passed']),
      runOf(['skipped', 'passed', 'skipped', 'skipped']),
    );

    expect(suspects.direct).toEqual(
      new Map([
        [
          TAX,
          [
            [1, 1],
            [4, 4],
          ],
        ],
      ]),
    );
  });
});

describe('isAmong', () => {
  it.each([
    ['adds', 3, false],
    ['adds', 4, true],
    ['adds', 6, true],
    ['adds', 7, false],
    ['adds', 0, true],
    ['', 1, true],
  ])('says of the test "%s" on line %i that it is in lines 4 to 6: %s', (name, line, expected) => {
    expect(isAmong([[4, 6]], { name, line })).toBe(expected);
  });

  it('is false in a file that is not in doubt', () => {
    expect(isAmong(undefined, { name: '', line: 0 })).toBe(false);
  });
});

describe('coveredBy', () => {
  const LOADED = ['src/cart.js', 'src/rates.js', 'src/tax.js'];
  const MUTANTS = [...LOADED, 'src/cart.js#total', 'src/tax.js#rate'];
  const { project } = syntaxOf({
    ...Object.fromEntries(LOADED.map((file) => [file, ''])),
    [CART]: "import '../src/cart.js';",
  });
  const entering = (...functions) => ({ functions });
  const passed = (reach, line = 4) => ({ name: 'adds', line, state: 'passed', reach });

  it.each([
    [
      'a function, the top of its file, and that of an imported one',
      { tests: [passed(entering('src/tax.js#rate'))] },
      ['src/cart.js', 'src/tax.js', 'src/tax.js#rate'],
    ],
    [
      'what ran at import too',
      { tests: [passed(entering('src/cart.js#total'))], reach: entering('src/tax.js#rate') },
      MUTANTS.filter((place) => place !== 'src/rates.js'),
    ],
    ['the top of every loaded file for a test that enters no function', { tests: [passed(entering())] }, LOADED],
    ['all of every loaded file for a run without probes', { tests: [passed(null)], reach: null }, MUTANTS],
    ['nothing for a failed test', { tests: [{ ...passed(entering()), state: 'failed' }] }, []],
    ['nothing for a test that is not in doubt', { tests: [passed(entering(), 9)] }, []],
    ['nothing for a file that is not in doubt', { file: TAX, tests: [passed(entering())] }, []],
  ])('holds %s', (_, run, places) => {
    const covered = coveredBy(
      [{ file: CART, reach: entering(), loaded: LOADED, ...run }],
      (file) => (file === CART ? [[4, 6]] : undefined),
      project,
    );

    expect(
      MUTANTS.filter((place) =>
        covered.has({ file: place.split('#')[0], functionId: place.includes('#') ? place : null }),
      ),
    ).toEqual(places);
  });
});
