import type { RuleInfo } from '../model/finding.js';
import { FAMILIES } from '../model/mutant.js';
import { RUN_RULES } from './evidence/index.js';
import { invalidWaiver } from './evidence/invalid-waiver.js';
import type { EvidenceRule } from './evidence/rule.js';
import { unverifiedBehavior } from './evidence/unverified-behavior.js';
import { TEST_RULES } from './tests/index.js';

export const EVIDENCE_RULES: EvidenceRule[] = [...RUN_RULES, invalidWaiver(waiverTargets)];

export const RULES: RuleInfo[] = [...TEST_RULES, unverifiedBehavior, ...EVIDENCE_RULES];

function waiverTargets(): string[] {
  return [...FAMILIES, ...RULES.flatMap((rule) => [rule.id, rule.criterion])];
}
