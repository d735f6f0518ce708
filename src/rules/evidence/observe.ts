import path from 'node:path';
import type { Evidence, WorkspacePackage } from '../../model/evidence.js';
import type { Site, SourceFacts, SourceFunction } from '../../model/source.js';
import type { TestFacts, TestJudgement } from '../../model/test-facts.js';
import { judgeTests } from '../tests/index.js';
import { type ChangeScope, scopeOfChange } from './change-scope.js';
import { gatherReach, type Touched } from './reach.js';

export type JudgedTest = TestFacts & TestJudgement;

/** The evidence, indexed once for every rule and criterion. */
export interface Observations {
  evidence: Evidence;
  scope: ChangeScope;
  /** Without generated and vendored files. */
  sources: SourceFacts[];
  functions: Map<string, SourceFunction>;
  sites: Map<string, Site>;
  tests: Map<string, JudgedTest>;
  byAny: Touched;
  credited: Touched;
  /** The innermost workspace package that holds the file. */
  packageOf(file: string): WorkspacePackage | undefined;
}

export function observe(evidence: Evidence): Observations {
  const judgements = judgeTests(evidence.testFiles, evidence.run?.files ?? null);
  const sources = evidence.sources.filter((source) => source.ignoredBecause === undefined);
  const tests = evidence.testFiles
    .flatMap((file) => file.tests)
    .flatMap((test) => {
      const judgement = judgements.get(test.id);
      return judgement ? [{ ...test, ...judgement }] : [];
    });
  return {
    evidence,
    scope: scopeOfChange(evidence.change),
    sources,
    functions: byId(sources.flatMap((source) => source.functions)),
    sites: byId(sources.flatMap((source) => source.sites)),
    tests: byId(tests),
    ...gatherReach(evidence, judgements),
    packageOf: packageFinder(evidence.packages),
  };
}

export function isIneffective(test: TestJudgement | undefined): boolean {
  return test?.kind === 'hollow' || test?.kind === 'weak';
}

/** Whether the run shows one way or the other that an effective test enters the function or takes the site. */
export function isKnown({ credited }: Observations, { id, file }: SourceFunction | Site): boolean {
  return credited.functions.has(id) || credited.sites.has(id) || !credited.unseen.has(file);
}

function packageFinder(packages: WorkspacePackage[]): Observations['packageOf'] {
  const byFolder = new Map(packages.map((workspace) => [workspace.dir || '.', workspace]));
  return function packageAbove(file: string): WorkspacePackage | undefined {
    const folder = path.posix.dirname(file);
    return folder === file ? undefined : (byFolder.get(folder) ?? packageAbove(folder));
  };
}

function byId<T extends { id: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
