import { DEFAULT_FRAMEWORK } from '../../frameworks/conventions.js';
import type { Finding, RuleInfo, RuleExample } from '../../model/finding.js';
import type { Family } from '../../model/mutant.js';
import type { Observations } from './observations.js';

export interface EvidenceFinding extends Finding {
  /** The id of the function or site that it concerns. */
  subjectId?: string;
  /** Under `--since`: beside the change, not of it. It is listed, costs nothing and never blocks. */
  inherited?: boolean;
  /** Under `--since`: one of the faults that block a change by themselves. */
  blocksChange?: boolean;
}

export interface EvidenceRule extends RuleInfo {
  /** A waiver that names this family covers the rule's findings. */
  family?: Family;
  /** It always blocks: no waiver, setting or baseline excuses it. */
  fatal?: boolean;
  /** Only a full review looks everywhere for it, so its absence from another proves nothing. */
  sampled?: boolean;
  find(observed: Observations): EvidenceFinding[];
}

/** Builds an example from the lines of its module and of its tests; both test files import `names` from the module. */
export function example(names: string, lines: { subject: string[]; before: string[]; after: string[] }): RuleExample {
  const imports = [
    `import { expect, test } from '${DEFAULT_FRAMEWORK.modules[0]}';`,
    `import { ${names} } from './subject';`,
    '',
  ];
  const text = (parts: string[]): string => `${parts.join('\n')}\n`;
  return {
    subject: text(lines.subject),
    before: text([...imports, ...lines.before]),
    after: text([...imports, ...lines.after]),
  };
}

/** The lines of one test. */
export function testOf(title: string, ...body: string[]): string[] {
  return [`test('${title}', () => {`, ...body.map((line) => `  ${line}`), '});'];
}
