import type { Layer } from '../../model/test-facts.js';
import { UserError } from '../../model/user-error.js';
import { terminalText } from '../../report/escape.js';
import { counted } from '../../report/wording.js';
import { shorten } from '../words.js';
import { readPlan, type Scenario } from './read-plan.js';
import { readSteps, type Action } from './read-steps.js';

export interface PlanFinding {
  id: string;
  severity: 'BLOCKER' | 'WARNING';
  source: 'tdd-checker';
  check: 1 | 2 | 3 | 4 | 5;
  target: { stack: string; domainId: string; scenarioId: string };
  message: string;
  recommendation: string;
}

export interface PlanCheck {
  findings: PlanFinding[];
  /** How many scenarios were checked. */
  scenarios: number;
}

/** `problem` continues a sentence that starts with the scenario's name. */
type Violation = Pick<PlanFinding, 'check' | 'severity' | 'recommendation'> & { problem: string };
type Check = (scenario: Scenario, actions: Action[]) => Iterable<Violation>;

const STACKS = ['frontend', 'backend', 'infrastructure'];
const ROLES: Record<Layer, [string, ...string[]]> = {
  unit: ['executor'],
  integration: ['tester'],
  e2e: ['tester', 'domain-reviewer'],
};
const RED_STEP = "'Write a failing test for this behaviour, run it and confirm that it fails.'";

const isTest = (action: Action) => action.kind === 'write-test' || action.kind === 'run-test';
const isRed = (action: Action) => 'expects' in action && action.expects === 'fail';
const changesCode = (action: Action) =>
  action.kind === 'implement' || action.kind === 'unclear' || action.kind === 'tidy';
const quote = ({ steps }: Scenario, step: number) => `step ${step + 1} ('${shorten(steps[step]!, 100)}')`;

function assignRightSlot({ stack, level }: Scenario): string {
  if (!STACKS.includes(stack))
    return `Move the scenario to one of the stacks ${STACKS.join(', ')}, and give it to that stack's ${ROLES[level][0]}.`;
  return `Give it to ${ROLES[level].map((role) => `'${stack}-${role}'`).join(' or ')}.`;
}

const slotFitsLevel: Check = function* (scenario) {
  const { level, slot } = scenario;
  if (STACKS.some((stack) => ROLES[level].some((role) => slot === `${stack}-${role}`))) return;
  const owner = slot === null ? 'has no slot' : `is owned by '${slot}'`;
  const problem = `${owner}, but the ${level} level belongs to a stack's ${ROLES[level].join(' or ')}.`;
  yield { check: 1, severity: 'BLOCKER', problem, recommendation: assignRightSlot(scenario) };
};

const slotFitsStack: Check = function* (scenario) {
  const { stack, slot } = scenario;
  const slotStack = STACKS.find((name) => slot?.startsWith(`${name}-`));
  if (slotStack === undefined || slotStack === stack) return;
  const problem = `is in the ${stack} stack, but its owner '${slot}' belongs to ${slotStack}.`;
  yield { check: 2, severity: 'BLOCKER', problem, recommendation: assignRightSlot(scenario) };
};

const startsWithRedTest: Check = function* (scenario, actions) {
  const firstCode = actions.findIndex(changesCode);
  const beforeCode = firstCode < 0 ? actions : actions.slice(0, firstCode);
  const written = actions.findIndex((action) => action.kind === 'write-test');
  // A run of the old tests, before the new one is written, says nothing about the new one.
  const runsNewTest = (action: Action, index: number) =>
    action.kind === 'run-test' && (written < 0 ? action.expects !== 'pass' : index > written);
  const blocker = { check: 3, severity: 'BLOCKER' } as const;
  if (scenario.steps.length === 0) {
    yield {
      ...blocker,
      problem: 'has no steps, so no failing test comes first.',
      recommendation: `Start with ${RED_STEP}`,
    };
  } else if (!actions.some((action) => action.step === 0 && isTest(action))) {
    yield {
      ...blocker,
      problem: `starts with ${quote(scenario, 0)}, which neither writes nor runs a test.`,
      recommendation: `Start with ${RED_STEP}`,
    };
  } else if (!beforeCode.some((action, index) => isRed(action) || runsNewTest(action, index))) {
    const problem =
      firstCode < 0
        ? 'never runs its test.'
        : `does not run its test before ${quote(scenario, actions[firstCode]!.step)}.`;
    yield { ...blocker, problem, recommendation: `Before any implementation, add ${RED_STEP}` };
  }
  const unproven = actions[written] ?? beforeCode.find(runsNewTest);
  if (unproven && !actions.some(isRed)) {
    const problem = `has a test in ${quote(scenario, unproven.step)} but never confirms that it fails.`;
    yield {
      check: 3,
      severity: 'WARNING',
      problem,
      recommendation: "Follow it with 'Run the test and confirm that it fails.'",
    };
  }
};

