import { describe, expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { anIssue, aReview, aReviewOf, commandsIn, HOSTILE, manyIssues } from './sample-review.js';
import { schemaErrors } from './schemas.js';

const parsed = (format, issues, options) => JSON.parse(render(format, aReview({ issues }), options));
const accepted = () => [
  anIssue({ id: 'old', failure_code: 'EPI-GRN/H', baselined: true }),
  anIssue({ id: 'meant', waived: 'equivalent' }),
];
const oneBlockerLast = (count) => [
  ...manyIssues(count),
  anIssue({ id: 'blocker', failure_code: 'EPI-FAL/H', file_path: 'src/last.js' }),
];

describe('SARIF', () => {
  const results = (issues, options) => parsed('sarif', issues, options).runs[0].results;

  test.each([
    ['a review', aReview()],
    ['accepted issues', aReview({ issues: accepted() })],
    ['no issues', aReview({ issues: [] })],
    ['hostile text', aReviewOf(`${HOSTILE}\ud800`)],
  ])('follows the published schema with %s', (_, reviewed) => {
    expect(schemaErrors('report.sarif', render('sarif', reviewed))).toEqual([]);
  });

  test('places a result from the top of the repository, as a URI', () => {
    const [result] = results([anIssue({ file_path: 'src/50% #1.js' })], { pathPrefix: 'packages/my app/' });
    expect(result.locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: 'packages/my%20app/src/50%25%20%231.js' },
      region: { startLine: 3 },
    });
  });

  test('points each result at its rule', () => {
    const [run] = parsed('sarif', [anIssue(), anIssue({ id: 'second', rule: 'lost-kill' })]).runs;
    expect(run.results.map(({ ruleIndex }) => run.tool.driver.rules[ruleIndex].id)).toEqual([
      'uncaught-boundary-shift',
      'lost-kill',
    ]);
  });

  test('suppresses accepted issues, and lowers them to notes', () => {
    expect(results(accepted()).map(({ level, suppressions }) => [level, suppressions[0].kind])).toEqual([
      ['note', 'external'],
      ['note', 'inSource'],
    ]);
  });

  test('lets no title become a link or a placeholder', () => {
    expect(results([anIssue({ description: '[a](1) {0}', fix: 'Rename it.' })])[0].message.text).toBe(
      '\\[a\\](1) {{0}}\nFix: Rename it.',
    );
  });

  test('keeps the 5,000 most important results and counts the rest', () => {
    const [run] = parsed('sarif', oneBlockerLast(5200)).runs;
    expect([run.results.length, run.results[0].level, run.properties.omittedResults]).toEqual([5000, 'error', 201]);
  });

  test.each([
    [9_000_000, 0],
    [9_000_001, 1],
  ])('of results that take %i bytes, leaves out %i', (bytes, omitted) => {
    const waivedFor = (length) => [anIssue({ waived: 'x'.repeat(length) })];
    const overhead = Buffer.byteLength(`${JSON.stringify(results(waivedFor(0))[0])}\n`);
    expect(parsed('sarif', waivedFor(bytes - overhead)).runs[0].properties.omittedResults).toBe(omitted);
  });

  test('stays under 10 MB when every message is long', () => {
    const issues = manyIssues(5000, () => ({ description: '語'.repeat(2000) }));
    expect(Buffer.byteLength(render('sarif', aReview({ issues })))).toBeLessThan(10_000_000);
  });
});

describe('GitLab Code Quality', () => {
  test('has the fields that GitLab requires, placed from the top of the repository', () => {
    expect(parsed('gitlab', [anIssue()], { pathPrefix: 'web/' })).toEqual([
      {
        type: 'issue',
        check_name: 'uncaught-boundary-shift',
        description:
          '[EPI-GRN/M] Changing `age >= 18` to `age > 18` fails no test. Fix: Add a test with `age` equal to 18.',
        severity: 'major',
        fingerprint: expect.stringMatching(/^[\da-f]{16}$/),
        location: { path: 'web/src/vote.js', lines: { begin: 3 } },
      },
    ]);
  });

  test('keeps a fingerprint when the line moves', () => {
    expect(parsed('gitlab', [anIssue({ line_number: 40 })])[0].fingerprint).toBe(
      parsed('gitlab', [anIssue()])[0].fingerprint,
    );
  });

  test('leaves out accepted issues', () => {
    expect(parsed('gitlab', accepted())).toEqual([]);
  });

  test('keeps the 5,000 most important findings', () => {
    const findings = parsed('gitlab', oneBlockerLast(5200));
    expect([findings.length, findings[0].location.path]).toEqual([5000, 'src/last.js']);
  });
});

describe('GitHub annotations', () => {
  const annotations = (issues, options) => commandsIn(render('github', aReview({ issues }), options));

  test('encodes what would end a property or a message', () => {
    const issue = anIssue({ file_path: 'src/a,b:c%.js', description: '100%0A sure', fix: 'Mend it.' });
    expect(annotations([issue], { pathPrefix: 'web/' })).toEqual([
      '::warning file=web/src/a%2Cb%3Ac%25.js,line=3,title=Off-by-one goes unnoticed [EPI-GRN/M]::100%250A sure%0AFix: Mend it.',
    ]);
  });

  test('keeps ten of a level, errors first, and says how many it left out', () => {
    const output = render('github', aReview({ issues: oneBlockerLast(25) }));
    expect(commandsIn(output).map((line) => line.split(' ')[0])).toEqual(['::error', ...Array(10).fill('::warning')]);
    expect(output).toContain('the full report has 15 more issues');
  });

  test('says nothing of a limit that was only reached', () => {
    expect(render('github', aReview({ issues: manyIssues(10) }))).not.toContain('GitHub shows');
  });

  test('annotates no accepted issue', () => {
    expect(annotations(accepted())).toEqual([]);
  });

  test('keeps the fix within the 4,096 characters that GitHub shows', () => {
    const [annotation] = annotations([anIssue({ description: 'long '.repeat(5000) })]);
    expect(annotation.slice(0, 4096)).toContain('Fix: Add a test with `age` equal to 18.');
  });
});
