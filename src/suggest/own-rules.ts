import type { Project } from '../model/project.js';
import { findInTests, judgeTests, TEST_RULES } from '../rules/tests/index.js';
import { openSyntax } from '../syntax/syntax.js';
import { readTestFiles } from '../syntax/tests/read-test-files.js';
import type { TestFile, WrittenTest } from './write/test-file.js';

/** The tests of a new file that a review would hold against the suite, each with the reason. */
export function faultedTests(project: Project, file: string, { text, tests }: TestFile): Map<WrittenTest, string> {
  const texts = Object.fromEntries([
    ...project.sources.map((source) => [source, project.texts[source]!] as const),
    [file, text],
  ]);
  const facts = readTestFiles(openSyntax({ ...project, tests: [file], support: [], texts }));
  const judgements = judgeTests(facts, null);
  const faults = new Map<WrittenTest, string>();
  const blame = (line: number, reason: string): void => {
    const test = tests.find(({ lines: [first, last] }) => first <= line && line <= last);
    if (test && !faults.has(test)) faults.set(test, reason);
  };
  for (const { rule, line, advisory } of findInTests(facts, null)) {
    const costsNothing =
      advisory || TEST_RULES.find(({ id }) => id === rule)?.advisory || project.config.rules[rule] === 'off';
    if (!costsNothing) blame(line, `breaks the rule ${rule}`);
  }
  for (const { id, line } of facts.flatMap((each) => each.tests))
    if (judgements.get(id)?.kind !== 'effective') blame(line, 'would not count as effective');
  return faults;
}
