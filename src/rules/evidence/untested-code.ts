import { leftOutTestOf } from '../../model/run.js';
import type { SourceFacts, SourceFunction } from '../../model/source.js';
import { type Observations, isKnown } from './observations.js';
import { example, testOf, type EvidenceRule } from './rule.js';
import { nameFunction, capitalised } from './wording.js';

const CORE_SHARE = 0.1;
/** A file with more holds handlers. */
const MOST_START_UP_FUNCTIONS = 2;

export const unreachedCoreFile: EvidenceRule = {
  id: 'unreached-core-file',
  criterion: 'public_functions_tested',
  code: 'STR-OMI/C',
  // Its functions already cost their points one by one.
  advisory: true,
  title: 'Core file that no test reaches',
  why: 'The file is configured as `core` or holds a tenth of the logic, and none of it runs in any test.',
  example: example('CURRENCY, formatPrice', {
    subject: [
      "export const CURRENCY = 'EUR';",
      'export const formatPrice = (cents: number) => `${cents / 100} ${CURRENCY}`;',
    ],
    before: testOf('charges in euros', "expect(CURRENCY).toBe('EUR');"),
    after: testOf('shows cents as euros', "expect(formatPrice(250)).toBe('2.5 EUR');"),
  }),
  find(observed) {
    if (!observed.evidence.run) return [];
    const logic = new Map<string | undefined, number>();
    for (const source of observed.sources) {
      const dir = observed.packageOf(source.file)?.dir;
      logic.set(dir, (logic.get(dir) ?? 0) + source.logic);
    }
    return observed.sources.flatMap((source) => {
      const share = source.logic / (logic.get(observed.packageOf(source.file)?.dir) || 1);
      // Under --since only the tests that matter ran, and an old file's neglect is not the change's fault.
      const isCore = observed.evidence.change
        ? source.isCore && isNew(observed, source)
        : source.isCore || (share >= CORE_SHARE && !onlyStartsUp(source));
      if (!isCore || source.logic === 0 || isReached(observed, source)) return [];
      const [worst] = source.functions.toSorted(
        (a, b) => Number(b.isPublic) - Number(a.isPublic) || b.criticality - a.criticality || a.line - b.line,
      );
      return {
        rule: this.id,
        file: source.file,
        line: worst?.line ?? 1,
        anchor: '',
        description: `No test reaches ${source.file}, which ${source.isCore ? 'is configured as core' : `holds ${Math.round(share * 100)}% of the logic`}.`,
        fix: `Write tests for ${source.file}${worst ? `, starting with ${nameFunction(worst)}` : ''}.`,
      };
    });
  },
};

/** It offers nothing to call and decides nothing, as the `main.ts` that starts a small application. */
function onlyStartsUp({ functions, logic }: SourceFacts): boolean {
  return logic === functions.length && logic <= MOST_START_UP_FUNCTIONS && !functions.some(({ isPublic }) => isPublic);
}

function isNew({ scope }: Observations, { functions }: SourceFacts): boolean {
  return functions.length > 0 && functions.every((fn) => scope.isNewFunction(fn.id));
}

function isReached({ byAny, evidence }: Observations, { file, functions, sites }: SourceFacts): boolean {
  if ([null, ...functions.map(({ id }) => id)].some((id) => leftOutTestOf(evidence.run, file, id))) return true;
  if (byAny.unprobed.has(file) || (functions.length === 0 && byAny.loaded.has(file))) return true;
  return functions.some((fn) => byAny.functions.has(fn.id)) || sites.some((site) => byAny.sites.has(site.id));
}

function howUntested({ byAny, unnoticed }: Observations, fn: SourceFunction): string {
  if (unnoticed.has(fn.id)) return `The body of ${nameFunction(fn)} can be emptied and no effective test fails.`;
  return byAny.functions.has(fn.id)
    ? `${capitalised(nameFunction(fn))} runs only in tests that fail or have no effective check.`
    : `No test ${fn.isComponent ? 'renders' : 'runs'} ${nameFunction(fn)}.`;
}

const upper = testOf('shouts in capitals', "expect(shout('Fire')).toBe('FIRE');");

export const untestedFunction: EvidenceRule = {
  id: 'untested-function',
  criterion: 'public_functions_tested',
  title: 'Public function without a test',
  why: 'Callers rely on it, and it can break in any way without a test failing.',
  example: example('shout, whisper', {
    subject: [
      'export const shout = (text: string) => text.toUpperCase();',
      'export const whisper = (text: string) => text.toLowerCase();',
    ],
    before: upper,
    after: [...upper, ...testOf('whispers in small letters', "expect(whisper('Fire')).toBe('fire');")],
  }),
  find(observed) {
    if (!observed.evidence.run) return [];
    return [...observed.functions.values()]
      .filter(
        (fn) =>
          fn.isPublic &&
          observed.scope.hasFunction(fn.id) &&
          !observed.credited.functions.has(fn.id) &&
          isKnown(observed, fn),
      )
      .map((fn) => ({
        rule: this.id,
        file: fn.file,
        line: fn.line,
        anchor: fn.id,
        subjectId: fn.id,
        description: howUntested(observed, fn),
        fix:
          fn.isComponent || (/\.[jt]sx$/.test(fn.file) && /^[A-Z][^.]*[a-z][^.]*$/.test(fn.name))
            ? `Render ${nameFunction(fn)} in a test and assert what it shows.`
            : `Call ${nameFunction(fn)} in a test and assert what it returns or changes.`,
        blocksChange: observed.scope.isNewFunction(fn.id),
      }));
  },
};
