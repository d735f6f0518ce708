import { conventionsOf, runCommand } from '../../frameworks/conventions.js';
import type { Project } from '../../model/project.js';
import type { TestFileRun } from '../../model/run.js';
import { UserError } from '../../model/user-error.js';
import { hasTestName } from '../../project/layout/names.js';
import { openTree } from '../../project/layout/tree.js';
import { byText } from '../../project/paths.js';
import { resolveRoot } from '../../project/root.js';
import { counted } from '../../report/wording.js';
import { readProject, type ParsedProject, type RunnableProject } from '../../review/load-project.js';
import { checkOptions } from '../../review/options.js';
import { measure } from '../../review/pipeline.js';
import { subjectsOf } from '../imports.js';
import { AUDIT_OPTIONS, type AuditOptions } from '../options.js';
import { countTests, failuresOf, loadOptions, runFiles, withTddProject } from '../run-tests.js';
import { complianceOf, verdictOf, type Audit, type AuditFinding } from './audit-result.js';
import { checkAssertions } from './check-assertions.js';
import { checkCoverage, checkLayers } from './check-coverage.js';
import { checkRows, type CheckedRow } from './check-rows.js';
import { checkScenarios } from './check-scenarios.js';
import { readInputs, type AuditInputs } from './inputs.js';
import { runQualityTools } from './quality-tools.js';
import { replayRed } from './replay-red.js';

const critical = (
  step: AuditFinding['step'],
  file_path: string | null,
  line_number: number | null,
  message: string,
): AuditFinding => ({ step, severity: 'CRITICAL', task: null, file_path, line_number, message });

const sorted = (files: string[]): string[] => [...new Set(files)].sort(byText);

/** With probes, so that "this assertion never ran" is a fact. A suite in which nothing runs has no such run, and its errors are wanted too. */
async function runSuite(runnable: RunnableProject, { onProgress, signal }: AuditOptions): Promise<TestFileRun[]> {
  const confirmIn = { ...runnable.project, onProgress, signal };
  const { run } = await measure(runnable, [], { depth: 'quick', seed: 1, onProgress, confirmIn });
  return run?.files ?? runFiles(runnable, { onProgress });
}

/** Without a base, the change is what the table names, what those tests import, and what is uncommitted. */
function filesOfChange(rows: CheckedRow[], changed: Set<string>, project: Project, hasBase: boolean) {
  const named = rows.flatMap(({ task }) => task.test_files);
  const implied = hasBase
    ? []
    : [...rows.flatMap(({ sources }) => sources), ...named.flatMap((test) => subjectsOf(project, test))];
  return {
    named,
    tests: sorted([...named, ...[...changed].filter((file) => project.tests.includes(file) || hasTestName(file))]),
    sources: sorted([...changed, ...implied].filter((file) => project.sources.includes(file))),
  };
}

function notesOnInputs({ diff, spec }: AuditInputs, { since }: AuditOptions): string[] {
  const known = diff ? 'only uncommitted files are' : 'no file is';
  return [
    ...(since === undefined ? [`Without --since, RED is not replayed, and ${known} known to be modified`] : []),
    ...(spec ? [] : ['Without --spec, triangulation is not compared with scenarios']),
  ];
}

function whyNoCoverage(runnable: RunnableProject | null, sources: string[]): string {
  const provider = runnable?.pool.first.info.coverage.provider;
  if (!provider) return 'no coverage tool detected';
  return sources.length === 0 ? 'no source file changed' : `the ${provider} provider gave no report`;
}

/** Step A's rows, and the files that the other steps look at. */
function checkTable(
  { evidenceFile, rows, diff }: AuditInputs,
  project: Project,
  files: string[],
  runs: TestFileRun[] | null,
  hasBase: boolean,
) {
  const { root, tests, testSetup } = project;
  const changed = new Set(diff?.files.flatMap(({ now }) => now ?? []));
  const modified = new Set(diff?.files.flatMap(({ now, was }) => (now !== null && was !== null ? now : [])));
  const facts = {
    root,
    evidenceFile,
    framework: conventionsOf(testSetup).title,
    files,
    tests,
    runs,
    changed,
    modified,
  };
  const checked = checkRows(rows ?? [], facts, !hasBase);
  return { checked, changed, ...filesOfChange(checked, changed, project, hasBase) };
}

function tableFindings({ evidenceFile, rows }: AuditInputs, checked: CheckedRow[]): AuditFinding[] {
  if (checked.length > 0) return checked.flatMap((row) => row.findings);
  const why = rows === null ? 'does not exist' : 'has no table with RED and GREEN columns and at least one row';
  return [critical('A', evidenceFile, null, `There is no TDD Cycle Evidence table: ${evidenceFile} ${why}.`)];
}

