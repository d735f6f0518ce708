import type { RuleSetting } from '../model/evidence.js';
import type { Priority, Severity } from '../model/review.js';
import { CRITERION } from './criteria.js';
import type { Entry } from './entries.js';

const LETTER: Record<Severity, string> = { critical: 'C', high: 'H', medium: 'M', low: 'L', info: 'I' };
const PRIORITY: Record<Severity, Priority> = {
  critical: 'critical',
  high: 'critical',
  medium: 'suggested',
  low: 'backlog',
  info: 'backlog',
};

function defaultOf({ info }: Entry): { mode: string; severity: Severity } {
  const [mode = '', letter] = (info.code ?? CRITERION[info.criterion].code).split('/');
  return {
    mode,
    severity: (Object.keys(LETTER) as Severity[]).find((severity) => LETTER[severity] === letter) ?? 'medium',
  };
}

export function isSevereByDefault(entry: Entry): boolean {
  return PRIORITY[defaultOf(entry).severity] === 'critical';
}

/** Severity follows impact: what blocks is at least `/H`, and what does not is at most `/M`. */
export function grade(entry: Entry, blocks: boolean): { failure_code: string; severity: Severity; priority: Priority } {
  const { mode, severity: byDefault } = defaultOf(entry);
  const wanted = severityOf(entry.setting) ?? byDefault;
  const isSevere = PRIORITY[wanted] === 'critical';
  const severity = isSevere === blocks ? wanted : blocks ? 'high' : 'medium';
  return { failure_code: `${mode}/${LETTER[severity]}`, severity, priority: PRIORITY[severity] };
}

function severityOf(setting: RuleSetting | undefined): Severity | undefined {
  return setting === 'off' ? undefined : setting;
}
