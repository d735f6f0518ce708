import { terminalText } from '../../report/escape.js';
import { counted } from '../../report/wording.js';
import type { PlanCheck } from './check-plan.js';

export function renderPlan({ findings, scenarios }: PlanCheck): string {
  const blocks = findings.map(({ id, severity, check, target, message, recommendation }) =>
    [
      `${severity} ${id}, check ${check}: ${target.stack} / ${target.domainId} / ${target.scenarioId}`,
      `  ${message}`,
      `  ${recommendation}`,
    ]
      .map(terminalText)
      .join('\n'),
  );
  const blockers = findings.filter(({ severity }) => severity === 'BLOCKER').length;
  const summary = `${counted(scenarios, 'scenario')} checked: ${counted(blockers, 'blocker')}, ${counted(findings.length - blockers, 'warning')}.`;
  return `${[...blocks, summary].join('\n\n')}\n`;
}
