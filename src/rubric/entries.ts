import { conventionsFor } from '../frameworks/conventions.js';
import { groupBy } from '../model/collections.js';
import type { RuleSetting } from '../model/evidence.js';
import type { Finding, RuleInfo } from '../model/finding.js';
import { stableHash } from '../model/stable-hash.js';
import { byPlace, byText } from '../project/paths.js';
import { comparisonTrials, type Observations } from '../rules/evidence/observations.js';
import type { EvidenceFinding, EvidenceRule } from '../rules/evidence/rule.js';
import { isCreditedKill } from '../rules/evidence/verdicts.js';
import { EVIDENCE_RULES, RULES } from '../rules/index.js';
import { findInTests } from '../rules/tests/index.js';
import { newerThanBaseline } from './upgrade.js';

export type Rule = RuleInfo & Partial<EvidenceRule>;

/** A finding with everything that the project has said about it. */
export interface Entry extends EvidenceFinding {
  id: string;
  info: Rule;
  setting?: RuleSetting;
  /** The reason of the waiver that covers it. */
  waived?: string;
  baselined?: boolean;
  /** It is `baselined` only because the baseline's scoring version could not have found it. */
  isNewer?: boolean;
}

const RULE = new Map<string, Rule>(RULES.map((rule) => [rule.id, rule]));

/** Every finding of every rule, in a fixed order and with its id, before any is left out as off or out of scope. */
export function findEverything(observed: Observations): Entry[] {
  const { evidence } = observed;
  const findings: EvidenceFinding[] = [
    ...findInTests(
      evidence.testFiles,
      evidence.run?.files ?? null,
      (file) => conventionsFor(evidence.testSetup, { file }),
      comparisonTrials(evidence),
    ),
    ...EVIDENCE_RULES.flatMap((rule) => rule.find(observed)),
  ];
  findings.sort((a, b) => byPlace(a, b) || byText(a.rule, b.rule) || byText(a.anchor, b.anchor));

  const baseline = new Set(evidence.baseline);
  const isNewerThanBaseline = newerThanBaseline(observed);
  const waivers = groupBy(
    evidence.waivers.filter((waiver) => waiver.reason !== '').sort(byPlace),
    (waiver) => waiver.file,
  );
  const namesakes = new Map<string, number>();
  return findings.map((finding) => {
    const info = ruleOf(finding);
    const before = namesakes.get(issueId(finding)) ?? 0;
    namesakes.set(issueId(finding), before + 1);
    const id = issueId(finding, before);
    const entry = { ...finding, id, info, advisory: finding.advisory || info.advisory };
    if (info.fatal) return entry;
    const waiver = waivers
      .get(finding.file)
      ?.findLast(
        ({ target, fromLine, toLine }) =>
          [info.id, info.criterion, info.family].includes(target) && fromLine <= finding.line && finding.line <= toLine,
      );
    const setting = evidence.ruleSettings[info.id];
    const isAccepted = baseline.has(id) || baseline.has(formerId(id));
    const isNewer = !isAccepted && isNewerThanBaseline(finding, info);
    return { ...entry, setting, waived: waiver?.reason, baselined: isAccepted || isNewer, isNewer };
  });
}

/** The entries that the review lists: those of rules that are on, and under `--since` those of the change. */
export function keepListed(observed: Observations, entries: Entry[]): Entry[] {
  const on = entries.filter((entry) => entry.setting !== 'off');
  return observed.evidence.change
    ? on.flatMap((entry) => (entry.info.find ? entry : placeInChange(observed, entry)))
    : on;
}

/** It costs points and may block, unless the baseline excuses it. */
export function isLive(entry: Entry): boolean {
  return entry.waived === undefined && !entry.inherited;
}

/** A rule that the project has set below `high` never blocks, not even through an auto-fail. */
export function mayBlock({ setting }: Entry): boolean {
  return setting === undefined || setting === 'high';
}

/** A suite that will not run, or has no tests, is every package's problem wherever the cause lies. */
export function stopsEverything({ evidence }: Observations, { info }: Entry): boolean {
  return info.fatal === true && evidence.failure !== null;
}

function ruleOf({ rule }: Finding): Rule {
  const info = RULE.get(rule);
  if (!info) throw new Error(`A finding names the unknown rule ${rule}.`);
  return info;
}

