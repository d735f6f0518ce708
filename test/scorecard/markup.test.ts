import { JSDOM } from 'jsdom';
import { describe, expect, it } from 'vitest';
import { renderHtml } from '../../src/report/html/index.js';
import { RULES } from '../../src/rules/index.js';
import { times } from '../rubric/evidence.js';
import { criterion, issue, mutation, reviewWithIssues, runOn, sampleReview, TEXTS } from './sample.js';

// What the page says before its script runs. The script has its tests in a browser.

const SAMPLE = sampleReview();
const SINCE = { timestamp: '2026-03-19T08:00:00.000Z', commit: null, score: 68 };

function select(review, selector, history = []) {
  const [main] = /<main.*<\/main>/s.exec(renderHtml({ review, texts: TEXTS }, history));
  return [...JSDOM.fragment(main).querySelectorAll(selector)];
}
const words = (...args) => select(...args).map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim());
const classes = (...args) => select(...args).map((element) => element.getAttribute('class').trim());
const withCounts = (total_issues, critical) => sampleReview({ summary: { total_issues, by_priority: { critical } } });

describe('the verdict', () => {
  it.for([
    [{}, 'standard depth · commit c0ffee1'],
    [{ mode: 'static', commit: null }, 'Tests read, not run'],
    [
      { since: { ref: 'main' }, projects: ['web', 'api'], commit: null },
      'Changes since main · Only web, api · standard depth',
    ],
    [
      { mutant: 'b7f3', shard: { index: 1, total: 3 }, commit: null },
      'Only mutant b7f3 · Shard 1 of 3 · standard depth',
    ],
  ])('describes a run with %j', ([scope, text]) => {
    expect(words(sampleReview({ scope }), '.heading p')).toEqual([`${text} · 2026-03-20 09:30 UTC`]);
  });

  it.for([
    [{ decision: 'APPROVED', score: 91 }, 'review', '91/100 ✓ APPROVED'],
    [{ decision: null, score: null }, 'static', 'Not scored No decision'],
    [{ decision: 'APPROVED', score: null }, 'nothing', 'Nothing to review ✓ APPROVED'],
  ])('heads the page for %j', ([result, mode, text]) => {
    expect(words(sampleReview({ result, scope: { mode } }), '.headline')).toEqual([text]);
  });

  it.for([
    [29, 'mark low'],
    [30, 'mark'],
  ])('keeps the label of a threshold of %i on the page', ([threshold, expected]) => {
    expect(classes(sampleReview({ result: { threshold } }), '.meter .mark')).toEqual([expected]);
  });

  it.for([
    ['/srv/fares', 'fares'],
    ['/', 'Test suite'],
  ])('names the project in %s "%s"', ([target, name]) => {
    expect(words(sampleReview({ target }), '.heading h1')).toEqual([name]);
  });

  it('colours a category green from 80% and amber from 50%', () => {
    const categories = [8, 7, 5, 4, null].map((score, index) => ({
      ...SAMPLE.categories[index],
      score,
      max_points: 10,
    }));
    expect(classes(sampleReview({ categories }), '.categories .bar')).toEqual([
      'bar good',
      'bar warn',
      'bar warn',
      'bar bad',
      'bar plain',
    ]);
  });

  it('sets quoted code apart from the words around it', () => {
    const review = sampleReview({ result: { reasoning: 'AF-002: `fare(30)` is never checked.' } });
    expect(select(review, '.reasoning')[0].innerHTML).toBe(
      '<span class="whole">AF-002</span>: <code class="quoted">fare(30)</code> is never checked.',
    );
  });

  it.for([
    [{ score: 68 }, [], [], 'Same score since 2026-03-19 08:00 UTC: 0 new issues, 0 mended.', []],
    [{ score: 70 }, [], [], '▼ Down 2 points since 2026-03-19 08:00 UTC: 0 new issues, 0 mended.', []],
    [
      { score: 67, commit: 'abc1234def' },
      ['zone'],
      ['a:1'],
      '▲ Up 1 point since abc1234: 1 new issue, 1 mended.',
      ['1 new issue', '1 mended'],
    ],
  ])('compares with a run of %j', ([since, new_issues, mended_issues, text, links]) => {
    const review = sampleReview({ trend: { since: { ...SINCE, ...since }, new_issues, mended_issues } });
    expect([words(review, '#trend'), words(review, '#trend a')]).toEqual([[text], links]);
  });

  it.for([
    [{ score_without_known: null, mended: [] }, 'mended.'],
    [
      { score_without_known: 74, mended: ['a:1'] },
      'mended, which would score 74. 1 in the baseline can be dropped from it.',
    ],
  ])('accounts for a baseline with %j', ([baseline, ending]) => {
    expect(words(sampleReview({ baseline: { known: 2, ...baseline } }), '.aside').at(-1)).toBe(
      `The baseline accepts 2 known issues; the decision counts them as ${ending}`,
    );
  });
});

