import type { Scope } from '../model/review.js';
import { byText } from '../project/paths.js';
import type { Part } from './part.js';

export function describeScope({ observed: { evidence, sources, scope }, holds }: Part): Scope {
  const { mode, depth, commit, change, only, shard, leftOut } = evidence;
  const reviewed = (files: { file: string }[]): string[] =>
    files
      .map(({ file }) => file)
      .filter((file) => holds(file) && scope.hasFile(file))
      .sort(byText);
  return {
    mode,
    depth,
    commit,
    since: change && { ref: change.ref, base: change.base },
    projects: only?.projects ?? null,
    mutant: only?.mutant ?? null,
    shard: shard && { index: shard.index, total: shard.total },
    left_out: leftOut && { mutants: leftOut.mutants, independence_files: leftOut.independenceFiles },
    rules_off: Object.keys(evidence.ruleSettings)
      .filter((rule) => evidence.ruleSettings[rule] === 'off')
      .sort(byText),
    containment: evidence.run?.containment,
    source_files: reviewed(sources),
    test_files: reviewed(evidence.testFiles),
    not_measured: evidence.unmeasured
      .toSorted((a, b) => byText(a.file, b.file))
      .map(({ file, why }) => ({ file_path: file, why })),
  };
}
