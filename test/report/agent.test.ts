import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { mutant, times } from '../rubric/evidence.js';
import { reviewOf } from '../rubric/review.js';

const nearestTest = { id: 't', file: 'test/till.test.ts', line: 3, name: 'prices a loaf' };
const agentText = (mutants) => render('agent', { review: reviewOf({ mutants }), texts: {} });

test('a gap has its edit, what is missing, the test to extend, a known input and the command that rechecks it', () => {
  const witness = { call: 'price(18)', original: '4', mutated: '2' };
  expect(agentText([mutant('m1', 'logic', 'survived', { nearestTest, witness })])).toContain(`
src/till.ts:1
  edit: age >= 18  =>  age > 18
    An assertion is missing: tests run this code and none checks what the edit changes.
    extend: test/till.test.ts:3 "prices a loaf"
    input: price(18) gives 4, the mutant 2
    recheck: node_modules/.bin/test-architect --mutant m1
`);
});

test.each(['total >= limit', '合計が上限を超える場合は🙂🙃', '/[^\\w\\d]{2,}(?:a|b)+\\$/giu.test(q9zX7_k)'])(
  'hundreds of gaps in %s stay under 1,500 tokens, and the rest are counted',
  (code) => {
    const mutants = times(300, (index) =>
      mutant(`c36f${(index * 987_654_321).toString(16).slice(-8)}`, 'logic', 'survived', {
        line: index + 1,
        original: code.repeat(8),
        nearestTest: { ...nearestTest, name: code.repeat(5) },
      }),
    );
    const text = agentText(mutants);
    expect(getEncoding('o200k_base').encode(text).length).toBeLessThan(1500);
    expect(text).toMatch(/recheck: [^]*\n\d+ more lines with issues/);
  },
);
