import type { Finding } from '../../model/finding.js';
import type { TestFileRun } from '../../model/run.js';
import type { TestFacts, TestFileFacts } from '../../model/test-facts.js';
import type { ParsedProject } from '../../review/load-project.js';
import { findInTests, judgeTests } from '../../rules/tests/index.js';
import { shorten, wordSet } from '../words.js';
import type { AuditFinding } from './audit-result.js';

/** Critical when they leave a test with nothing that can fail. */
const HOLLOW_RULES = wordSet(
  'no-assertion no-production-call source-text mock-only mocked-subject matcher-not-called unawaited-assertion swallowed-assertion',
);
const WARNING_RULES = wordSet(
  'weak-assertion self-comparison smoke-only orphan-empty-check style-coupling private-member call-count-only mock-heavy',
);
const TRIVIAL_EXPECTATION =
  /\)\.(?:not\.)?(?:to(?:Be|Equal|StrictEqual|HaveLength)\((?:\[\]|\{\}|''|""|0|null|undefined|true|false)\)|toBe(?:Null|Undefined|Truthy|Falsy)\(\));?$/;

type Spot = Pick<Finding, 'rule' | 'file' | 'line' | 'description' | 'fix' | 'testId' | 'advisory'>;

/** A test that passed though none of the functions it calls was entered: its set-up kept them from running. */
function incompleteCycles(tests: TestFacts[], runs: TestFileRun[], { sources }: ParsedProject): Spot[] {
  return tests.flatMap(({ id, file, line, calls, lastAct, concurrent, stubbedSubjects }) => {
    const fileRuns = runs.filter((run) => run.file === file);
    const own = fileRuns.flatMap((run) => run.tests).filter(({ testId }) => testId === id);
    const loaded = sources.filter(
      (source) => source.ignoredBecause === undefined && fileRuns.some((run) => run.loaded.includes(source.file)),
    );
    const idle = loaded
      .flatMap(({ functions }) => functions)
      .find(({ name, isPublic }) => isPublic && calls.includes(name));
    const ranNothing =
      own.length > 0 && own.every(({ state, reach }) => state === 'passed' && reach?.ranSource === false);
    if (!idle || !ranNothing || concurrent || stubbedSubjects.length > 0) return [];
    const description = `The test passes, but \`${idle.name}\` never ran, nor did any other production code.`;
    return {
      rule: 'incomplete-cycle',
      file,
      line: lastAct?.line ?? line,
      testId: id,
      description,
      fix: 'Arrange the preconditions under which it runs.',
    };
  });
}

function sameTrivialValue({ file, tests }: TestFileFacts): Spot[] {
  const checks = tests.flatMap((test) => test.checks);
  const expectations = new Set(checks.map(({ text }) => TRIVIAL_EXPECTATION.exec(text)?.[0].slice(1).replace(';', '')));
  const [only] = expectations;
  if (tests.filter((test) => test.checks.length > 0).length < 2 || expectations.size > 1 || only === undefined)
    return [];
  const description = `Every test of the file asserts the same trivial value, \`${only}\`, so a constant would pass them all.`;
  return [
    {
      rule: 'same-trivial-value',
      file,
      line: checks[0]!.line,
      description,
      fix: 'Add a case that expects another result.',
    },
  ];
}

/** Step E, by the review's own rules. Its waivers and rules that are off apply here too. */
export function checkAssertions(
  files: string[],
  runs: TestFileRun[] | null,
  reading: ParsedProject,
): { findings: AuditFinding[]; notes: string[] } {
  const { project, waivers } = reading;
  const testFiles = reading.testFiles.filter(({ file }) => files.includes(file));
  const judgements = judgeTests(testFiles, runs);
  const kindOf = (testId = '') => judgements.get(testId)?.kind;
  const observed = new Set(
    (runs ?? [])
      .flatMap((run) => run.tests)
      .filter(({ state, reach }) => state === 'passed' && reach)
      .map(({ testId }) => testId),
  );
  const severityOf = ({ rule, testId, advisory }: Spot): AuditFinding['severity'] | null => {
    if (rule === 'tautology' || rule === 'incomplete-cycle') return 'CRITICAL';
    if (rule === 'assertion-never-ran') return observed.has(testId ?? '') ? 'CRITICAL' : 'WARNING';
    if (HOLLOW_RULES.has(rule)) return kindOf(testId) === 'hollow' && !advisory ? 'CRITICAL' : 'WARNING';
    return WARNING_RULES.has(rule) || rule === 'same-trivial-value' ? 'WARNING' : null;
  };

  const live = testFiles
    .flatMap(({ tests }) => tests)
    .filter(({ id }) => kindOf(id) === 'effective' || kindOf(id) === 'weak');
  const spots = [
    ...findInTests(testFiles, runs),
    ...incompleteCycles(live, runs ?? [], reading),
    ...testFiles.flatMap(sameTrivialValue),
  ];
  const findings: AuditFinding[] = [];
  const notes: string[] = [];
  for (const spot of spots) {
    const { rule, file, line, description, fix } = spot;
    const severity = severityOf(spot);
    if (severity === null) continue;
    const waiver = waivers.find(
      (each) =>
        each.file === file &&
        each.target === rule &&
        each.reason !== '' &&
        each.fromLine <= line &&
        line <= each.toLine,
    );
    if (waiver || project.config.rules[rule] === 'off') {
      notes.push(`${rule} at ${file}:${line} is ${waiver ? `waived: ${waiver.reason}` : 'turned off in the config'}`);
      continue;
    }
    const assertion = shorten(project.texts[file]?.split(/\r\n|\r|\n/, line)[line - 1] ?? '', 120);
    findings.push({
      step: 'E',
      severity,
      task: null,
      file_path: file,
      line_number: line,
      message: `${description} ${fix}`,
      rule,
      assertion,
    });
  }
  return { findings, notes };
}
