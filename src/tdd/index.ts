export type { Audit, AuditFinding, AuditTask } from './audit/audit-result.js';
export { auditTdd } from './audit/audit.js';
export { renderAudit } from './audit/render-audit.js';
export { advanceCycle } from './cycle/advance.js';
export { reportCycles, type CycleReport } from './cycle/report.js';
export { startCycle } from './cycle/start.js';
export type { CycleStatus } from './cycle/status.js';
export type { AuditOptions, PhaseOptions, ReportOptions, StartOptions } from './options.js';
export { checkPlan, type PlanCheck, type PlanFinding } from './plan/check-plan.js';
