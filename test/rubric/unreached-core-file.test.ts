import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, fn, site, SOURCE, tests } from './evidence.js';
import { issuesOf, reviewOf } from './review.js';

const reportsOf = (review) =>
  issuesOf(review, 'unreached-core-file').map(({ line_number, description, fix }) => [line_number, description, fix]);

test('points to the most critical public function of the file, and the first among equals', () => {
  const functions = [
    fn('label', { line: 1 }),
    fn('audit', { line: 2, criticality: 9, isPublic: false }),
    fn('refund', { line: 4, criticality: 5 }),
    fn('charge', { line: 3, criticality: 5 }),
  ];
  expect(reportsOf(reviewOf({ functions }))).toEqual([
    [
      3,
      'No test reaches src/till.ts, which holds 100% of the logic.',
      'Write tests for src/till.ts, starting with `charge`.',
    ],
  ]);
});

test.each([
  ['takes one of its sites', ['adult']],
  ['loads it without probes', null],
])('spares a file when a test %s', (_, takes) => {
  expect(
    reportsOf(
      reviewOf({ functions: [fn('admit')], sites: [site('adult', 'branch')], tests: tests(1, 'sound', { takes }) }),
    ),
  ).toEqual([]);
});

describe('a core file without functions', () => {
  function script({ logic = 1, loaded = [], ...rest }) {
    const evidence = evidenceOf({
      sources: [{ file: SOURCE, isCore: true, logic, functions: [], sites: [] }],
      ...rest,
    });
    evidence.run.files[0].loaded = loaded;
    return decide(evidence);
  }

  test('is reported on its first line', () => {
    expect(reportsOf(script({}))).toEqual([
      [1, 'No test reaches src/till.ts, which is configured as core.', 'Write tests for src/till.ts.'],
    ]);
  });

  test.each([
    ['a test loads it', { loaded: [SOURCE] }],
    ['it holds no logic', { logic: 0 }],
    ['only a change is reviewed', { change: change() }],
  ])('is spared when %s', (_, project) => {
    expect(reportsOf(script(project))).toEqual([]);
  });
});

test.each([
  { core: [SOURCE], addedFunctions: ['charge', 'refund'], reported: [SOURCE] },
  { core: [SOURCE], addedFunctions: ['charge'], reported: [] },
  { core: [], addedFunctions: ['charge', 'refund'], reported: [] },
])(
  'a change that adds $addedFunctions, with core $core, is blamed for $reported',
  ({ core, addedFunctions, reported }) => {
    const review = reviewOf({ functions: [fn('charge'), fn('refund')], core, change: change({ addedFunctions }) });
    expect(issuesOf(review, 'unreached-core-file').map((issue) => issue.file_path)).toEqual(reported);
  },
);