const provesItPasses: Check = function* ({ level }, actions) {
  const proves = (action: Action) =>
    action.kind === 'run-test' &&
    (level === 'unit'
      ? action.expects === 'pass'
      : action.wholeSuite &&
        action.expects !== 'fail' &&
        (action.layers.length === 0 || action.layers.includes(level)));
  // Tidying up, or a step we cannot read, does not undo a proof; but the proof must follow the work.
  const firstRed = actions.findIndex(isRed);
  const firstWork = actions.findIndex((action, index) => index > firstRed && changesCode(action));
  const lastWork = Math.max(
    firstRed,
    firstWork,
    actions.findLastIndex((action) => action.kind === 'implement'),
  );
  if (actions.slice(lastWork + 1).some(proves)) return;
  const what = level === 'unit' ? 'the test' : `the full ${level} suite`;
  const problem = `has no step after its implementation that runs ${what} and confirms that it passes.`;
  yield {
    check: 4,
    severity: 'WARNING',
    problem,
    recommendation: `End with 'Run ${what} and confirm that it passes.'`,
  };
};

/** With no red step at all, the fault is check 3's alone. */
const noCodeBeforeRed: Check = function* (scenario, actions) {
  const red = actions.findIndex(isRed);
  const early = actions.slice(0, Math.max(red, 0)).find(changesCode);
  if (!early) return;
  const redStep = actions[red]!.step;
  const problem = `implements in ${quote(scenario, early.step)}, before the failing test of step ${redStep + 1}.`;
  const recommendation =
    redStep === early.step
      ? 'Split the step, and put the failing test first.'
      : `Move step ${early.step + 1} after step ${redStep + 1}.`;
  yield { check: 5, severity: 'BLOCKER', problem, recommendation };
};

const CHECKS = [slotFitsLevel, slotFitsStack, startsWithRedTest, provesItPasses, noCodeBeforeRed];

/** Runs the five checks on every scenario of a plan, given as JSON text. Throws a `UserError` for a malformed plan. */
export function checkPlan(json: string): PlanCheck {
  if (typeof json !== 'string')
    throw new UserError('The plan must be JSON text.', "Pass readFileSync(file, 'utf8'), or JSON.stringify(plan).");
  const scenarios = readPlan(json);
  const violations = scenarios.flatMap((scenario) => {
    const actions = readSteps(scenario.steps);
    return CHECKS.flatMap((check) => [...check(scenario, actions)]).map((violation) => ({ scenario, ...violation }));
  });
  const findings = violations.map(({ scenario, check, severity, problem, recommendation }, index): PlanFinding => ({
    id: `tdd-${index + 1}`,
    severity,
    source: 'tdd-checker',
    check,
    target: { stack: scenario.stack, domainId: scenario.domainId, scenarioId: scenario.id },
    message: `Scenario '${scenario.id}' ${problem}`,
    recommendation,
  }));
  return { findings, scenarios: scenarios.length };
}

export function renderPlan({ findings, scenarios }: PlanCheck): string {
  const blocks = findings.map(({ id, severity, check, target, message, recommendation }) =>
    [
      `${severity} ${id}, check ${check}: ${target.stack} / ${target.domainId} / ${target.scenarioId}`,
      `  ${message}`,
      `  ${recommendation}`,
    ]
      .map(terminalText)
      .join('\n'),
  );
  const blockers = findings.filter(({ severity }) => severity === 'BLOCKER').length;
  const summary = `${counted(scenarios, 'scenario')} checked: ${counted(blockers, 'blocker')}, ${counted(findings.length - blockers, 'warning')}.`;
  return `${[...blocks, summary].join('\n\n')}\n`;
}
