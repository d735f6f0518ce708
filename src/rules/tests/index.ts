import { DEFAULT_FRAMEWORK, type Conventions } from '../../frameworks/conventions.js';
import type { Finding, RuleInfo } from '../../model/finding.js';
import type { TestFileRun } from '../../model/run.js';
import type { TestFileFacts, TestJudgement } from '../../model/test-facts.js';
import { implementationName, privateMember, styleCoupling } from './coupling.js';
import { assertionNeverRan, matcherNotCalled, swallowedAssertion, unawaitedAssertion } from './dead-assertions.js';
import { judgeFiles, type ComparisonTrials } from './effectiveness.js';
import { mockOnly, noAssertion, noProductionCall, selfComparison, sourceText, tautology } from './hollow-tests.js';
import { cleanupOnSuccess, leakedStub, sharedState } from './leaks.js';
import { callCountOnly, mockHeavy, mockedSubject } from './mocking.js';
import { duplicateName, vagueName } from './names.js';
import { duplicateTest, helperMaze, repeatedSetup } from './repetition.js';
import { focusedTest, skippedTest } from './skips.js';
import { manyRounds, unrelatedAssertions } from './structure.js';
import { magicNumber, placeholderData } from './test-data.js';
import { orphanEmptyCheck, smokeOnly, weakAssertion } from './weak-assertions.js';

const RULES = [
  noAssertion,
  tautology,
  selfComparison,
  noProductionCall,
  sourceText,
  mockOnly,
  matcherNotCalled,
  unawaitedAssertion,
  swallowedAssertion,
  assertionNeverRan,
  weakAssertion,
  smokeOnly,
  orphanEmptyCheck,
  skippedTest,
  focusedTest,
  privateMember,
  mockedSubject,
  callCountOnly,
  styleCoupling,
  mockHeavy,
  implementationName,
  unrelatedAssertions,
  vagueName,
  duplicateName,
  manyRounds,
  sharedState,
  leakedStub,
  cleanupOnSuccess,
  magicNumber,
  placeholderData,
  duplicateTest,
  repeatedSetup,
  helperMaze,
];

export const TEST_RULES: RuleInfo[] = RULES.map(({ id, criterion, code, advisory, since, title, why, example }) => ({
  id,
  criterion,
  code,
  advisory,
  since,
  title,
  why,
  example,
}));

/** By test id. Without a run, the text alone decides; without `trials`, a call compared with itself is taken at its word. */
export function judgeTests(
  testFiles: TestFileFacts[],
  runFiles: TestFileRun[] | null,
  trials?: ComparisonTrials,
): Map<string, TestJudgement> {
  const tests = judgeFiles(testFiles, runFiles, trials).flatMap((file) => file.tests);
  return new Map(tests.map(({ id, kind, assertsError, discounted }) => [id, { kind, assertsError, discounted }]));
}

export function findInTests(
  testFiles: TestFileFacts[],
  runFiles: TestFileRun[] | null,
  conventionsOf: (file: string) => Conventions = () => DEFAULT_FRAMEWORK,
  trials?: ComparisonTrials,
): Finding[] {
  return judgeFiles(testFiles, runFiles, trials).flatMap((file) =>
    RULES.flatMap((rule) =>
      rule.find(file, conventionsOf(file.file).advice).map((spot) => ({ ...spot, rule: rule.id, file: file.file })),
    ).sort((a, b) => a.line - b.line),
  );
}