describe('the figures', () => {
  it('name failing and skipped tests, a margin and an estimate', () => {
    const review = sampleReview({
      suite: {
        tests: 1200,
        failed: 1,
        skipped: 2,
        mutation_margin: 4.2,
        coverage: { source: 'estimate', lines: 99.9 },
      },
    });
    expect(words(review, '.figures dd')).toEqual([
      '1,200 in 1 file, 1 failing, 2 skipped',
      '1 of 1 as written',
      '33% ± 4%, from a sample, with crashes and ineffective tests counted',
      '99% estimated',
      '3 of which 1 critical',
    ]);
  });

  it('say what was not measured', () => {
    expect(
      words(sampleReview({ suite: { mutation_score: null, coverage: null } }), '.figures dd').slice(0, -1),
    ).toEqual(['1 in 1 file', '1 of 1 as written', '– not measured', '– not measured']);
  });

  it.for([
    [0, '0'],
    [2, '2 none critical'],
  ])('count %i issues that do not block', ([total, text]) => {
    expect(words(withCounts(total, 0), '.figures dd').at(-1)).toBe(text);
  });
});

describe('the fixes', () => {
  const withFixes = (points) => sampleReview({ fixes: points.map((gain) => ({ ...SAMPLE.fixes[1], points: gain })) });

  it('show a gain, however small, unless there is none', () => {
    expect(words(withFixes([0.05, 0.04, 0]), '.gain strong')).toEqual(['+0.1', '<0.1']);
  });

  it.for([
    [5, []],
    [6, ['The next 1 of 6 fixes']],
    [40, ['The next 25 of 40 fixes']],
  ])('fold the rest of %i away', ([count, folds]) => {
    expect(words(withFixes(times(count, () => 1)), '.rest > summary')).toEqual(folds);
  });

  it('give no line for a finding about a whole file', () => {
    expect(words(sampleReview({ fixes: [{ ...SAMPLE.fixes[0], line_number: 0 }] }), '.fix .place')).toEqual([
      'test/fare.test.ts',
    ]);
  });
});

describe('the lists', () => {
  it('are left out when they would be empty', () => {
    const review = reviewWithIssues([], { fixes: [], mutations: [], files: [] });
    expect(select(review, 'section').map(({ id }) => id)).toEqual(['criteria']);
  });

  it('offer only the filters that would find something', () => {
    const review = reviewWithIssues([
      issue('zone', { file_path: 'src/zone.ts' }),
      issue('pension', { severity: 'low' }),
    ]);
    expect(words(review, '#issues option')).toEqual([
      'All',
      'suggested',
      'All',
      'Coverage Quality',
      'All',
      'src/fare.ts',
      'src/zone.ts',
    ]);
  });

  it('offer no file for an issue of the whole project, and a state once an issue has one', () => {
    const review = reviewWithIssues([issue('untested', { file_path: '', baselined: true })]);
    expect(words(review, '#filter-file option, #filter-state option')).toEqual(['All', 'All', 'In the baseline']);
  });

  it('offer a reason for each kind of uncaught mutant', () => {
    const mutations = [
      mutation('unexplained', { reason: undefined }),
      mutation('lost', { status: 'not-measured' }),
      mutation('waived', { status: 'ignored' }),
    ];
    expect(words(sampleReview({ mutations }), '#mutants option')).toEqual([
      'All',
      'An input or an assertion is missing',
      'Not measured',
    ]);
  });

  it('count the issues of a criterion only when it has some', () => {
    expect(words(SAMPLE, '.criterion > summary .muted')).toEqual(['1 issue', '2 issues']);
  });

  it('give a criterion the examples of its issues, or else that of its first rule', () => {
    const slots = select(SAMPLE, '#isolation .evidence, #catch_boundary_errors .evidence').map(({ dataset }) =>
      JSON.parse(dataset.rules),
    );
    expect(slots).toEqual([[RULES.find(({ criterion }) => criterion === 'isolation').id], ['uncaught-boundary-shift']]);
  });

  it('give a rate only for a criterion that was measured', () => {
    const findings = ['yes', 'estimated', 'no', 'not-applicable'].map((measured) =>
      criterion(measured, [], { measured, ...(measured === 'estimated' && { margin: 0.04 }) }),
    );
    const review = sampleReview({ categories: [{ ...SAMPLE.categories[0], findings }] });
    expect(words(review, '.rate div:nth-child(2) dd')).toEqual(['0%', '0% ± 4%']);
  });

  it.for([
    [true, 1],
    [false, 0],
  ])('repeat an auto-fail under the verdict when it is triggered: %s', ([triggered, cards]) => {
    expect(select(sampleReview({ auto_fail: [{ ...SAMPLE.auto_fail[0], triggered }] }), '.triggered')).toHaveLength(
      cards,
    );
  });

  it('count mutants by family, and list a kill without credit as not caught', () => {
    const review = sampleReview({
      mutations: [mutation('hollow', { status: 'killed', credited: false }), mutation('slow', { status: 'timeout' })],
    });
    expect(words(review, '#mutants th, #mutants td, #mutants h3')).toEqual([
      'Family',
      'Caught',
      'Caught without credit',
      'Survived',
      'Shifted boundary',
      '1',
      '1',
      '0',
      'Not caught',
    ]);
  });

  it('give the state of each auto-fail, and a command where there is one', () => {
    expect(words(SAMPLE, '#auto-fails .tag')).toEqual(['✕ Auto-fail', '✓ Clear', 'Not measured']);
    expect(words(SAMPLE, '#auto-fails .inside')).toEqual([
      'Reproducenpx vitest run',
      ...times(2, () => 'No issue counts towards this auto-fail.'),
    ]);
  });

  it('put failing packages first', () => {
    const row = (name, decision, score) => ({
      name,
      dir: name,
      decision,
      score,
      categories: {},
      auto_fail: [],
      critical_issues: 0,
    });
    const review = sampleReview({
      packages: [row('web', 'APPROVED', 90), row('docs', null, null), row('api', 'IMPROVE', 40)],
    });
    expect(words(review, '#packages .tag')).toEqual(['✕ IMPROVE', '✓ APPROVED', 'No decision']);
  });

  it.for([
    [8, true],
    [9, false],
  ])('show %i notices unfolded: %s', ([count, open]) => {
    const review = sampleReview({ notices: times(count, (index) => `Notice ${index}.`) });
    expect(select(review, '#notes details').map((details) => details.open)).toEqual([open]);
  });
});

