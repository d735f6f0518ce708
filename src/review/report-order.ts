import type { Mutant } from '../model/mutant.js';
import type { Instability } from '../model/run.js';
import { byText } from '../project/paths.js';

export function byPlace(a: Mutant, b: Mutant): number {
  return byText(a.file, b.file) || a.span.start - b.span.start || byText(a.id, b.id);
}

/** Without doubles: two shards, or two Vitest projects that share a file, show the same fault. */
export function inReportOrder(findings: Instability[]): Instability[] {
  return distinct(findings, ({ test, kind }) => [test.file, test.line, test.name, kind].join('\0')).sort(
    (a, b) =>
      byText(a.test.file, b.test.file) ||
      a.test.line - b.test.line ||
      byText(a.test.name, b.test.name) ||
      byText(a.kind, b.kind),
  );
}

/** The first item of each key. */
export function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
