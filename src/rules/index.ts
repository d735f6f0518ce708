import type { RuleInfo } from '../model/finding.js';
import { FAMILIES } from '../model/mutant.js';
import type { Config } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { nearestName } from '../project/nearest-name.js';
import { RUN_RULES } from './evidence/index.js';
import { invalidWaiver } from './evidence/invalid-waiver.js';
import { poorMutationScore } from './evidence/poor-mutation-score.js';
import type { EvidenceRule } from './evidence/rule.js';
import { unverifiedBehavior } from './evidence/unverified-behavior.js';
import { TEST_RULES } from './tests/index.js';

export const EVIDENCE_RULES: EvidenceRule[] = [...RUN_RULES, invalidWaiver(waiverTargets)];

export const RULES: RuleInfo[] = [...TEST_RULES, unverifiedBehavior, ...EVIDENCE_RULES, poorMutationScore];

function waiverTargets(): string[] {
  return [...FAMILIES, ...RULES.flatMap((rule) => [rule.id, rule.criterion])];
}

/** A setting for a misspelt rule would change nothing, without a word. */
export function checkRuleSettings(config: Config): void {
  const known = RULES.map(({ id }) => id);
  const faults = Object.keys(config.rules)
    .filter((id) => !known.includes(id))
    .map(
      (id) =>
        `${JSON.stringify(id)} under "rules" in the config is not a rule. Did you mean "${nearestName(id, known)}"?`,
    );
  if (faults.length > 0) throw new UserError(faults.join('\n'), '`test-architect explain <id>` describes a rule.');
}
