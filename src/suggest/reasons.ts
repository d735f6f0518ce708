import { counted } from '../rules/evidence/wording.js';
import type { SearchResult } from './run-search.js';
import { OUT_OF_TIME, PRIVATE_VALUE } from './verify.js';
import type { Attempt, Ban } from './worker/job.js';

const OBSTACLES: Record<NonNullable<Attempt['obstacle']>, string> = {
  'never-ends': 'The only difference found is that the mutant never ends, and no test should hang.',
  unassertable:
    'They differ only in something that no value assertion can name, such as a function or a very large result.',
  accident: 'They differ only on inputs that make the original crash, and no test should pin a crash.',
  misuse:
    'Only inputs outside the parameter types told them apart. That hints at an equivalent mutant, but does not prove one.',
  unsettled: 'Calls that reach it leave a timer or a rejected promise behind, and no other input told them apart.',
  'mutant-reaches-out':
    'The mutant touches something outside the process where the original does not, so it was stopped.',
  private: `Its result depends on ${PRIVATE_VALUE}.`,
  'will-not-load':
    'Its file cannot be imported without the mocks or set-up of its own tests, or without the real environment.',
};

function touching({ callee, touches }: Ban): string {
  return `\`${callee.slice(callee.lastIndexOf('#') + 1).replace(/^\./, '')}\` was seen to touch ${touches}`;
}

/** Why the search found no test for a mutant. */
export function whyUnsolved(id: string, { attempts, failure }: SearchResult): string {
  const attempt = attempts.get(id);
  if (!attempt) return failure ? `The search broke off: ${failure}.` : OUT_OF_TIME;
  const { ban, otherBans: [otherBan] = [], obstacle, reached, finished } = attempt;
  if (ban) return `Skipped: ${touching(ban)}.`;
  if (obstacle === 'will-not-load') return OBSTACLES[obstacle];
  if (!finished) return OUT_OF_TIME;
  if (obstacle) return OBSTACLES[obstacle];
  if (reached > 0)
    return `No input told them apart, in ${counted(reached, 'call')} that reached it. That hints at an equivalent mutant, but does not prove one.`;
  return `No call of an exported function or public method reached it.${otherBan ? ` Some calls were skipped: ${touching(otherBan)}.` : ''}`;
}

export const NOT_COMPILED_IN = 'It cannot be switched on and off in a running module, so it was not searched.';
