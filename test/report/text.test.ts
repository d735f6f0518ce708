import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { aKill, anIssue, aPackage, aReview, aSurvivor, manyIssues } from './sample-review.js';

const screen = (fields, options = {}) => render('text', aReview(fields), options);
const UNSCORED = { score: null, decision: null };

describe('a scored review', () => {
  test('opens with the decision and the score', () => {
    expect(screen().split('\n')[0]).toBe('APPROVED  95/100  (threshold 70, standard depth, seed 1)');
  });

  test('gives each category its score', () => {
    expect(screen()).toContain('Mutation Resistance  10/15  █████████████░░░░░░░');
  });

  test('calls estimated coverage an estimate, and does not round it up to all', () => {
    expect(screen()).toContain('99% of lines, 75% of branches (estimated)');
  });

  test('shows a survivor with its diff, its gap, the nearest test and the way to recheck it', () => {
    expect(screen()).toContain(
      [
        '  1. Off-by-one goes unnoticed  src/vote.js:3  +2.5 pts',
        '     - return age >= 18;   + return age > 18;',
        '     An input is missing: no test has `age` equal to 18; closest seen: 25.',
        '     nearest test test/vote.test.js:7, recheck with --mutant b7f3',
      ].join('\n'),
    );
  });

  test('keeps the changed part of a long line in view', () => {
    const padding = 'someLongCondition && '.repeat(20);
    const mutations = [aSurvivor({ original: `${padding}age >= 18`, replacement: `${padding}age > 18` })];
    expect(screen({ mutations })).toMatch(/- ….*age >= 18;\s+\+ ….*age > 18;/);
  });

  test('shows five fixes however many there are', () => {
    expect(screen({ issues: manyIssues(500) }).match(/^ {2}\d+\./gm)).toEqual(['  1.', '  2.', '  3.', '  4.', '  5.']);
  });

  test('gives the cause of an issue that blocks', () => {
    const issues = [
      anIssue({
        failure_code: 'STR-MAL/C',
        description: "The suite will not run: Cannot find package 'pg'.",
        fix: 'Run `npm install`.',
      }),
    ];
    expect(screen({ issues })).toContain(
      "blocks\n     The suite will not run: Cannot find package 'pg'.\n     Run `npm install`.",
    );
  });

  test('names the test that used to catch a lost kill', () => {
    const issues = [
      anIssue({
        rule: 'lost-kill',
        failure_code: 'EPI-GRN/H',
        mutant: 'b7f3',
        description: 'Before this change, "turns 18" caught it.',
      }),
    ];
    expect(screen({ issues })).toContain('"turns 18" caught it.');
  });

  test('tells a catch that earns no points from one that does', () => {
    expect(screen({ mutations: [aKill(), aKill({ credited: false }), aSurvivor()] })).toContain(
      '2 of 3 caught (1 by ineffective tests)',
    );
  });

  test('gives a triggered auto-fail its evidence and a command that is never cut', () => {
    const command = `npx vitest run ${'deep/'.repeat(40)}vote.test.js`;
    expect(screen({ triggered: { id: 'AF-005', evidence: 'One test needs another.', command } })).toContain(
      `AF-005 Condition 5\n  One test needs another.\n  $ ${command}\n`,
    );
  });

  test('puts alerts above the decision', () => {
    expect(screen({ alerts: ['This change adds 2 waivers.'] })).toMatch(/^! This change adds 2 waivers\.\n\nAPPROVED/);
  });

  test('lists failing packages first', () => {
    const packages = [
      aPackage('web', { score: 72 }),
      aPackage('api', { score: 88, decision: 'IMPROVE', auto_fail: ['AF-004'] }),
    ];
    expect(screen({ packages })).toContain('Packages\n  api   88/100  IMPROVE  AF-004\n  web   72/100  APPROVED\n');
  });

  test.each([
    [
      {
        trend: {
          since: { timestamp: '2025-03-01T02:00:00Z', commit: 'abcdef0123', score: 90 },
          new_issues: ['a'],
          mended_issues: ['b', 'c'],
        },
      },
      '1 new issue, 2 mended, score 90 → 95 since 2025-03-01 (abcdef0)',
    ],
    [
      { baseline: { known: 12, mended: [], score_without_known: 98 } },
      'decided as if 12 known issues were mended, on a score of 98',
    ],
    [
      { scope: { left_out: { mutants: 140, independence_files: 1 } } },
      'left out 140 mutants and the order checks of 1 test file',
    ],
    [{ scope: { not_measured: [{ file_path: 'App.vue', why: 'a Vue component' }] } }, 'App.vue (a Vue component)'],
    [{ notices: ['The cache was damaged.'] }, 'The cache was damaged.'],
  ])('qualifies the result with %j', (fields, sentence) => {
    expect(screen(fields)).toContain(sentence);
  });

  test.each([
    [5, 'Look.'],
    [6, '1 more in report.json'],
  ])('of %i notices, the last line says "%s"', (count, text) => {
    expect(
      screen({ notices: Array(count).fill('Look.') })
        .split('\n')
        .at(-2),
    ).toBe(`  Note        ${text}`);
  });

  test.each([
    [5, 'APPROVED', 'Worth fixing'],
    [6, 'IMPROVE', 'Fix first (5 of 6)'],
  ])('heads %i fixes under %s with "%s"', (count, decision, heading) => {
    expect(screen({ issues: manyIssues(count), result: { decision } })).toContain(`\n\n${heading}\n  1. `);
  });

  test('gives the cause of the first issue of a fix when none stands on its line', () => {
    const issues = manyIssues(2, (index) => ({ description: `Cause ${index}.` }));
    const fixes = [
      {
        ...aReview().review.fixes[0],
        line_number: 9,
        blocking: true,
        points: 0,
        issues: ['gone', 'issue-1', 'issue-0'],
      },
    ];
    expect(screen({ issues, fixes })).toContain(
      '  1. Off-by-one goes unnoticed  src/vote.js:9 and 2 more  blocks\n     Cause 1.\n',
    );
  });

  test('gives the cause of only the first fix of an auto-fail', () => {
    const issues = manyIssues(2, (index) => ({
      failure_code: 'EPI-FAL/H',
      auto_fail: 'AF-002',
      description: `Cause ${index}.`,
    }));
    expect(screen({ issues }).match(/Cause \d/g)).toEqual(['Cause 0']);
  });

  test('says the same in colour', () => {
    const coloured = screen({}, { color: true });
    expect([coloured === screen(), stripVTControlCharacters(coloured)]).toEqual([false, screen()]);
  });

  test('wraps to a narrow terminal', () => {
    const lines = screen({ result: { reasoning: 'word '.repeat(60) } }, { columns: 70 }).split('\n');
    expect(lines.filter((line) => line.length > 70)).toEqual([]);
  });
});

