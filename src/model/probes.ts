/** The global under which instrumented code looks for its `Probes`, once for each evaluation of a module. */
export const PROBES_GLOBAL = '__testArchitectProbes';

/** Stands in instrumented text for the JSON-quoted absolute path of a CommonJS module that exports `Probes`. */
export const FALLBACK_PROBES_PATH = '__TEST_ARCHITECT_FALLBACK_PROBES__';

/**
 * Each file numbers its probes and switches from zero, so an edit leaves the other files' instrumented text as it was.
 * Outside that text, the numbers run on from file to file.
 */
export interface ProbeLayout {
  size: number;
  /** By the key that a file's text holds. */
  files: Record<string, { firstProbe: number; firstSwitch: number }>;
}

export const NO_PROBES: ProbeLayout = { size: 0, files: {} };

export interface ProbeOptions {
  layout: ProbeLayout;
  /** The switch number of the mutant that is on, or -1. */
  mutant: number;
  /** Whether to gather what only the unmutated run needs: closest operands, getters in conditions. */
  observe: boolean;
  /** Wraps a file's counts. A child process passes a proxy that writes through. */
  watchCounts?: (counts: Int32Array, firstProbe: number) => Int32Array;
  /** Called every 4,096 loop rounds with the total so far. It may throw to end an endless loop. */
  onLoop?: (rounds: number) => void;
}

/** The global to which watched loops show their variables. It is there only in a trial. */
export const LOOPS_GLOBAL = '__testArchitectLoops';
export const SAMPLED_ROUNDS = 16;
export const LOOP_ENDED = 'The loop cannot end.';

export interface SampledValue {
  /** The same for the same value. */
  id: number;
  /** `unknown` for a proxy, and for what only a getter would tell. */
  kind: 'number' | 'string' | 'primitive' | 'object' | 'unknown';
  /** JSON makes null of one that is not finite. */
  number?: number | null;
  /** Of a text or an array. */
  length?: number;
  /** The name of a built-in function. */
  native?: string;
}

/** The values at the start of one round, by paths such as `i` and `this.items.length`. */
export type LoopSample = Record<string, SampledValue | undefined>;

export interface SampledLoop {
  key: string;
  samples: LoopSample[];
  /** It names the files that called the loop. */
  stack: string;
}

/** The part of the probe runtime that the runner reads. */
export interface ProbeReadings {
  counts: Int32Array;
  /** By the probe number of a boundary site. */
  closest: Map<number, { left: number; right: number }>;
  loopRounds: number;
}

export interface MutantProbes {
  /** Turns the mutant on. Null when it could not be compiled in and needs a real edit. */
  switch: number | null;
  /** Counts whenever the mutated code is about to run, with the mutant on or off. */
  reach: number;
  /** The mutant can change a run only if one of these counts is not zero there. `[reach]` when nothing finer is known. */
  mayDiffer: number[];
  /** Counts when the mutant was seen to take another path: the boundary was hit, the guard fired. Null when unknown. */
  differed: number | null;
  /** Its real edit leaves an import unused, so that it is no longer loaded. */
  dropsImports?: true;
}

export interface InstrumentedFile {
  /** Counts when the module was evaluated. */
  loaded: number;
  /** Each line that starts a statement, with the probe that counts when its block is entered. */
  lines: [line: number, probe: number][];
}

export interface Instrumented {
  /** The new text of each source, test and helper file that has probes. Lines keep their numbers. */
  texts: Map<string, string>;
  layout: ProbeLayout;
  /** Probe numbers by function, site and checkpoint id. */
  functions: Map<string, number>;
  sites: Map<string, number>;
  checkpoints: Map<string, number>;
  /** The probes of the nodes that were asked for, in their order. */
  marks: number[];
  sources: Map<string, InstrumentedFile>;
  mutants: Map<string, MutantProbes>;
  /** For the sites and mutants of a boundary that only objects could meet: the probes that count when it compares, and when it compares one. */
  needingObjects: Map<string, { reach: number; coerced: number }>;
}

export function emptyInstrumented(): Instrumented {
  return {
    texts: new Map(),
    layout: { size: 0, files: {} },
    functions: new Map(),
    sites: new Map(),
    checkpoints: new Map(),
    marks: [],
    sources: new Map(),
    mutants: new Map(),
    needingObjects: new Map(),
  };
}
