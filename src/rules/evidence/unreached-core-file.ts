import type { SourceFacts } from '../../model/source.js';
import { example, testOf } from './example.js';
import type { Observations } from './observe.js';
import type { EvidenceRule } from './rule.js';
import { nameFunction } from './wording.js';

const CORE_SHARE = 0.1;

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
  find(seen) {
    if (!seen.evidence.run) return [];
    const logic = new Map<string | undefined, number>();
    for (const source of seen.sources) {
      const dir = seen.packageOf(source.file)?.dir;
      logic.set(dir, (logic.get(dir) ?? 0) + source.logic);
    }
    return seen.sources.flatMap((source) => {
      const share = source.logic / (logic.get(seen.packageOf(source.file)?.dir) || 1);
      // Under --since only the tests that matter ran, and an old file's neglect is not the change's fault.
      const isCore = seen.evidence.change ? source.isCore && isNew(seen, source) : source.isCore || share >= CORE_SHARE;
      if (!isCore || source.logic === 0 || isReached(seen, source)) return [];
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

function isNew({ scope }: Observations, { functions }: SourceFacts): boolean {
  return functions.length > 0 && functions.every((fn) => scope.isNewFunction(fn.id));
}

function isReached({ byAny }: Observations, { file, functions, sites }: SourceFacts): boolean {
  if (byAny.unseen.has(file) || (functions.length === 0 && byAny.loaded.has(file))) return true;
  return functions.some((fn) => byAny.functions.has(fn.id)) || sites.some((site) => byAny.sites.has(site.id));
}
