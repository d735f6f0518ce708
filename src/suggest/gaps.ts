import type { Evidence } from '../model/evidence.js';
import type { JudgedMutant } from '../model/mutant.js';
import type { TestFileRun } from '../model/run.js';
import { byText } from '../project/paths.js';
import { candidatePaths, nearestTestFiles } from './write/placement.js';

/** A source file with uncaught mutants. It gets one new test file. */
export interface SourceGap {
  source: string;
  mutants: JudgedMutant[];
  /** The test file whose style and place the new one takes. */
  model: TestFileRun;
  /** The test files whose calls the search starts from. */
  recorded: TestFileRun[];
  /** Where the new file could go. */
  paths: string[];
}

const MAX_RECORDED_FILES = 8;

export const uncaughtMutants = ({ mutants }: Evidence): JudgedMutant[] =>
  mutants.filter(({ status }) => status === 'survived' || status === 'no-coverage');

/** Those with the most survivors come first, which is the order that a budget should see. */
export function gapsOf(evidence: Evidence, root: string): SourceGap[] {
  const uncaught = uncaughtMutants(evidence);
  const taken = new Set<string>();
  const gaps = [...new Set(uncaught.map(({ file }) => file))].sort(byText).map((source): SourceGap => {
    const mutants = uncaught.filter(({ file }) => file === source);
    const nearest = nearestTestFiles(evidence, source, mutants);
    const recorded = nearest.filter(({ loaded }) => loaded.includes(source)).slice(0, MAX_RECORDED_FILES);
    return {
      source,
      mutants,
      model: nearest[0]!,
      recorded,
      paths: candidatePaths(root, source, nearest[0]!.file, taken),
    };
  });
  const survivors = ({ mutants }: SourceGap): number => mutants.filter(({ status }) => status === 'survived').length;
  return gaps.sort((a, b) => survivors(b) - survivors(a));
}