describe('other outcomes', () => {
  test('nothing to review shows no score and no table', () => {
    const fields = {
      issues: [],
      result: { score: null, reasoning: 'Only docs changed.' },
      scope: { mode: 'nothing', since: { ref: 'main', base: 'abc' } },
    };
    expect(screen(fields)).toBe(
      'APPROVED  nothing to review  (standard depth, changes since main, seed 1)\nOnly docs changed.\n',
    );
  });

  test('too little evidence is not shown as a decision', () => {
    expect(screen({ result: UNSCORED })).toMatch(/^NO DECISION {2}\(/);
  });

  test('a shard names itself and offers no fixes', () => {
    const output = screen({ result: UNSCORED, scope: { mode: 'shard', shard: { index: 2, total: 3 } } });
    expect([output.slice(0, 9), output.includes('Off-by-one')]).toEqual(['SHARD 2/3', false]);
  });

  test('a static review shows a rare finding beside a noisy rule', () => {
    const issues = [
      ...manyIssues(80),
      anIssue({ id: 'rare', rule: 'vague-name', file_path: 'test/rare.test.js', failure_code: 'SEM-AMB/L' }),
    ];
    expect(screen({ issues, result: UNSCORED, scope: { mode: 'static' } })).toContain('test/rare.test.js:3');
  });

  test.each([
    [8, []],
    [9, ['  and 1 more']],
  ])('a static review with %i findings of one rule shows eight and counts the rest', (count, rest) => {
    const output = screen({ issues: manyIssues(count), result: UNSCORED, scope: { mode: 'static' } });
    expect([output.match(/src\/vote.js:\d/g).at(-1), output.match(/^ {2}and .*/gm) ?? []]).toEqual([
      'src/vote.js:8',
      rest,
    ]);
  });

  test('a shard points to its results and counts no issue, since it has only a part', () => {
    const output = screen(
      { result: UNSCORED, scope: { mode: 'shard', shard: { index: 2, total: 3 } } },
      { outDir: 'shard-2' },
    );
    expect(output.split('\n').slice(-4)).toEqual([
      '  Mutants     1 of 2 caught, mutation score 50%',
      '',
      "This shard's results: shard-2",
      '',
    ]);
  });

  test('a recheck gives the one verdict', () => {
    expect(screen({ mutations: [aKill()], scope: { mutant: 'c9d1' } })).toBe(
      [
        'KILLED  mutant c9d1 at src/vote.js:3',
        '',
        '  - return age >= 18;   + return !(age >= 18);',
        '',
        '  Mutator     shift-boundary (ts-morph, logic family)',
        '  Killed by   test/vote.test.js:7 "lets an adult vote"',
        '  How         an assertion failed',
        '',
      ].join('\n'),
    );
  });
});