describe('the history', () => {
  it('waits for a second run before it draws', () => {
    expect(words(SAMPLE, '#history .lead, #history .chart', [runOn(1)])).toEqual([
      expect.stringMatching(/^The chart starts with the second/),
    ]);
  });

  it('joins each run to the last one that was measured the same way', () => {
    const history = [runOn(1), runOn(2, { depth: 'quick' }), runOn(3), runOn(4, { scoring_version: 2 }), runOn(5)];
    expect(select(SAMPLE, '.plot .join', history).map((line) => line.getAttribute('data-runs'))).toEqual([
      '0-2',
      '2-4',
    ]);
  });

  it('places scores on an axis that starts a step below the lowest', () => {
    const history = [runOn(1, { score: 60 }), runOn(2, { score: 100 })];
    expect(words(SAMPLE, '.plot text', history)).toEqual(['40', '60', '80', '100']);
    expect(
      select(SAMPLE, '.plot .point', history).map((point) => `${point.getAttribute('x')} ${point.getAttribute('y')}`),
    ).toEqual(['25.00% 66.67%', '75.00% 0.00%']);
  });

  it.for([
    [60, '60 whole'],
    [61, 'The last 60 of 61 whole'],
  ])('charts at most 60 of %i runs', ([count, start]) => {
    expect(
      words(
        SAMPLE,
        '#history .lead',
        times(count, () => runOn(1)),
      )[0],
    ).toMatch(new RegExp(`^${start}`));
  });

  it('counts what was mended by rule, even one that is no longer known', () => {
    const trend = {
      since: SINCE,
      new_issues: [],
      mended_issues: ['uncaught-boundary-shift:a1', 'retired-rule:b2', 'uncaught-boundary-shift:c3'],
    };
    expect(words(sampleReview({ trend }), '#mended li', [runOn(1), runOn(2)])).toEqual([
      'Off-by-one goes unnoticed: 2',
      'retired-rule: 1',
    ]);
  });

  it('says how each run was measured', () => {
    const history = [
      runOn(1, { commit: null }),
      runOn(2, {
        sampled: true,
        cut_short: true,
        not_measured: ['isolation'],
        rules_off: ['vague-name'],
        categories: {},
      }),
    ];
    expect(words(SAMPLE, '#history tbody .note', history)).toEqual([
      'c0ffee1, standard depth, scoring 1, seed 1, cut short, 1 not measured, 1 rule off',
      'standard depth, scoring 1',
    ]);
  });
});
