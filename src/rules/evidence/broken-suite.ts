import { runCommand } from '../../frameworks/conventions.js';
import type { Instability, TestFileRun, TestRun } from '../../model/run.js';
import { oneLine } from '../../model/shorten.js';
import { instabilities } from './independence.js';
import { testKey } from './observations.js';
import { example, testOf, type EvidenceRule } from './rule.js';
import { errorLine, titleOf } from './wording.js';

export const noTests: EvidenceRule = {
  id: 'no-tests',
  criterion: 'public_functions_tested',
  code: 'STR-OMI/C',
  advisory: true,
  fatal: true,
  title: 'No tests',
  why: 'Without a test, no bug can be caught.',
  example: {
    ...example('reverse', {
      subject: ["export const reverse = (word: string) => [...word].reverse().join('');"],
      before: [],
      after: testOf('spells a word backwards', "expect(reverse('stop')).toBe('pots');"),
    }),
    before: '// There is no test file.\n',
  },
  find({ evidence: { failure } }) {
    if (failure?.kind !== 'no-tests') return [];
    return [
      {
        rule: this.id,
        file: failure.file,
        line: failure.line,
        anchor: '',
        description: failure.message,
        fix: failure.fix,
      },
    ];
  },
};

const trims = testOf('drops the spaces around a name', "expect(tidy(' Ada ')).toBe('Ada');");

export const suiteWillNotRun: EvidenceRule = {
  id: 'suite-will-not-run',
  criterion: 'catch_logic_inversions',
  code: 'STR-MAL/C',
  advisory: true,
  fatal: true,
  title: 'Tests that will not run',
  why: 'Tests that fail to load, or fail outside any test, protect nothing until the infrastructure is mended.',
  example: example('tidy', {
    subject: ['export const tidy = (name: string) => name.trim();'],
    before: ["import './deleted-helper';", '', ...trims],
    after: trims,
  }),
  find({ evidence: { failure, run, testSetup } }) {
    if (failure?.kind === 'no-tests') return [];
    if (failure) {
      const description = `The suite will not run: ${oneLine(failure.message, 600)}`;
      return [
        {
          rule: this.id,
          file: failure.file,
          line: failure.line,
          anchor: '',
          description,
          fix: failure.fix,
          command: runCommand(testSetup),
        },
      ];
    }
    return (run?.files ?? [])
      .filter(({ errors }) => errors.length > 0)
      .map(({ file, project, errors }) => ({
        rule: this.id,
        file,
        line: 1,
        anchor: project,
        description: `${file} fails outside its tests: ${errorLine(errors[0] ?? '')}`,
        fix: `Mend the import, hook or unhandled error that stops ${file}.`,
        command: runCommand(testSetup, [file]),
      }));
  },
};

/** A test that wavers, or that needs another file to have run, has a finding of its own. */
export function failingTests(files: TestFileRun[], findings: Instability[]): TestRun[] {
  const isExplained = (finding: Instability): boolean =>
    finding.kind === 'order'
      ? finding.relation === 'needs' && finding.other !== null && finding.other.file !== finding.test.file
      : finding.kind === 'flaky' || finding.kind === 'slow';
  const explained = new Set(findings.filter(isExplained).map(({ test }) => testKey(test)));
  return files.flatMap(({ tests }) => tests).filter((test) => test.state === 'failed' && !explained.has(testKey(test)));
}

export const failingTest: EvidenceRule = {
  id: 'failing-test',
  criterion: 'no_trivial_tests',
  code: 'SEM-INC/H',
  advisory: true,
  fatal: true,
  title: 'Failing test',
  why: 'A suite that is already red cannot signal a new bug. The test earns no credit and catches no mutant.',
  example: example('slugOf', {
    subject: ["export const slugOf = (title: string) => title.toLowerCase().replaceAll(' ', '-');"],
    before: testOf('joins the words of a title', "expect(slugOf('Spring Sale')).toBe('spring_sale');"),
    after: testOf('joins the words of a title', "expect(slugOf('Spring Sale')).toBe('spring-sale');"),
  }),
  find(observed) {
    const { run, independence, change } = observed.evidence;
    const failed = failingTests(run?.files ?? [], independence?.findings ?? []).map((test) => ({
      test,
      testId: test.testId,
      error: test.error ?? '',
      command: runCommand(observed.evidence.testSetup, [test.file]),
    }));
    const byTest = new Map(
      [...failed, ...instabilities(observed, 'always-fails')].map((found) => [testKey(found.test), found]),
    );
    return [...byTest.values()].map(({ test, testId, error, command }) => ({
      rule: this.id,
      file: test.file,
      line: test.line,
      anchor: test.name,
      testId: testId ?? undefined,
      description: `${titleOf(test)} fails on the untouched code${change?.failingAtBase?.includes(test.id) ? ', as it did before the change' : ''}: ${errorLine(error)}`,
      fix: `Mend the code or the expectation of ${titleOf(test)}.`,
      command,
    }));
  },
};
