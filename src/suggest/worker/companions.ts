import { sizeOf } from '../inputs/cost.js';
import { agreed } from '../scenario/compare.js';
import { show } from '../scenario/print.js';
import { calleeKey, type Scenario } from '../scenario/scenario.js';
import { isData } from '../scenario/value.js';
import { isSound } from './findings.js';
import type { Finding } from './job.js';
import type { Lab } from './lab.js';

const MAX_TRIES = 60;
const MAX_LENGTH = 160;

const calleeOf = (scenario: Scenario): string => calleeKey(scenario.at(-1)!);

function expectsNothing({ check }: Finding): boolean {
  return (
    check.kind === 'equals' &&
    (show(check.expected) === '[]' || (/^(length|size)$/.test(String(check.path.at(-1))) && check.expected === 0))
  );
}

/**
 * Code that always returned nothing would pass a file that only ever expects nothing of it. For each such function
 * this finds one test, made from the known scenarios, that expects something. It kills no mutant.
 */
export async function companionsOf(lab: Lab, findings: Finding[], known: Scenario[]): Promise<Finding[]> {
  const covered = new Set(
    findings
      .filter((finding) => finding.check.kind === 'equals' && !expectsNothing(finding))
      .map(({ scenario }) => calleeOf(scenario)),
  );
  const lonely = new Set(
    findings
      .filter(expectsNothing)
      .map(({ scenario }) => calleeOf(scenario))
      .filter((callee) => !covered.has(callee)),
  );
  const companions: Finding[] = [];
  for (const callee of lonely) {
    const candidates = known
      .map((scenario) => scenario.slice(0, scenario.findLastIndex((step) => calleeKey(step) === callee) + 1))
      .filter(({ length }) => length > 0);
    for (const scenario of candidates.sort((a, b) => sizeOf(a) - sizeOf(b)).slice(0, MAX_TRIES)) {
      const first = await lab.original(scenario);
      const { subject, value } = (isSound(first) && agreed(first, await lab.original(scenario))?.seen[0]) || {};
      if (!subject || value === undefined || !isData(value) || show(value).length > MAX_LENGTH) continue;
      const companion: Finding = {
        scenario,
        handling: first.handling,
        check: { kind: 'equals', subject, path: [], expected: value, strict: false },
        cost: 0,
        kills: new Map(),
      };
      if (!expectsNothing(companion) && companions.push(companion)) break;
    }
  }
  return companions;
}
