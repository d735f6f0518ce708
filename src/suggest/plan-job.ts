import type { Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { SourceFacts, Span } from '../model/source.js';
import { stableRandom } from '../model/stable-hash.js';
import { instrument } from '../mutation/instrument/instrument.js';
import type { Syntax } from '../syntax/syntax.js';
import type { SourceGap } from './gaps.js';
import { readExports, type Exports } from './read/exports.js';
import { literalReader } from './read/literals.js';
import { apiReader } from './read/read-api.js';
import { seedsFrom } from './read/seeds.js';
import { exportsUsedBy, fileOfExport } from './scenario/scenario.js';
import type { Job, Target } from './worker/job.js';
import type { RecordedCall } from './worker/recorder.js';

type PlannedJob = Omit<Job, 'deadline' | 'notesFile' | 'runningFile'>;

interface Planner {
  exports: Exports;
  instrumented: Instrumented;
  /** `recordings` has the calls of each recorded test file. */
  plan(gap: SourceGap, recordings: RecordedCall[][]): PlannedJob;
}

const MAX_SEEDS = 2500;
const LOOKS_OUT =
  /\b(typeof|instanceof|null|undefined|throw|catch|default|is[A-Z]\w*|in)\b|\?[.?]|\|\||[(\s]![\w(]|\bif \([\w.]+\)/;

function isDefensive({ family, span }: Mutant, text: string, scope: Span = span): boolean {
  return family === 'guard' || (family !== 'boundary' && LOOKS_OUT.test(text.slice(scope.start, scope.end)));
}

/** Reads from the source text everything that the search needs and cannot see at run time. */
export function openPlanner(syntax: Syntax, sources: SourceFacts[], gaps: SourceGap[], seed: number): Planner {
  const exports = readExports(syntax);
  const readApi = apiReader(syntax, exports);
  const literalsOf = literalReader(syntax);
  const instrumented = instrument({
    syntax,
    sources,
    mutants: gaps.flatMap(({ mutants }) => mutants),
    checkpoints: [],
  });

  function plan({ source, mutants }: SourceGap, recordings: RecordedCall[][]): PlannedJob {
    const { classes } = readApi([], []);
    const seeds = recordings.flatMap((calls) => seedsFrom(calls, classes)).slice(0, MAX_SEEDS);
    const modules = [...new Set([...seeds.flatMap(exportsUsedBy).map(fileOfExport), source])];
    const { functions, sites } = sources.find(({ file }) => file === source)!;
    const targets = mutants.map((mutant): Target => ({
      id: mutant.id,
      probes: instrumented.mutants.get(mutant.id)!,
      functionProbe: instrumented.functions.get(mutant.functionId ?? ''),
      boundaryProbe: instrumented.sites.get(
        mutant.siteId ?? sites.find(({ kind, line }) => kind === 'boundary' && line === mutant.line)?.id ?? '',
      ),
      functionName:
        functions
          .find(({ id }) => id === mutant.functionId)
          ?.name.split('.')
          .at(-1) ?? '',
      isPublic: functions.some(({ id, isPublic }) => id === mutant.functionId && isPublic),
      isDefensive: isDefensive(
        mutant,
        syntax.project.texts[source]!,
        functions.find(({ id }) => id === mutant.functionId)?.span,
      ),
      literals: literalsOf(mutant),
    }));
    const guides = [
      ...instrumented.sources.get(source)!.lines.map(([, probe]) => probe),
      ...sites.flatMap(({ id }) => instrumented.sites.get(id) ?? []),
    ];
    return {
      file: source,
      seed: Math.floor(stableRandom(seed, source) * 2 ** 31),
      probeCount: instrumented.probeCount,
      guides: [...new Set([...guides, ...targets.flatMap(({ probes }) => [probes.reach, ...probes.mayDiffer])])],
      targets: targets.filter(({ probes }) => probes.switch !== null),
      seeds,
      modules,
      api: readApi([source, ...modules.filter((file) => file !== source)], seeds),
    };
  }

  return { exports, instrumented, plan };
}
