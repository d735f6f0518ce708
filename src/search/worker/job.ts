import type { Witness } from '../../model/mutant.js';
import type { ProbeLayout, MutantProbes } from '../../model/probes.js';
import type { Api, Literals } from '../inputs/api.js';
import type { Check, Handling, Scenario } from '../scenario/scenario.js';

export type Touch =
  'files' | 'the network' | 'other processes' | 'a native add-on' | 'the clock' | 'the local time zone' | 'randomness';

/** A function that was seen to touch something, and is not called again. */
export interface Ban {
  /** Its `calleeKey`. */
  callee: string;
  touches: Touch;
}

/** A mutant to tell from the original. */
export interface Target {
  id: string;
  probes: MutantProbes;
  /** The probes of the function that holds it and of the comparison that it shifts. */
  functionProbe?: number;
  boundaryProbe?: number;
  functionName: string;
  isPublic: boolean;
  /** Whether its code looks out for inputs outside their types. If not, such an input shows no behaviour worth a test. */
  isDefensive: boolean;
  /** Whether it tells them apart when the original crashes and the other version does not. */
  countsCrashes?: boolean;
  /** Those of its line, its function and its file. */
  literals: Literals[];
}

/** The search for the mutants of one source file. */
export interface Job {
  file: string;
  seed: number;
  /** As `Date.now()` counts. */
  deadline: number;
  layout: ProbeLayout;
  /** The probes of the file. An input that hits a new one joins the corpus. */
  guides: number[];
  targets: Target[];
  /** The suite's own calls. */
  seeds: Scenario[];
  api: Api;
  /** The source files that scenarios may import. */
  modules: string[];
  /** When the targets are hunks and no mutants: for each module that the old code alters, the file that holds its old version. */
  oldModules?: Record<string, string>;
  /** The log of `Note`s, and the file that names the mutant now running. */
  notesFile: string;
  runningFile: string;
}

/** A test that is yet to be written and verified. */
export interface Candidate {
  scenario: Scenario;
  handling: Handling[];
  check: Check;
  /** Lower is better to read. */
  cost: number;
  /** Its input or its result is nothing like the suite's own. */
  isOdd?: boolean;
  /** The mutants that it tells from the original, with both results. */
  kills: Map<string, Omit<Witness, 'call'>>;
}

/** How far the search got with a mutant. */
export interface Attempt {
  /** Runs of the original that reached it. */
  reached: number;
  /** What stood in the way, when something did. */
  ban?: Ban;
  /** Every ban of the search, for a mutant that no allowed call reached. */
  otherBans?: Ban[];
  obstacle?:
    | 'never-ends'
    | 'unassertable'
    | 'accident'
    | 'misuse'
    | 'unsettled'
    | 'private'
    | 'local-time'
    | 'mutant-reaches-out'
    | 'will-not-load';
  /** False when the deadline cut the search short. */
  finished: boolean;
}

/** Written as the search goes, so that a worker that dies loses little. Later notes on a mutant replace earlier ones. */
export type Note =
  | { kind: 'candidate'; candidate: Candidate }
  | { kind: 'ban'; ban: Ban }
  | { kind: 'end'; candidates: Candidate[]; attempts: Map<string, Attempt> };
