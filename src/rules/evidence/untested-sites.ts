import type { JudgedMutant } from '../../model/mutant.js';
import type { Site } from '../../model/source.js';
import { missingInput, unusedDefaultFix } from './mutant-gap.js';
import { isKnown, type Observations } from './observations.js';
import { type EvidenceFinding, example, testOf, type EvidenceRule } from './rule.js';
import { capitalised, nameFunction, quote } from './wording.js';

type SiteWording = (site: Site) => { lack: string; fix: string };

/** A finding for each site of the kind that no effective test takes. */
function untakenSites(
  observed: Observations,
  kind: Site['kind'],
  rule: string,
  word: SiteWording = byInput(observed),
): EvidenceFinding[] {
  if (!observed.evidence.run) return [];
  return [...observed.sites.values()]
    .filter((site) => site.kind === kind && !observed.credited.sites.has(site.id) && isKnown(observed, site))
    .filter((site) => observed.scope.hasLine(site) || observed.scope.hasFunction(site.functionId))
    .map((site) => {
      const owner = observed.functions.get(site.functionId ?? '');
      const { lack, fix } = word(site);
      const seen = observed.byAny.sites.has(site.id)
        ? `only tests that fail or have no effective check have ${site.wanted}`
        : lack;
      const why = observed.unnoticed.has(site.id) ? `no effective test fails when ${quote(site.text)} is edited` : seen;
      return {
        rule,
        file: site.file,
        line: site.line,
        anchor: site.id,
        subjectId: site.id,
        description: owner ? `In ${nameFunction(owner)}, ${why}.` : `${capitalised(why)}.`,
        fix,
        inherited: !observed.scope.hasLine(site),
      };
    });
}

function byInput(observed: Observations): SiteWording {
  return (site) => ({
    lack: missingInput(observed, site),
    fix: site.isAlwaysGiven
      ? unusedDefaultFix(site)
      : `For ${quote(site.text)}, add a test with ${site.wanted}, and assert the result.`,
  });
}

/** A throwing guard that the change adds, and which no effective test fires. An old one with an edited condition is not new. */
export function isNewUnfiredGuard(observed: Observations, mutant: JudgedMutant): boolean {
  if (!mutant.throws || mutant.widened || mutant.status === 'ignored') return false;
  if (!observed.evidence.change?.addedStatements.some(({ file, line }) => file === mutant.file && line === mutant.line))
    return false;
  const site = observed.sites.get(mutant.siteId ?? '');
  if (site && isKnown(observed, site)) return !observed.credited.sites.has(site.id);
  return mutant.status === 'no-coverage' || mutant.reason === 'never-differs';
}

const named = testOf('greets a guest by name', "expect(greet('Ada')).toBe('Hello, Ada');");

export const untestedEdgeCase: EvidenceRule = {
  id: 'untested-edge-case',
  criterion: 'edge_cases_tested',
  family: 'guard',
  title: 'Edge case that no test takes',
  why: 'The code treats a null, empty or default case on its own, and nothing shows that it treats it rightly.',
  example: example('greet', {
    subject: ["export const greet = (name: string | null) => `Hello, ${name ?? 'stranger'}`;"],
    before: named,
    after: [...named, ...testOf('greets a guest without a name', "expect(greet(null)).toBe('Hello, stranger');")],
  }),
  find(observed) {
    return untakenSites(observed, 'edge', this.id);
  },
};

const valid = testOf('reads a port number', "expect(parsePort('8080')).toBe(8080);");

export const untestedErrorPath: EvidenceRule = {
  id: 'untested-error-path',
  criterion: 'error_conditions_tested',
  family: 'guard',
  title: 'Error path that no test reaches',
  why: 'A throw, rejection or catch that never runs in a test runs for the first time in production.',
  example: example('parsePort', {
    subject: [
      'export function parsePort(text: string) {',
      "  if (!/^\\d+$/.test(text)) throw new Error('Not a port');",
      '  return Number(text);',
      '}',
    ],
    before: valid,
    after: [
      ...valid,
      ...testOf('refuses a port that is a word', "expect(() => parsePort('http')).toThrow('Not a port');"),
    ],
  }),
  find(observed) {
    const newGuards = new Set(
      observed.evidence.mutants.filter((mutant) => isNewUnfiredGuard(observed, mutant)).map((mutant) => mutant.siteId),
    );
    const untaken = untakenSites(observed, 'error', this.id, ({ text }) => ({
      lack: `no test reaches ${quote(text)}`,
      fix: `Add a test that reaches ${quote(text)}, and assert the error or the recovery.`,
    }));
    return untaken.map((finding) => ({ ...finding, blocksChange: newGuards.has(finding.subjectId) }));
  },
};

export const untestedBoundary: EvidenceRule = {
  id: 'untested-boundary',
  criterion: 'boundary_values_tested',
  family: 'boundary',
  title: 'Comparison never tested at its boundary',
  why: 'Off-by-one mistakes show only when both sides of a comparison are equal.',
  example: example('isFreezing', {
    subject: ['export const isFreezing = (celsius: number) => celsius <= 0;'],
    before: testOf('freezes well below zero', 'expect(isFreezing(-12)).toBe(true);'),
    after: testOf('freezes at exactly zero', 'expect(isFreezing(0)).toBe(true);'),
  }),
  find(observed) {
    return untakenSites(observed, 'boundary', this.id);
  },
};