/** The rules on test text see every test, so their findings are narrowed to the change here. */
function placeInChange({ scope, tests }: Observations, entry: Entry): Entry[] {
  if (entry.testId === undefined) return scope.hasLine(entry) ? [entry] : [];
  // A test that was only renamed or moved brings its old faults along.
  if (!scope.hasTest(entry.testId)) return scope.hasLine(entry) ? [{ ...entry, inherited: true }] : [];
  const isHollow = tests.get(entry.testId)?.kind === 'hollow' && showsIneffective(entry);
  return [{ ...entry, blocksChange: isHollow || entry.rule === 'private-member' }];
}

export function showsIneffective({ info, advisory }: Entry): boolean {
  return info.criterion === 'no_trivial_tests' && !advisory;
}

/** `rule:` and hex digits, of which the first come from the file alone. Nothing in it depends on a line number. */
export function issueId(
  { rule, file, anchor }: Pick<Finding, 'rule' | 'file' | 'anchor'>,
  namesakesBefore = 0,
): string {
  return `${rule}:${fileMark(file)}${stableHash(file, anchor, namesakesBefore).slice(0, 8)}`;
}

/** The id that scoring version 1 gave the finding of a forced condition, whose family was then `other`. */
function formerId(id: string): string {
  return id.replace(/^uncaught-inversion:/, 'uncaught-mutant:');
}

function fileMark(file: string): string {
  return stableHash(file).slice(0, 6);
}

export function readIssueId(id: string): { rule: string; fileMark: string } {
  const [rule = '', digits = ''] = id.split(':');
  return { rule, fileMark: digits.slice(0, 6) };
}

const COVERAGE_RULES = ['untested-function', 'untested-edge-case', 'untested-error-path', 'untested-boundary'];

/** The baseline's findings that this review looked for and did not find. What it did not look for stays known debt. */
export function mendedInBaseline(
  observed: Observations,
  baseline: string[],
  found: Set<string>,
  holds: (file: string) => boolean,
): string[] {
  const { change, only, mode, run, depth, leftOut, mutants, testFiles } = observed.evidence;
  if (mode !== 'review' || !run || only?.mutant !== undefined) return [];
  const isWhole = !change && !only;
  const isExhaustive =
    isWhole && depth === 'full' && !leftOut && mutants.every((mutant) => mutant.status !== 'not-measured');
  const caught = new Set(
    mutants
      .filter(isCreditedKill)
      .flatMap(({ id, file, family }) =>
        EVIDENCE_RULES.filter((rule) => rule.family === family).map((rule) =>
          issueId({ rule: rule.id, file, anchor: id }),
        ),
      )
      .flatMap((id) => [id, formerId(id)]),
  );
  const taken = new Set(
    [...observed.functions.values(), ...observed.sites.values()]
      .filter(({ id }) => observed.credited.functions.has(id) || observed.credited.sites.has(id))
      .flatMap(({ id, file }) => COVERAGE_RULES.map((rule) => issueId({ rule, file, anchor: id }))),
  );
  const ran = new Set(run.files.map(({ file }) => file));
  const reread = new Set(
    testFiles
      .filter(
        ({ file, usedBy = [] }) =>
          [file, ...usedBy].some((each) => ran.has(each)) && holds(file) && observed.scope.hasFile(file),
      )
      .map(({ file }) => fileMark(file)),
  );
  const unseen = Object.keys(run?.leftOut?.reach ?? {}).map((key) => key.replace(/#.*/, ''));
  const unprobed = new Set([...observed.credited.unprobed, ...unseen].map(fileMark));

  const wasLookedFor = (id: string): boolean => {
    const { rule, fileMark: mark } = readIssueId(id);
    if (caught.has(id) || taken.has(id)) return true;
    if (COVERAGE_RULES.includes(rule) && unprobed.has(mark)) return false;
    if (isExhaustive) return true;
    return !RULE.get(rule)?.sampled && (isWhole || (!RULE.get(rule)?.find && reread.has(mark)));
  };
  const stillThere = new Set([...found].flatMap((id) => [id, formerId(id)]));
  return baseline.filter((id) => !stillThere.has(id) && wasLookedFor(id)).sort();
}
