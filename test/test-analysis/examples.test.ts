import { describe, expect, it } from 'vitest';
import { findInTests, TEST_RULES } from '../../src/rules/tests/index.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { syntaxOf } from '../support/syntax.js';

function rulesFoundIn(subject, test) {
  return findInTests(readTestFiles(syntaxOf({ 'subject.ts': subject, 'subject.test.ts': test })), null).map(
    (finding) => finding.rule,
  );
}

describe.each(TEST_RULES)('the example of $id', ({ id, example }) => {
  it('is flagged before the mend', () => {
    expect(rulesFoundIn(example.subject, example.before)).toContain(id);
  });

  it('draws no finding of any rule after it', () => {
    expect(rulesFoundIn(example.subject, example.after)).toEqual([]);
  });
});
