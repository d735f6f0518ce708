import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersUpFrom, projectPath } from '../project/paths.js';
import { jsonText, terminalText } from '../report/escape.js';
import type { PhaseName } from '../tdd/cycle/advance.js';
import type { CycleStatus } from '../tdd/index.js';
import type { AuditOptions, PhaseOptions, ReportOptions, StartOptions, TddOptions } from '../tdd/options.js';
import { checkPlan, renderPlan } from '../tdd/plan/check-plan.js';
import { readText } from '../tdd/read-text.js';
import { withProgress } from './progress.js';

export type Formatted<Options> = Options & { format: string };

function finish(output: string, succeeded: boolean): void {
  process.stdout.write(output);
  process.exitCode = succeeded ? 0 : 1;
}

async function dataText(value: unknown, format: string): Promise<string> {
  if (format === 'json') return jsonText(value);
  const { stringify } = await import('yaml');
  return stringify(value, (_key, field: unknown) => (typeof field === 'string' ? terminalText(field) : field), {
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
}

/** A cycle's commands take no folder, and are typed from wherever the user is editing. */
function projectFolder(): string {
  return (
    foldersUpFrom(process.cwd()).find((dir) =>
      ['package.json', '.sdd'].some((name) => existsSync(path.join(dir, name))),
    ) ?? '.'
  );
}

async function printStatus(format: string, work: (options: TddOptions) => Promise<CycleStatus>): Promise<void> {
  const status = await withProgress((options) => work({ ...options, dir: projectFolder() }));
  finish(await dataText(status, format), status.status !== 'blocked');
}

export function plan(file: string, { format }: Formatted<object>): void {
  const check = checkPlan(readText(file, 'plan'));
  finish(
    format === 'json' ? jsonText(check) : renderPlan(check),
    check.findings.every(({ severity }) => severity !== 'BLOCKER'),
  );
}

export async function start({ format, ...flags }: Formatted<StartOptions>): Promise<void> {
  const { startCycle } = await import('../tdd/cycle/start.js');
  const fromHere = (file: string): string => projectPath(projectFolder(), path.resolve(file)) || '.';
  await printStatus(format, (options) =>
    startCycle({ ...flags, ...options, impl: fromHere(flags.impl), test: fromHere(flags.test) }),
  );
}

export async function phase(name: PhaseName, { format, ...flags }: Formatted<PhaseOptions>): Promise<void> {
  const { advanceCycle } = await import('../tdd/cycle/advance.js');
  await printStatus(format, (options) => advanceCycle(name, { ...flags, ...options }));
}

export async function report({ format, ...flags }: Formatted<ReportOptions>): Promise<void> {
  const { reportCycles } = await import('../tdd/cycle/report.js');
  finish(
    await dataText(
      await withProgress((options) => reportCycles({ ...flags, ...options, dir: projectFolder() })),
      format,
    ),
    true,
  );
}

export async function audit({ format, ...flags }: Formatted<AuditOptions>): Promise<void> {
  const [{ auditTdd }, { renderAudit }] = await Promise.all([
    import('../tdd/audit/audit.js'),
    import('../tdd/audit/render-audit.js'),
  ]);
  const result = await withProgress((options) => auditTdd({ ...flags, ...options }));
  finish(format === 'json' ? jsonText(result) : renderAudit(result), result.verdict === 'pasa');
}
