import { conventionsOf } from '../frameworks/conventions.js';
import type { Evidence } from '../model/evidence.js';
import { at, counted } from '../rules/evidence/wording.js';
import { isIntegrationOnly } from './assess.js';
import { byPlace } from './collections.js';
import type { Part } from './part.js';

const WAIVERS_NAMED = 5;

/** What a reviewer must see first: the change excuses findings instead of mending them. */
export function alertsOf({ change }: Evidence): string[] {
  if (!change) return [];
  const waivers = change.addedWaivers.toSorted(byPlace).map((waiver) => `${waiver.target} at ${at(waiver)}`);
  const named = [...waivers.slice(0, WAIVERS_NAMED), ...(waivers.length > WAIVERS_NAMED ? ['…'] : [])].join(', ');
  return [
    ...(change.baselineGrowth > 0
      ? [`This change adds ${counted(change.baselineGrowth, 'finding')} to the baseline.`]
      : []),
    ...(waivers.length > 0 ? [`This change adds ${counted(waivers.length, 'waiver')}: ${named}.`] : []),
  ];
}

export function noticesOf(part: Part): string[] {
  const { run, notices, only, mode, testSetup } = part.observed.evidence;
  if (!run || mode !== 'review' || only?.mutant !== undefined) return notices;
  return [
    ...notices,
    ...(run.coverage.source === 'estimate'
      ? [
          `Coverage is an estimate. For exact figures, add a coverage provider such as \`${conventionsOf(testSetup).advice.coverageProvider}\`.`,
        ]
      : []),
    ...(isIntegrationOnly(part)
      ? [
          'Every test is an integration or end-to-end test, so no mutation criterion blocks alone. Consider adding unit tests for faster feedback.',
        ]
      : []),
  ];
}
