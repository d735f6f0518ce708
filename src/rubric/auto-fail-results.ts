import type { Evidence } from '../model/evidence.js';
import type { AutoFail } from '../model/review.js';
import { reviewAgain } from '../model/shell.js';
import type { Verdict } from './assess.js';
import { AUTO_FAILS } from './auto-fails.js';
import type { PackageVerdict } from './packages.js';

/** An auto-fail of any package is an auto-fail of the whole. */
export function listAutoFails(evidence: Evidence, whole: Verdict, packages: PackageVerdict[]): AutoFail[] {
  const parts = [
    { ...whole, label: '' },
    ...packages.map((verdict) => ({ ...verdict, label: `In ${verdict.name}: ` })),
  ];
  return AUTO_FAILS.map(({ id, title }) => {
    if (evidence.only?.mutant !== undefined)
      return { id, title, triggered: false, measured: false, evidence: 'Only one mutant was tried.', issues: [] };
    const triggersOf = (side: 'actual' | 'deciding') =>
      parts.flatMap((part) =>
        part[side].triggers
          .filter((trigger) => trigger.id === id)
          .map((trigger) => ({ ...trigger, label: part.label })),
      );
    const all = triggersOf('actual');
    const fired = all.filter(({ proof }) => proof.length > 0);
    const shown = fired[0] ?? all[0];
    const proof = fired.flatMap((trigger) => trigger.proof);
    const baselined = fired.length > 0 && triggersOf('deciding').every((trigger) => trigger.proof.length === 0);
    return {
      id,
      title,
      triggered: fired.length > 0,
      measured: shown?.measured ?? false,
      baselined: baselined || undefined,
      evidence: `${shown?.label}${shown?.evidence}${baselined ? ' The baseline accepts this as known debt, so it does not block.' : ''}`,
      command: proof[0] && (proof[0].command ?? reviewCommand(evidence)),
      issues: [...new Set(proof.map((entry) => entry.id))],
    };
  });
}

function reviewCommand({ mode, change, only, commands }: Evidence): string {
  const flags = [
    ...(mode === 'static' ? ['--static'] : ['--depth', 'quick']),
    ...(change ? ['--since', change.ref] : []),
    ...(only?.projects ?? []).flatMap((name) => ['--project', name]),
  ];
  return reviewAgain(commands, flags);
}
