import { expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, fn, idsOfTests, mutant, tests } from './evidence.js';
import { criterion, issuesOf } from './review.js';

function outcomeOf(kind, { isCaught, ...rest }) {
  const evidence = evidenceOf({ functions: [fn('price')], tests: tests(1, kind, { takes: ['price'] }), ...rest });
  const failedComparisons = isCaught ? idsOfTests(evidence) : undefined;
  const review = decide({ ...evidence, mutants: [mutant('flip', 'logic', 'killed', { failedComparisons })] });
  return {
    hasCredit: review.suite.effective === 1,
    costs: criterion(review, 'no_trivial_tests').points_earned < 5,
    isListed: issuesOf(review, 'self-comparison').length > 0,
  };
}

test.each([
  ['is effective once a mutant parts the two', 'self', { isCaught: true }, [true, false, false]],
  ['is hollow when no mutant does', 'self', {}, [false, true, true]],
  ['is only listed when few mutants were tried', 'self', { depth: 'quick' }, [false, false, true]],
  ['is not blamed when it asks for the very same object', 'memo', {}, [false, false, false]],
])('a call compared with itself %s', (_, kind, review, [hasCredit, costs, isListed]) => {
  expect(outcomeOf(kind, review)).toEqual({ hasCredit, costs, isListed });
});

test('a change that adds only a test of determinism is not blocked', () => {
  const evidence = evidenceOf({ tests: tests(1, 'self') });
  const review = decide({ ...evidence, change: change({ changedTests: idsOfTests(evidence) }) });
  expect(review.result).toMatchObject({ score: 100, decision: 'APPROVED' });
});
