import type { Instability } from '../../model/run.js';
import type { Observations } from './observe.js';
import type { EvidenceFinding } from './rule.js';

export function instabilities<Kind extends Instability['kind']>(
  seen: Observations,
  kind: Kind,
): Extract<Instability, { kind: Kind }>[] {
  return (seen.evidence.independence?.findings ?? []).filter(
    (found): found is Extract<Instability, { kind: Kind }> => found.kind === kind,
  );
}

/** The parts of a finding that every kind of instability shares. */
export function aboutInstability(
  { scope }: Observations,
  rule: string,
  found: Instability,
): Omit<EvidenceFinding, 'description' | 'fix'> {
  const isChanged = found.testId === null ? scope.hasFile(found.test.file) : scope.hasTest(found.testId);
  return {
    rule,
    file: found.test.file,
    line: found.test.line,
    anchor: found.test.name,
    testId: found.testId ?? undefined,
    command: found.command,
    inherited: !isChanged && !(found.kind === 'order' && scope.hasTest(found.otherId)),
  };
}
