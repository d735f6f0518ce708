import type { TestSetup } from '../../model/project.js';
import { conventionsFor, DEFAULT_FRAMEWORK, runCommand } from '../../frameworks/conventions.js';
import { counted } from '../../report/wording.js';
import { listed } from '../words.js';
import type { Cycle } from './state.js';

export type NextAction = 'none' | 'fix-red' | 'implement-green' | 'refactor' | 'ask-user';

/** What `tdd start`, `red`, `green` and `refactor` print. Outside programs rely on these names. */
export interface CycleStatus {
  status: 'started' | 'red' | 'green' | 'refactored' | 'blocked';
  behavior: string;
  /** Since `start`. */
  filesModified: string[];
  red: { testWritten: boolean; command: string; failedForExpectedReason: boolean; evidence: string };
  green: { implementationChanged: boolean; command: string; passed: boolean; evidence: string };
  refactor: { performed: boolean; command: string; passed: boolean; summary: string };
  blockedReason: string | null;
  nextAction: NextAction;
  warnings: string[];
  /** Null before the first `start`. */
  scope: {
    slug: string;
    cycle: number;
    impl: string;
    test: string;
    relatedTests: string[];
    doneCriteria: string;
    safetyNet: string;
  } | null;
}

/** Why a phase is refused. */
export interface Refusal {
  reason: string;
  nextAction: NextAction;
}

const NEXT_ACTION: Record<Cycle['phase'], NextAction> = {
  started: 'fix-red',
  red: 'implement-green',
  green: 'refactor',
  refactored: 'none',
};

const NO_CYCLE: CycleStatus = {
  status: 'blocked',
  behavior: '',
  filesModified: [],
  red: { testWritten: false, command: '', failedForExpectedReason: false, evidence: '' },
  green: { implementationChanged: false, command: '', passed: false, evidence: '' },
  refactor: { performed: false, command: '', passed: false, summary: '' },
  blockedReason: null,
  nextAction: 'ask-user',
  warnings: [],
  scope: null,
};

export function safetyNetText({ isNew, passed, total }: Cycle['safetyNet']): string {
  if (isNew) return 'N/A (new)';
  return total === 0 ? 'N/A (no tests yet)' : `${passed}/${total}`;
}

/** What a cycle keeps of the project's set-up for its commands. */
export function howItRuns(setup: TestSetup, test: string): Pick<Cycle, 'runner' | 'vitestConfig' | 'exec'> {
  const framework = conventionsFor(setup, { file: test });
  const runner = framework === DEFAULT_FRAMEWORK ? undefined : framework.name;
  return { runner, vitestConfig: setup.configFile ?? undefined, exec: setup.exec };
}

/** Runs these test files, or the suite, as the cycle's last phase did. */
export function testCommand(
  { runner = DEFAULT_FRAMEWORK.name, vitestConfig, exec = 'npx' }: Cycle,
  files: string[] = [],
): string {
  return runCommand({ framework: runner, configFile: vitestConfig ?? null, exec }, files);
}

export function statusOf(slug: string, cycle: Cycle, warnings: string[] = []): CycleStatus {
  const { number, phase, behavior, filesModified, impl, test, relatedTests, doneCriteria, red, green, refactor } =
    cycle;
  const failures = red?.tests.map(({ name, error }) => `"${name}": ${error}`) ?? [];
  const suite = testCommand(cycle);
  return {
    ...NO_CYCLE,
    status: phase,
    behavior,
    filesModified,
    ...(red && {
      red: {
        testWritten: true,
        command: testCommand(cycle, [test]),
        failedForExpectedReason: true,
        evidence: listed(failures),
      },
    }),
    ...(green && {
      green: {
        implementationChanged: true,
        command: suite,
        passed: true,
        evidence: `${counted(green.passed, 'test')} passed`,
      },
    }),
    ...(refactor && {
      refactor: { performed: refactor.changed.length > 0, command: suite, passed: true, summary: refactor.summary },
    }),
    nextAction: NEXT_ACTION[phase],
    warnings,
    scope: { slug, cycle: number, impl, test, relatedTests, doneCriteria, safetyNet: safetyNetText(cycle.safetyNet) },
  };
}

export function blocked({ reason, nextAction }: Refusal, status = NO_CYCLE): CycleStatus {
  return { ...status, status: 'blocked', blockedReason: reason, nextAction };
}

const WHERE_IT_STANDS: Record<Cycle['phase'], string> = {
  started: 'has no accepted RED yet. Write the failing test and run `tdd red`',
  red: 'is at RED. Make the test pass and run `tdd green`',
  green: 'is at GREEN. Run `tdd refactor`, even if nothing needs cleaning up',
  refactored: 'is complete. Begin the next with `tdd start`',
};

export function outOfOrder(command: string, cycle: Cycle | undefined): Refusal {
  if (!cycle)
    return {
      reason: `\`tdd ${command}\` is out of order: no cycle has been started. Run \`tdd start\` first.`,
      nextAction: 'ask-user',
    };
  const reason = `\`tdd ${command}\` is out of order: cycle ${cycle.number} ${WHERE_IT_STANDS[cycle.phase]}.`;
  return { reason, nextAction: cycle.phase === 'refactored' ? 'ask-user' : NEXT_ACTION[cycle.phase] };
}
