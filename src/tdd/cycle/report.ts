import type { Coverage, TestFileRun } from '../../model/run.js';
import { UserError } from '../../model/user-error.js';
import { resolveRoot } from '../../project/root.js';
import { checkOptions } from '../../review/options.js';
import { withReviewer } from '../../review/reviewer.js';
import { decide } from '../../rubric/decide.js';
import { percentOf } from '../audit/check-coverage.js';
import { REPORT_OPTIONS, type ReportOptions } from '../options.js';
import { countTests } from '../run-tests.js';
import { findState, type Cycle, type TddState } from './state.js';

/** What `tdd report` prints. Outside programs rely on these names. */
export interface CycleReport {
  tdd_cycle_report: {
    cycle_id: string;
    target: string;
    cycles_completed: number;
    /** `status` is that of the phase: a valid RED has `passed`. */
    red_phase: { test_id: string; description: string; status: 'passed'; error_message: string }[];
    green_phase: { test_id: string; implementation: string; status: 'passed' }[];
    refactor_phase: { changes: string[]; tests_status: 'all_passing' }[];
    final_state: {
      tests_passing: number;
      tests_failing: number;
      /** The rubric score over 100; null when the review gave none. */
      code_quality_score: number | null;
      /** Of the lines of the cycles' implementation files, such as `92.3%`; null when nothing was measured. */
      coverage: string | null;
      coverage_source: Coverage['source'] | null;
    };
  };
}

const threeDigits = (number: number): string => String(number).padStart(3, '0');

function phasesOf(
  cycles: Cycle[],
): Pick<CycleReport['tdd_cycle_report'], 'red_phase' | 'green_phase' | 'refactor_phase'> {
  const tests = cycles
    .flatMap((cycle) => cycle.red?.tests.map((test) => ({ ...test, cycle })) ?? [])
    .map((test, index) => ({ ...test, test_id: `ut-${threeDigits(index + 1)}` }));
  return {
    red_phase: tests.map(({ test_id, name, error }) => ({
      test_id,
      description: name,
      status: 'passed',
      error_message: error,
    })),
    green_phase: tests.flatMap(({ test_id, cycle }) =>
      cycle.green ? { test_id, implementation: `${cycle.behavior} (${cycle.impl})`, status: 'passed' } : [],
    ),
    refactor_phase: cycles.flatMap(({ refactor }) =>
      refactor ? { changes: refactor.changed.length > 0 ? [refactor.summary] : [], tests_status: 'all_passing' } : [],
    ),
  };
}

function lineCoverage(coverage: Coverage | undefined, files: string[]): string | null {
  const ratios = files.flatMap((file) => coverage?.files[file]?.lines ?? []);
  const percent = percentOf(
    ratios.reduce((sum, { covered, total }) => ({ covered: sum.covered + covered, total: sum.total + total }), {
      covered: 0,
      total: 0,
    }),
  );
  return percent === null ? null : `${percent}%`;
}

/** A file that fails to load counts as one failure. */
const failuresIn = (runs: TestFileRun[]): number =>
  countTests(runs).failed + runs.filter(({ errors }) => errors.length > 0).length;

function idOf({ createdAt, cycles }: TddState): string {
  return `tdd-${createdAt.slice(0, 10).replaceAll('-', '')}-${threeDigits(cycles.at(-1)?.number ?? 0)}`;
}

/** The cycles of a slug, with the final state measured now by a review of the project. */
export async function reportCycles(given: ReportOptions = {}): Promise<CycleReport> {
  checkOptions(given, REPORT_OPTIONS);
  const { slug, ...options } = given;
  const root = resolveRoot(options.dir ?? '.');
  const state = findState(root, slug);
  if (!state)
    throw new UserError(
      `There is no TDD cycle to report${slug === undefined ? '' : ` under the slug "${slug}"`}.`,
      'Begin one with `test-architect tdd start`.',
    );
  const impls = [...new Set(state.cycles.map(({ impl }) => impl))];
  const evidence = await withReviewer(({ gather }) => gather({ ...options, dir: root }));
  const { score } = decide(evidence).result;
  const { run, failure } = evidence;
  const coverage = lineCoverage(run?.coverage, impls);
  return {
    tdd_cycle_report: {
      cycle_id: idOf(state),
      target: impls.join(', '),
      cycles_completed: state.cycles.filter(({ phase }) => phase === 'refactored').length,
      ...phasesOf(state.cycles),
      final_state: {
        tests_passing: countTests(run?.files ?? []).passed,
        tests_failing: run ? failuresIn(run.files) : Number(failure?.kind === 'will-not-run'),
        code_quality_score: score === null ? null : score / 100,
        coverage,
        coverage_source: coverage === null ? null : (run?.coverage.source ?? null),
      },
    },
  };
}