/** Step C. A failure in a file that a row names is that row's false GREEN. */
function suiteFindings(runs: TestFileRun[], named: string[]): AuditFinding[] {
  return runs
    .filter(({ file }) => !named.includes(file))
    .flatMap(failuresOf)
    .map(({ file, line, text }) => critical('C', file, line, `The suite fails: ${text}`));
}

/** Gives a finding to the first row that names its file. */
function withTask(finding: AuditFinding, checked: CheckedRow[]): AuditFinding {
  const row = checked.find(({ task }) => task.test_files.includes(finding.file_path ?? ''));
  return { ...finding, task: row?.task.task ?? null };
}

/** `runnable` is the reason instead when the framework does not start; what needs no run is audited all the same. */
async function auditProject(
  inputs: AuditInputs,
  reading: ParsedProject,
  runnable: RunnableProject | UserError,
  options: AuditOptions,
): Promise<Audit> {
  const { evidenceFile, spec, diff } = inputs;
  const { project } = reading;
  const { root } = project;
  const hasBase = options.since !== undefined;
  const running = runnable instanceof UserError ? null : runnable;
  const [runs, tree] = await Promise.all([running && runSuite(running, options), openTree(root)]);

  const { checked, changed, named, tests, sources } = checkTable(inputs, project, tree.files, runs, hasBase);
  const scenarios = spec && checkScenarios(spec, checked, runs ?? [], reading);
  const replay = running && diff && hasBase ? await replayRed(running, diff, options.onProgress) : null;
  const layers = checkLayers(tests, sources, runs ?? [], reading, (file) => tree.read(file) ?? '');
  const provided =
    sources.length > 0 ? await running?.pool.first.coverage(running.pool.first.info.testFiles, sources) : null;
  const coverage = provided ? checkCoverage(provided, sources) : null;
  const assertions = checkAssertions(tests, runs, reading);
  const code = sorted([...sources, ...tests, ...changed].filter((file) => file in project.texts));
  const quality = running && (await runQualityTools(root, running.pool.first, code, options.signal));

  const findings = [
    ...tableFindings(inputs, checked),
    ...(scenarios?.findings ?? []),
    ...[...(replay?.findings ?? []), ...assertions.findings].map((finding) => withTask(finding, checked)),
    ...layers.findings,
    ...(runnable instanceof UserError ? [critical('C', null, null, runnable.message)] : []),
    ...suiteFindings(runs ?? [], named),
    ...(coverage?.findings ?? []),
    ...(quality?.findings ?? []),
  ].sort((a, b) => byText(a.step, b.step));
  const tasks = checked.map(({ task }) =>
    scenarios?.thin.has(task) ? { ...task, triangulation: 'thin' as const } : task,
  );
  const suiteCommand = runCommand(project.testSetup);
  const replayed =
    replay && `RED replayed: ${counted(replay.replayed, 'new test')} run on the sources of ${options.since}`;
  return {
    ...verdictOf(tasks, findings),
    evidence_file: evidenceFile,
    tasks,
    findings,
    compliance: complianceOf(tasks, evidenceFile),
    layers: layers.layers,
    scenarios: scenarios?.covers ?? null,
    commands: [
      ...(running ? [suiteCommand] : []),
      ...(coverage ? [`${suiteCommand} --coverage`] : []),
      ...(quality?.commands ?? []),
    ],
    suite: countTests(runs ?? []),
    coverage: coverage?.files ?? null,
    notes: [
      ...(replayed ? [replayed, ...replay.notes] : []),
      ...notesOnInputs(inputs, options),
      ...(coverage ? [] : [`Coverage analysis skipped — ${whyNoCoverage(running, sources)}`]),
      ...(quality?.notes ?? []),
      ...assertions.notes,
    ],
  };
}

/** Checks a TDD Cycle Evidence table against the project, by running its tests in a disposable copy. */
export async function auditTdd(options: AuditOptions = {}): Promise<Audit> {
  checkOptions(options, AUDIT_OPTIONS);
  const root = resolveRoot(options.dir ?? '.');
  const inputs = await readInputs(root, options);
  const opening = await loadOptions(root, options);
  options.onProgress?.({ step: 'prepare', done: 0, total: 1 });
  return withTddProject(opening, async (runnable) =>
    auditProject(
      inputs,
      runnable instanceof UserError ? await readProject(opening, null) : runnable,
      runnable,
      options,
    ),
  );
}
