import type { Finding, RuleInfo } from '../../model/finding.js';
import type { Family } from '../../model/mutant.js';
import type { Observations } from './observe.js';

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
  find(seen: Observations): EvidenceFinding[];
}
