import { expect, it } from 'vitest';
import { pageData } from '../../src/report/html/page-data.js';
import { issue, mutation, reviewWithIssues, sampleReview, TEXTS } from './sample.js';

const STOPS = { 'src/stops.ts': 'one\r\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n' };

it.each([
  ['src/stops.ts', 1, [['src/stops.ts', { 1: 'one', 2: 'two', 3: 'three', 4: 'four', 5: 'five' }]]],
  ['src/stops.ts', 9, [['src/stops.ts', { 7: 'seven', 8: 'eight', 9: 'nine' }]]],
  ['src/stops.ts', 0, []],
  ['constructor', 1, []],
])('for an issue at %s:%i, the page carries only the lines of its excerpt', (file_path, line_number, files) => {
  const review = reviewWithIssues([issue('stop', { file_path, line_number })], { mutations: [] });
  expect(pageData({ review, texts: STOPS }).lines).toEqual({ before: 2, after: 4, files });
});

it('the page carries a caught mutant only when an issue cites it', () => {
  const mutations = [
    mutation('cited', { status: 'killed' }),
    mutation('caught', { status: 'killed' }),
    mutation('unreached', { status: 'no-coverage' }),
  ];
  const { mutants } = pageData({
    review: reviewWithIssues([issue('hollow', { mutant: 'cited' })], { mutations }),
    texts: TEXTS,
  });
  expect(mutants.map(({ id, gap }) => [id, gap])).toEqual([
    ['cited', null],
    ['unreached', 'no-coverage'],
  ]);
});

it('each issue knows its category and whether it is new', () => {
  const { issues } = pageData({ review: sampleReview({ trend: { new_issues: ['zone'] } }), texts: TEXTS });
  expect(issues.map((each) => [each.id, each.category, each.new])).toEqual([
    ['hollow', 'test_design', undefined],
    ['pension', 'mutation_resistance', undefined],
    ['zone', 'mutation_resistance', true],
  ]);
});
