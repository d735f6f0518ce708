import { describe, expect, test } from 'vitest';
import { issuesOf, reviewOf } from '../engine/review-of.js';
import { scratchFolder, writeFiles } from '../support/project.js';
import { FRAMEWORKS, NO_STRYKER, projectOn, shell, testFile } from './projects.js';

describe('Mocha', { tags: ['slow'] }, () => {
  const { equal } = FRAMEWORKS.mocha;
  const BY_FIT = { status: 'killed', how: 'assertion', killed_by: { file_path: 'test/fit.js', test: 'fits' } };
  const UNITS = "const units = require('../src/units.js');";

  test('a mutant is killed by a later file that meets what it left behind, and a file that needs an earlier one is told so', async () => {
    const dir = projectOn('mocha', {
      '.mocharc.yml': 'spec: test/*.js\nnode-option: [no-warnings]\n',
      'src/units.js':
        "let unit = 'g';\nconst known = [];\nexports.known = known;\nexports.use = (next) => known.push((unit = next));\nexports.reset = () => {\n  unit = 'g';\n};\nexports.unit = () => unit;\n",
      'test/0-setup.js': "global.GRAM = 'g';",
      'test/1-use.js': testFile('mocha', UNITS, {
        'switches the unit': `units.use('kg'); ${equal('units.unit()', "'kg'")} units.reset();`,
      }),
      'test/2-unit.js': testFile('mocha', UNITS, { 'starts in grams': equal('units.unit()', 'GRAM') }),
      'test/3-known.js': testFile('mocha', UNITS, { 'knows a used unit': equal('units.known[0]', "'kg'") }),
    });

    const report = await reviewOf(dir, ['--depth', 'full']);

    expect(report.suite).toMatchObject({ test_files: 3, failed: 0 });
    expect(report.mutations.filter(({ line_number }) => line_number === 6).map(({ status }) => status)).toEqual([
      'killed',
    ]);
    const [needs] = issuesOf(report, 'order-dependent-test');
    expect(needs).toMatchObject({
      file_path: 'test/3-known.js',
      description: expect.stringContaining('unless it runs after'),
    });
    expect((await shell(dir, needs.command)).all).toMatch(/0 passing[^]*1 failing/);
  });

  test.for([
    [
      'spoils a later file, though a survivor would blind that',
      ['(more) => (grams = [9, 0][+(more >= 5)])', '(most) => [0, grams][+(most >= 3)] === 0'],
      [BY_FIT, { status: 'survived' }],
    ],
    ['meets its boundary only after an earlier file', ['(more) => (grams = more)', '() => grams <= 5'], [BY_FIT]],
    [
      'is reached only after an earlier file',
      ['(more) => (grams = more)', '(most) => (grams ? most >= 3 : true)'],
      [BY_FIT],
    ],
    [
      'is reached only after an earlier file, where nothing checks it',
      ['(more) => (grams = more)', '(most) => (grams ? [most >= 3].length === 1 : true)'],
      [{ status: 'survived' }],
    ],
  ])('a mutant gets the verdict of the whole run when it %s', async ([, [load, isFit], verdicts]) => {
    const dir = projectOn('mocha', {
      ...NO_STRYKER,
      '.mocharc.yml': 'spec: [test/load.js, test/fit.js]\n',
      'src/units.js': `let grams = 0;\nexports.load = ${load};\nexports.isFit = ${isFit};\n`,
      'test/load.js': testFile('mocha', UNITS, { loads: equal('typeof units.load(5)', "'number'") }),
      'test/fit.js': testFile('mocha', UNITS, { fits: equal('units.isFit(3)', 'true') }),
    });

    const { mutations } = await reviewOf(dir, ['--depth', 'full']);

    const shifts = mutations.filter(({ family }) => family === 'boundary');
    expect(shifts.sort((a, b) => a.line_number - b.line_number)).toMatchObject(verdicts);
  });

  test.for([
    ['always fails', () => equal('1', '2')],
    [
      'writes outside the project',
      () => `require('fs').writeFileSync(${JSON.stringify(`${scratchFolder()}/log`)}, '');`,
    ],
  ])('a file that %s does not save a mutant that spoils one file for another', async ([, body]) => {
    const dir = projectOn('mocha', {
      ...NO_STRYKER,
      '.mocharc.yml': 'spec: [test/other.js, test/load.js, test/fit.js]\n',
      'src/units.js':
        'let grams = 0;\nexports.load = (more) => (grams = [9, 0][+(more >= 5)]);\nexports.grams = () => grams;\n',
      'test/other.js': testFile('mocha', '', { acts: body() }),
      'test/load.js': testFile('mocha', UNITS, { loads: equal('typeof units.load(5)', "'number'") }),
      'test/fit.js': testFile('mocha', UNITS, { fits: equal('units.grams()', '0') }),
    });

    const { mutations } = await reviewOf(dir, ['--depth', 'full']);

    expect(mutations.find(({ family }) => family === 'boundary')).toMatchObject(BY_FIT);
  });

  test('a whole run that passed is made again when an earlier file begins to leave something behind', async () => {
    const loading = (after) =>
      testFile('mocha', UNITS, { loads: `${equal('typeof units.load(5)', "'number'")} ${after}` });
    const dir = projectOn('mocha', {
      ...NO_STRYKER,
      '.mocharc.yml': 'spec: [test/load.js, test/fit.js]\n',
      'src/units.js':
        'let grams = 0;\nexports.load = (more) => (grams = [9, 0][+(more >= 5)]);\nexports.grams = () => grams;\n',
      'test/load.js': loading('units.load(6);'),
      'test/fit.js': testFile('mocha', UNITS, { fits: equal('units.grams()', '0') }),
    });
    const shift = async () =>
      (await reviewOf(dir, ['--depth', 'full'])).mutations.find(({ family }) => family === 'boundary');

    expect(await shift()).toMatchObject({ status: 'survived' });
    writeFiles(dir, { 'test/load.js': loading('') });
    expect(await shift()).toMatchObject(BY_FIT);
  });
});
