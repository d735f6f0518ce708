import type { Finding, RuleInfo } from '../../model/finding.js';
import type { TestFileRun } from '../../model/run.js';
import type { TestFileFacts, TestJudgement } from '../../model/test-facts.js';
import { assertionNeverRan } from './assertion-never-ran.js';
import { callCountOnly } from './call-count-only.js';
import { cleanupOnSuccess } from './cleanup-on-success.js';
import { duplicateName } from './duplicate-name.js';
import { duplicateTest } from './duplicate-test.js';
import { focusedTest } from './focused-test.js';
import { helperMaze } from './helper-maze.js';
import { implementationName } from './implementation-name.js';
import { leakedStub } from './leaked-stub.js';
import { magicNumber } from './magic-number.js';
import { manyRounds } from './many-rounds.js';
import { matcherNotCalled } from './matcher-not-called.js';
import { mockHeavy } from './mock-heavy.js';
import { mockOnly } from './mock-only.js';
import { mockedSubject } from './mocked-subject.js';
import { noAssertion } from './no-assertion.js';
import { noProductionCall } from './no-production-call.js';
import { orphanEmptyCheck } from './orphan-empty-check.js';
import { placeholderData } from './placeholder-data.js';
import { privateMember } from './private-member.js';
import { repeatedSetup } from './repeated-setup.js';
import { sharedState } from './shared-state.js';
import { skippedTest } from './skipped-test.js';
import { smokeOnly } from './smoke-only.js';
import { styleCoupling } from './style-coupling.js';
import { swallowedAssertion } from './swallowed-assertion.js';
import { tautology } from './tautology.js';
import { unawaitedAssertion } from './unawaited-assertion.js';
import { unrelatedAssertions } from './unrelated-assertions.js';
import { vagueName } from './vague-name.js';
import { weakAssertion } from './weak-assertion.js';
import { judgeFiles } from './verdict.js';

const RULES = [
  noAssertion,
  tautology,
  noProductionCall,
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

export const TEST_RULES: RuleInfo[] = RULES.map(({ id, criterion, code, advisory, title, why, example }) => ({
  id,
  criterion,
  code,
  advisory,
  title,
  why,
  example,
}));

/** By test id. Without a run, the text alone decides. */
export function judgeTests(testFiles: TestFileFacts[], runFiles: TestFileRun[] | null): Map<string, TestJudgement> {
  const tests = judgeFiles(testFiles, runFiles).flatMap((file) => file.tests);
  return new Map(tests.map(({ id, kind, assertsError }) => [id, { kind, assertsError }]));
}

export function findInTests(testFiles: TestFileFacts[], runFiles: TestFileRun[] | null): Finding[] {
  return judgeFiles(testFiles, runFiles).flatMap((file) =>
    RULES.flatMap((rule) => rule.find(file).map((spot) => ({ ...spot, rule: rule.id, file: file.file }))).sort(
      (a, b) => a.line - b.line,
    ),
  );
}
