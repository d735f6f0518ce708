import type { Change, Evidence } from '../model/evidence.js';
import type { Mutant } from '../model/mutant.js';
import type { TestSetup } from '../model/project.js';
import type { Instability } from '../model/run.js';
import { byText } from '../project/paths.js';
import type { Comparison } from './change/hunks/find-hunks.js';
import type { ParsedProject } from './load-project.js';
import type { headOf, Request } from './request.js';

/** The evidence that comes from the project. */
export type Gathered = Omit<Evidence, keyof Awaited<ReturnType<typeof headOf>>>;

export interface Gathering {
  gathered: Gathered;
  /** Whether the same request would give the same again, so that it may be kept. */
  repeatable: boolean;
}

export function nothingGathered(
  { seed, depth, diff, base, projects, mutant, files }: Request,
  testSetup: TestSetup,
): Gathered {
  const unchanged = {
    lines: {},
    changedFunctions: [],
    addedFunctions: [],
    changedTests: [],
    hunks: [],
    addedStatements: [],
    passingOnOldCode: [],
    baselineGrowth: 0,
    addedWaivers: [],
    loosenings: base?.loosenings,
  };
  const only = {
    ...(projects?.length && { projects }),
    ...(mutant !== undefined && { mutant }),
    ...(files && { files }),
  };
  return {
    mode: 'nothing',
    seed,
    depth,
    testSetup,
    change: diff && { ref: diff.ref, base: diff.base, ...unchanged },
    only: Object.keys(only).length > 0 ? only : null,
    shard: null,
    packages: [],
    texts: {},
    sources: [],
    testFiles: [],
    waivers: [],
    run: null,
    failure: null,
    independence: null,
    mutants: [],
    population: { logic: 0, boundary: 0, guard: 0, body: 0, other: 0 },
    lostKills: [],
    leftOut: null,
    unmeasured: [],
    notices: [],
  };
}

/** What reading alone has found. A run adds to it. */
export async function gatheredByReading(
  request: Request,
  reading: ParsedProject,
  mode: Evidence['mode'],
  comparison?: Comparison,
): Promise<Gathered> {
  const { project, sources, testFiles, waivers } = reading;
  const change: Change | null =
    request.diff &&
    (await (
      await import('./change/describe-change.js')
    ).describeChange({ diff: request.diff, ...reading }, comparison));
  const nothing = nothingGathered(request, project.testSetup);
  const inScope = request.files && (await import('./named-files.js')).filesInScope(project, request.files);
  return {
    ...nothing,
    mode,
    only: inScope ? { ...nothing.only, inScope } : nothing.only,
    change: change && {
      ...change,
      loosenings: [...(request.base?.loosenings ?? []), ...(project.held?.loosenings ?? [])],
    },
    packages: project.packages,
    texts: project.texts,
    sources,
    testFiles,
    waivers,
    unmeasured: (await import('./unread-files.js')).unreadFiles(reading, request.diff),
  };
}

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
