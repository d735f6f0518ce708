import type { Config } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { nearestName } from '../project/nearest-name.js';
import { RULES } from '../rules/index.js';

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
