import type { MutantResult } from '@stryker-mutator/api/core';
import type { TestRef, Verdict } from '../../model/mutant.js';

export type CreditedTest = TestRef & { effective: boolean };

/** What Stryker's own runner said of a mutant, in a review's terms. */
export function stockVerdict(
  { status, statusReason = '', killedBy = [] }: MutantResult,
  tests: CreditedTest[],
): Verdict {
  if (status === 'Survived') return { status: 'survived' };
  if (status === 'NoCoverage') return { status: 'no-coverage' };
  if (status === 'Timeout') return { status: 'timeout', credited: tests.some(({ effective }) => effective) };
  if (status !== 'Killed')
    return { status: 'not-measured', note: `Stryker's runner gave ${status}: ${statusReason.split('\n')[0]}` };
  const killer = tests.find(({ file, name }) => killedBy.includes(`${file}#${name.replaceAll(' > ', ' ')}`));
  const how = /\bexpect|\bassert|\bsnapshot/i.test(statusReason) ? 'assertion' : 'crash';
  if (!killer) return { status: 'killed', how, credited: false };
  const { effective, ...place } = killer;
  return { status: 'killed', how, credited: effective, killedBy: place };
}
