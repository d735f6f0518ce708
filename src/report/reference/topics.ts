import type { RuleExample, RuleInfo } from '../../model/finding.js';
import { AUTO_FAILS, type AutoFailInfo } from '../../rubric/auto-fails.js';
import { CATEGORIES, CRITERIA, CRITERION, type Criterion } from '../../rubric/criteria.js';
import { EVIDENCE_RULES, RULES } from '../../rules/index.js';
import type { Fact } from '../facts.js';
import { percent } from '../wording.js';

/** What `explain` prints and the rules page shows about one id. */
export interface Topic {
  id: string;
  title: string;
  about: string;
  facts: Fact[];
  /** The rules that fall under it. */
  rules: RuleInfo[];
  example?: RuleExample;
}

export function codeOf(rule: RuleInfo): string {
  return rule.code ?? CRITERION[rule.criterion].code;
}

export function ruleTopic(rule: RuleInfo): Topic {
  const fatal = EVIDENCE_RULES.some(({ id, fatal }) => id === rule.id && fatal);
  const facts: Fact[] = [
    ['Criterion', `\`${rule.criterion}\`${rule.advisory ? ' (listed there, but costs no points itself)' : ''}`],
    ['Code', `\`${codeOf(rule)}\``],
    ['Waiver', fatal ? 'none: it always blocks' : `\`// test-architect-ignore ${rule.id}: <reason>\``],
  ];
  return { id: rule.id, title: rule.title, about: rule.why, facts, rules: [], example: rule.example };
}

export function criterionTopic({ id, name, about, category, max, free, zeroAt, code }: Criterion): Topic {
  const rules = RULES.filter(({ criterion }) => criterion === id);
  const facts: Fact[] = [
    ['Category', CATEGORIES.find((candidate) => candidate.id === category)!.name],
    [
      'Points',
      `${max} at a rate of ${percent(free * 100)}${free > 0 ? ' or less' : ''}, falling evenly to 0 at ${percent(zeroAt * 100)}`,
    ],
    ['Code', `\`${code}\``],
  ];
  return { id, title: name, about, facts, rules, example: rules.find(({ advisory }) => !advisory)?.example };
}

function categoryTopic({ id, name }: (typeof CATEGORIES)[number]): Topic {
  const criteria = CRITERIA.filter(({ category }) => category === id);
  const facts = criteria.map((criterion): Fact => [
    `${criterion.max} points`,
    `\`${criterion.id}\`: ${criterion.name}`,
  ]);
  return {
    id,
    title: name,
    about: `A category of ${criteria.reduce((sum, { max }) => sum + max, 0)} points.`,
    facts,
    rules: [],
  };
}

function autoFailTopic({ id, title, about }: AutoFailInfo): Topic {
  return { id, title, about, facts: [['Effect', 'IMPROVE, whatever the score']], rules: [] };
}

/** For `EPI-FAL/H`, or for `EPI-FAL` at any severity. */
function codeTopic(mode: string, letter?: string): Topic {
  const facts: Fact[] = [
    ['Domain', DOMAINS[mode.slice(0, 3)]!],
    ['Mode', MODES[mode]!],
  ];
  return {
    id: letter ? `${mode}/${letter}` : mode,
    title: 'Failure code',
    about: SEVERITY_NOTE,
    facts: letter ? [...facts, ['Severity', SEVERITIES[letter]!]] : facts,
    rules: RULES.filter((rule) => codeOf(rule).startsWith(mode)),
  };
}

export function allTopics(): Topic[] {
  return [
    ...RULES.map(ruleTopic),
    ...CRITERIA.map(criterionTopic),
    ...CATEGORIES.map(categoryTopic),
    ...AUTO_FAILS.map(autoFailTopic),
    ...Object.keys(MODES).flatMap((mode) =>
      [undefined, ...Object.keys(SEVERITIES)].map((letter) => codeTopic(mode, letter)),
    ),
  ];
}

export const DOMAINS: Record<string, string> = {
  STR: 'Structural: how the suite is put together',
  SEM: 'Semantic: what the tests mean and cover',
  PRA: 'Pragmatic: how the tests hold up in use',
  EPI: 'Epistemic: what the tests really prove',
};

export const MODES: Record<string, string> = {
  'STR-OMI': 'Omission: something that must be there is not',
  'STR-EXC': 'Excess: something is there that need not be',
  'STR-MAL': 'Malformation: it is built the wrong way',
  'STR-INC': 'Inconsistency: its parts do not fit each other',
  'SEM-INC': 'Inconsistency: it says two things that cannot both hold',
  'SEM-COM': 'Incompleteness: only some of the cases are dealt with',
  'SEM-AMB': 'Ambiguity: a reader cannot tell what is meant',
  'SEM-COH': 'Incoherence: one part does not follow from another',
  'PRA-ALI': 'Misalignment: it does something other than what was asked for',
  'PRA-MAT': 'Mismatch: it breaks an interface or a contract',
  'PRA-EFF': 'Inefficiency: it costs more time or upkeep than it must',
  'PRA-FRA': 'Fragility: it breaks for reasons other than a bug',
  'EPI-OVR': 'Overclaiming: it promises more than it shows',
  'EPI-UND': 'Underclaiming: it shows more than it promises',
  'EPI-GRN': 'Granularity: it looks too closely, or not closely enough',
  'EPI-FAL': 'Fallacy: it passes for a reason that proves nothing',
};

export const SEVERITIES: Record<string, string> = {
  C: 'Critical: priority `critical`, which blocks approval',
  H: 'High: priority `critical`, which blocks approval',
  M: 'Medium: priority `suggested`',
  L: 'Low: priority `backlog`',
  I: 'Info: priority `backlog`',
};

export const SEVERITY_NOTE =
  'Severity follows impact: unless `--strict` is set, a `/C` or `/H` finding that is not shown to matter is reported at `/M`.';
