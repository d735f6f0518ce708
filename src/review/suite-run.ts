import { placeOf, type FactsOf } from '../independence/describe-findings.js';
import type { Instrumented } from '../model/probes.js';
import type { Coverage, Reach, SuiteRun, TestFileRun } from '../model/run.js';
import type { SourceFacts } from '../model/source.js';
import { fileCoverage, sumCoverage } from '../runner/coverage.js';
import { allProbesHit, errorsOutsideTests, probesIn, type DryRun } from '../runner/dry-run.js';
import { layersOf } from '../runner/isolation.js';
import { describeLeftOut } from './left-out-tests.js';
import type { SuiteDryRun } from './run-suite.js';

/** Turns probe numbers back into the functions, sites and checkpoints that they stand for. */
export function describeFileRuns(
  dryRuns: DryRun[],
  code: Instrumented,
  factsOf: FactsOf,
  sources: SourceFacts[],
): TestFileRun[] {
  const handWritten = new Set(sources.flatMap(({ file, ignoredBecause }) => (ignoredBecause ? [] : file)));
  const [functions, sites, checkpoints] = [
    idsByProbe(code.functions),
    idsByProbe(code.sites),
    idsByProbe(code.checkpoints),
  ];
  const reachOf = (probes: number[]): Reach => {
    const named = (ids: Map<number, string[]>): string[] =>
      [...new Set(probes.flatMap((probe) => ids.get(probe) ?? []))].sort();
    return {
      functions: named(functions),
      sites: named(sites),
      checkpoints: named(checkpoints),
      ranSource: probes.some((probe) => !checkpoints.has(probe)),
    };
  };
  return dryRuns.map((dryRun) => {
    const { file, result, probed } = dryRun;
    const hit = allProbesHit(result);
    const inTests = new Set(result.tests.flatMap(({ outside }) => outside ?? []));
    const seenUnprobed = new Set([...(probed ? [] : (result.modules ?? [])), ...(result.readFiles ?? [])]);
    return {
      ...file,
      tests: result.tests.map(({ index, state, error, counts, outside = [], texts }) => {
        const facts = factsOf(dryRun, index);
        const ref = placeOf(dryRun, index, factsOf);
        const reach = probed && counts ? reachOf([...probesIn(counts), ...outside]) : null;
        const files = [...new Set([...(texts ?? []), ...(result.texts ?? [])])].filter((each) => handWritten.has(each));
        const nearest = texts?.length ? texts : (result.texts ?? []);
        const isAll = !nearest.includes('') && nearest.some((each) => handWritten.has(each));
        return {
          ...ref,
          testId: facts?.id ?? null,
          state,
          ...(error ? { error: error.message } : {}),
          reach,
          ...(files.length > 0 &&
            facts?.checks.some(({ filesRead }) => filesRead) && { sourcesRead: { files, isAll } }),
        };
      }),
      reach: probed
        ? reachOf([...probesIn(result.counts), ...result.outside.filter((probe) => !inTests.has(probe))])
        : null,
      loaded: [...code.sources]
        .filter(([source, { loaded }]) => hit.has(loaded) || seenUnprobed.has(source))
        .map(([source]) => source)
        .sort(),
      errors: errorsOutsideTests(result),
    };
  });
}

/** What ran before all test files counts as reached by each of them. */
export function withSetup(dryRuns: DryRun[], setupProbes: Set<number>): DryRun[] {
  return dryRuns.map((dryRun) => ({
    ...dryRun,
    result: { ...dryRun.result, outside: [...dryRun.result.outside, ...setupProbes] },
  }));
}

export function describeRun(suite: SuiteDryRun, provided: Coverage | null): SuiteRun {
  const { runnable, code, dryRuns, fileRuns, setupProbes } = suite;
  const { info, isolation } = runnable.pool.first;
  return {
    runners: info.runners,
    containment: layersOf(isolation),
    files: fileRuns,
    coverage: provided ?? estimateCoverage(withSetup(dryRuns, setupProbes), code, runnable.sources),
    hasCoverageProvider: info.coverage.provider !== null,
    closest: closestOperands(dryRuns, code),
    ...describeLeftOut(runnable.project, runnable.sources, fileRuns),
  };
}

function probesHitIn(dryRuns: DryRun[]): Set<number> {
  return new Set(dryRuns.flatMap(({ result }) => [...allProbesHit(result)]));
}

/** The ids of the sites and mutants whose boundary only objects could meet, where the tests compare only other values. */
export function ruledOutByRun({ dryRuns, code }: SuiteDryRun): Set<string> {
  if (code.needingObjects.size === 0) return new Set();
  const hit = probesHitIn(dryRuns);
  return new Set(
    [...code.needingObjects].flatMap(([id, { reach, coerced }]) => (hit.has(reach) && !hit.has(coerced) ? id : [])),
  );
}

/** A statement counts as run when its block was entered, which is why this is an estimate. */
export function estimateCoverage(dryRuns: DryRun[], code: Instrumented, sources: SourceFacts[]): Coverage {
  const hit = probesHitIn(dryRuns);
  const files = sources
    .filter(({ ignoredBecause }) => ignoredBecause === undefined)
    .map(({ file, sites }) => {
      const statements = (code.sources.get(file)?.lines ?? []).map(([line, probe]): [number, boolean] => [
        line,
        hit.has(probe),
      ]);
      const branches = sites.filter(({ kind }) => kind === 'branch').map(({ id }) => hit.has(code.sites.get(id) ?? -1));
      return [file, fileCoverage(statements, branches)] as const;
    });
  return sumCoverage('estimate', Object.fromEntries(files));
}

export function closestOperands(dryRuns: DryRun[], code: Instrumented): SuiteRun['closest'] {
  const sites = idsByProbe(code.sites);
  const closest: SuiteRun['closest'] = {};
  for (const [probe, left, right] of dryRuns.flatMap(({ result }) => result.closest ?? [])) {
    // JSON has turned infinite operands into null.
    for (const id of Number.isFinite(left) && Number.isFinite(right) ? (sites.get(probe) ?? []) : []) {
      const known = closest[id];
      if (!known || Math.abs(left - right) < Math.abs(known.left - known.right)) closest[id] = { left, right };
    }
  }
  return closest;
}

function idsByProbe(probes: Map<string, number>): Map<number, string[]> {
  const ids = new Map<number, string[]>();
  for (const [id, probe] of probes) ids.set(probe, [...(ids.get(probe) ?? []), id]);
  return ids;
}
