import type * as Schema from 'mutation-testing-report-schema/api';
import { groupBy } from '../model/collections.js';
import { isUndetected } from '../rules/evidence/verdicts.js';
import type { MutantStatus } from '../model/mutant.js';
import type { Mutation, ReviewWithTexts, TestPlace } from '../model/review.js';
import { stableHash } from '../model/stable-hash.js';
import { isUncredited, recheckFlag, shownStatus, whatIsMissing } from './survivor.js';
import { placeOf } from './wording.js';

const STATUS: Record<MutantStatus, Schema.MutantStatus> = {
  killed: 'Killed',
  timeout: 'Timeout',
  survived: 'Survived',
  'no-coverage': 'NoCoverage',
  // The schema's one status that means "no verdict".
  'not-measured': 'Pending',
  ignored: 'Ignored',
};

/** The mutants of both engines in the mutation-testing-report-schema format. */
export function mutationReport({ review, texts }: ReviewWithTexts): Schema.MutationTestResult {
  const files = Array.from(
    groupBy(review.mutations, ({ file_path }) => file_path),
    ([file, mutations]) => {
      const language = /\.(vue|svelte)$/.exec(file)?.[1] ?? (/\.[cm]?tsx?$/.test(file) ? 'typescript' : 'javascript');
      return [file, { language, source: texts[file] ?? '', mutants: mutations.map(mutantResult) }] as const;
    },
  );
  return {
    schemaVersion: '2',
    thresholds: { high: 80, low: 60 },
    framework: { name: review.validator.name, version: review.validator.version },
    files: Object.fromEntries(files),
    testFiles: killingTests(review.mutations),
  };
}

/**
 * For the page's source view, which has to agree with the tables around it: a kill without credit is uncaught there.
 * It lists no tests, since it would call those that killed a mutant "all tests".
 */
export function sourceViewReport(reviewed: ReviewWithTexts): Schema.MutationTestResult {
  const { files, ...report } = mutationReport(reviewed);
  const byId = new Map(reviewed.review.mutations.map((mutation) => [mutation.id, mutation]));
  for (const mutant of Object.values(files).flatMap(({ mutants }) => mutants)) {
    const mutation = byId.get(mutant.id)!;
    const test = mutation.killed_by;
    const killer = test ? ` ${test.test ? `"${test.test}"` : 'The set-up'} fails, at ${placeOf(test)}.` : '';
    const isSurvivor = isUncredited(mutation);
    mutant.statusReason = `${isSurvivor ? whatIsMissing(mutation) : (mutant.statusReason ?? '')}${killer}` || undefined;
    if (isSurvivor) mutant.status = 'Survived';
    delete mutant.killedBy;
  }
  return { ...report, files, testFiles: undefined };
}

function mutantResult(mutation: Mutation): Schema.MutantResult {
  const statusReason = reasonFor(mutation);
  return {
    id: mutation.id,
    mutatorName: mutation.mutator,
    description: `${mutation.engine}, ${mutation.family} family`,
    location: mutation.location,
    replacement: mutation.replacement,
    status: STATUS[shownStatus(mutation)],
    ...(statusReason && { statusReason }),
    ...(mutation.killed_by && { killedBy: [testId(mutation.killed_by)] }),
  };
}

function reasonFor(mutation: Mutation): string | undefined {
  if (mutation.how)
    return mutation.how === 'assertion' ? 'An assertion failed.' : 'The code crashed before any assertion failed.';
  if (!isUndetected(mutation)) return mutation.detail;
  const test = mutation.nearest_test;
  const nearest = test ? ` Nearest test: ${test.test ? `"${test.test}", ` : ''}${placeOf(test)}.` : '';
  return `${whatIsMissing(mutation)}${nearest} Recheck with ${recheckFlag(mutation)}`;
}

function testId({ file_path, line_number, test }: TestPlace): string {
  return stableHash(file_path, line_number, test);
}

function killingTests(mutations: Mutation[]): Schema.TestFileDefinitionDictionary {
  const tests = new Map(
    mutations.flatMap(({ killed_by }) => killed_by ?? []).map((test) => [testId(test), test]),
  ).values();
  const definition = (test: TestPlace): Schema.TestDefinition => ({
    id: testId(test),
    name: test.test || '(outside any test)',
    location: { start: { line: Math.max(1, test.line_number), column: 1 } },
  });
  return Object.fromEntries(
    Array.from(
      groupBy(tests, ({ file_path }) => file_path),
      ([file, group]) => [file, { tests: group.map(definition) }],
    ),
  );
}
