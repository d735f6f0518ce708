import type { TestFileRun } from '../../model/run.js';
import type { Layer } from '../../model/test-facts.js';
import type { ParsedProject } from '../../review/load-project.js';
import { fold, listed, wordSet } from '../words.js';
import type { AuditFinding, AuditTask, ScenarioCover } from './audit-result.js';
import type { CheckedRow } from './check-rows.js';
import type { Behaviour } from './inputs.js';

/** Shares of a scenario's or a behaviour's words that a name must have to be taken for it. */
const SAME_SCENARIO = 0.5;
const SAME_BEHAVIOUR = 0.3;

const testsOf = (runs: TestFileRun[]) => runs.flatMap((run) => run.tests).filter((test) => test.state !== 'skipped');

/** Step B: the test, and so the layer, that covers each scenario of the spec. */
function coverScenarios(
  spec: Behaviour[],
  runs: TestFileRun[],
  layerOf: (file: string) => Layer | null,
): ScenarioCover[] {
  const closestTest = closestAmong(testsOf(runs), (test) => test.name);
  return spec
    .flatMap((behaviour) => behaviour.scenarios)
    .map((scenario) => {
      const test = closestTest(scenario, SAME_SCENARIO);
      return {
        scenario,
        test: test?.name ?? null,
        file_path: test?.file ?? null,
        layer: test ? layerOf(test.file) : null,
      };
    });
}

/** A row belongs to the behaviour that its task names, else to the one that its tests describe. A spec's only behaviour needs no naming. */
function rowsByBehaviour(spec: Behaviour[], rows: CheckedRow[], runs: TestFileRun[]): Map<Behaviour, CheckedRow[]> {
  const byName = closestAmong(spec, ({ name }) => name);
  const byScenarios = closestAmong(spec, ({ name, scenarios }) => [name, ...scenarios].join(' '));
  const groups = new Map<Behaviour, CheckedRow[]>();
  const tested = rows.filter(({ task }) => task.test_cases > 0);
  for (const checked of tested) {
    const { task, test_files } = checked.task;
    const testNames = testsOf(runs.filter((run) => test_files.includes(run.file))).map((test) => test.name);
    const described = () => byScenarios([task, ...test_files, ...testNames].join(' '), SAME_BEHAVIOUR);
    const behaviour = byName(task, SAME_SCENARIO) ?? described() ?? byName(test_files.join(' '), SAME_SCENARIO);
    if (behaviour) groups.set(behaviour, [...(groups.get(behaviour) ?? []), checked]);
  }
  return groups.size === 0 && spec.length === 1 ? new Map([[spec[0]!, tested]]) : groups;
}

/** Step A: the rows that rest on one test case where the spec has several scenarios. */
function findThinRows(
  spec: Behaviour[],
  rows: CheckedRow[],
  runs: TestFileRun[],
): { task: AuditTask; message: string }[] {
  return [...rowsByBehaviour(spec, rows, runs)].flatMap(([{ name, scenarios }, group]) => {
    const files = group.flatMap(({ task }) => task.test_files);
    const tests = testsOf(runs.filter((run) => files.includes(run.file)));
    const closestTest = closestAmong(tests, (test) => test.name);
    const matched = new Set(scenarios.map((scenario) => closestTest(scenario, SAME_SCENARIO)).filter(Boolean));
    // Several single-case cycles triangulate one behaviour between them.
    const isThin =
      tests.length === 1 || (group.length === 1 && group[0]!.task.triangulation === 'single' && matched.size < 2);
    if (scenarios.length < 2 || !isThin) return [];
    const message = `The spec has ${scenarios.length} scenarios${name ? ` for "${name}"` : ''} (${listed(scenarios)}), but the row has one test case.`;
    return group.map(({ task }) => ({ task, message }));
  });
}

/** What `--spec` adds to steps A and B. */
export function checkScenarios(
  { file, behaviours }: { file: string; behaviours: Behaviour[] },
  rows: CheckedRow[],
  runs: TestFileRun[],
  { testFiles }: ParsedProject,
): { covers: ScenarioCover[]; thin: Set<AuditTask>; findings: AuditFinding[] } {
  const covers = coverScenarios(
    behaviours,
    runs,
    (test) => testFiles.find((facts) => facts.file === test)?.layer ?? null,
  );
  const thin = findThinRows(behaviours, rows, runs);
  const warning = { severity: 'WARNING', line_number: null } as const;
  const findings = [
    ...thin.map(({ task, message }): AuditFinding => ({
      step: 'A',
      ...warning,
      task: task.task,
      file_path: task.test_files[0] ?? file,
      message,
    })),
    ...covers
      .filter(({ test }) => test === null)
      .map(({ scenario }): AuditFinding => ({
        step: 'B',
        ...warning,
        task: null,
        file_path: file,
        message: `No test has a name close to the scenario "${scenario}".`,
      })),
  ];
  return { covers, thin: new Set(thin.map(({ task }) => task)), findings };
}

const EMPTY_WORDS =
  wordSet(`a an the of to for in on at by with and or is are be it its as that when then given should must can shall from into
  test tests spec src ts tsx js jsx el la los las un una de del en con y o se que es al por para`);

/** The first five letters stand for a word, so that "rejects" meets "rejected" and "slug" stays apart from "slow". */
function stemsOf(text: string): Set<string> {
  const words = fold(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).match(/\d+(?:\.\d+)+|[a-z]+|\d+/g) ?? [];
  return new Set(
    words
      .filter((word) => !EMPTY_WORDS.has(word))
      .map((word) => (/\d/.test(word) ? word : word.replace(/(?<=\w{3})(?:e?s|ed|ing|e)$/, '').slice(0, 5))),
  );
}

/** Makes a search for the candidate that has the largest share of a text's words, and at least `least` of them. */
export function closestAmong<T>(
  candidates: T[],
  textOf: (candidate: T) => string,
): (text: string, least: number) => T | undefined {
  const known = candidates.map((candidate) => ({ candidate, stems: stemsOf(textOf(candidate)) }));
  return (text, least) => {
    const wanted = [...stemsOf(text)];
    let best: { candidate: T; share: number } | undefined;
    for (const { candidate, stems } of known) {
      const share = wanted.filter((stem) => stems.has(stem)).length / wanted.length;
      if (share >= least && share > (best?.share ?? 0)) best = { candidate, share };
    }
    return best?.candidate;
  };
}
