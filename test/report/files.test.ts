import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { render, writeReports } from '../../src/report/index.js';
import { mutationReport } from '../../src/report/mutation-report.js';
import { read, scratchFolder } from '../support/project.js';
import { aKill, anIssue, aReview, aSurvivor } from './sample-review.js';
import { schemaErrors } from './schemas.js';

describe('writeReports', () => {
  test('writes every report and leaves no draft behind', () => {
    const out = path.join(scratchFolder(), 'new', 'folder');
    writeReports(out, aReview(), []);
    expect(fs.readdirSync(out).sort()).toEqual([
      'badge.json',
      'badge.svg',
      'codequality.json',
      'index.html',
      'mutation.json',
      'report.json',
      'report.md',
      'report.sarif',
    ]);
  });

  test.each([
    ['report.sarif', 'web/src/vote.js'],
    ['codequality.json', 'web/src/vote.js'],
    ['report.json', '"src/vote.js'],
  ])('in a subfolder, %s names %s', (file, expected) => {
    const out = scratchFolder();
    writeReports(out, aReview(), [], { pathPrefix: 'web/' });
    expect(read(out, file)).toContain(expected);
  });
});

describe('mutation.json', () => {
  const everyStatus = () =>
    aReview({
      mutations: ['killed', 'timeout', 'survived', 'no-coverage', 'not-measured', 'ignored'].map((status) =>
        aSurvivor({ id: status, status }),
      ),
    });
  const mutantsOf = (report) => report.files['src/vote.js'].mutants;

  test('follows the published schema', () => {
    expect(schemaErrors('mutation.json', JSON.stringify(mutationReport(everyStatus())))).toEqual([]);
  });

  test('gives a mutant without a verdict a status that no score counts', () => {
    expect(mutantsOf(mutationReport(everyStatus())).map(({ status }) => status)).toEqual([
      'Killed',
      'Timeout',
      'Survived',
      'NoCoverage',
      'Pending',
      'Ignored',
    ]);
  });

  test('says why a mutant survived', () => {
    expect(mutantsOf(mutationReport(aReview()))[0].statusReason).toBe(
      'An input is missing: no test has `age` equal to 18; closest seen: 25. Nearest test: "lets an adult vote", test/vote.test.js:7. Recheck with --mutant b7f3',
    );
  });

  test('tells a crash from a failed assertion, and gives the reason of an ignored mutant', () => {
    const mutations = [aKill(), aKill({ how: 'crash' }), aSurvivor({ status: 'ignored', detail: 'equivalent' })];
    expect(mutantsOf(mutationReport(aReview({ mutations }))).map(({ statusReason }) => statusReason)).toEqual([
      'An assertion failed.',
      'The code crashed before any assertion failed.',
      'equivalent',
    ]);
  });

  test('names a kill outside any test, in a TypeScript file whose text is not known', () => {
    const killed_by = { file_path: 'test/vote.test.js', line_number: 0, test: '' };
    const { files, testFiles } = mutationReport(
      aReview({ mutations: [aKill({ file_path: 'src/poll.mts', killed_by })] }),
    );
    expect(files['src/poll.mts']).toMatchObject({ language: 'typescript', source: '' });
    expect(testFiles['test/vote.test.js'].tests).toMatchObject([
      { name: '(outside any test)', location: { start: { line: 1, column: 1 } } },
    ]);
  });

  test('lists a test once however many mutants it kills', () => {
    const report = mutationReport(aReview({ mutations: [aKill(), aKill({ id: 'other' })] }));
    const { tests } = report.testFiles['test/vote.test.js'];
    expect(tests.map(({ name }) => name)).toEqual(['lets an adult vote']);
    expect(mutantsOf(report).map(({ killedBy }) => killedBy)).toEqual([[tests[0].id], [tests[0].id]]);
  });
});

test('the schema of report.json refuses a malformed failure code', () => {
  const json = render('json', aReview({ issues: [anIssue({ failure_code: 'GRN/M' })] }));
  expect(schemaErrors('report.json', json)).toEqual([
    expect.stringContaining('/issues/0/failure_code must match pattern'),
  ]);
});
