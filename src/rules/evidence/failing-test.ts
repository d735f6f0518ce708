import { runCommand } from '../../frameworks/conventions.js';
import { example, testOf } from './example.js';
import { instabilities } from './instability.js';
import { testKey } from './reach.js';
import type { EvidenceRule } from './rule.js';
import { errorLine, titleOf } from './wording.js';

export const failingTest: EvidenceRule = {
  id: 'failing-test',
  criterion: 'no_trivial_tests',
  code: 'SEM-INC/H',
  advisory: true,
  fatal: true,
  title: 'Failing test',
  why: 'A suite that is already red cannot signal a new bug. The test earns no credit and catches no mutant.',
  example: example('slugOf', {
    subject: ["export const slugOf = (title: string) => title.toLowerCase().replaceAll(' ', '-');"],
    before: testOf('joins the words of a title', "expect(slugOf('Spring Sale')).toBe('spring_sale');"),
    after: testOf('joins the words of a title', "expect(slugOf('Spring Sale')).toBe('spring-sale');"),
  }),
  find(seen) {
    const unsteady = new Set(
      [...instabilities(seen, 'flaky'), ...instabilities(seen, 'slow')].map(({ test }) => testKey(test)),
    );
    const failed = (seen.evidence.run?.files ?? [])
      .flatMap((file) => file.tests)
      .filter((test) => test.state === 'failed' && !unsteady.has(testKey(test)))
      .map((test) => ({
        test,
        testId: test.testId,
        error: test.error ?? '',
        command: runCommand(seen.evidence.testSetup, [test.file]),
      }));
    const byTest = new Map(
      [...failed, ...instabilities(seen, 'always-fails')].map((found) => [testKey(found.test), found]),
    );
    return [...byTest.values()].map(({ test, testId, error, command }) => ({
      rule: this.id,
      file: test.file,
      line: test.line,
      anchor: test.name,
      testId: testId ?? undefined,
      description: `${titleOf(test)} fails on the untouched code: ${errorLine(error)}`,
      fix: `Mend the code or the expectation of ${titleOf(test)}.`,
      command,
    }));
  },
};
