import { runCommand } from '../../frameworks/conventions.js';
import { oneLine } from '../../model/shorten.js';
import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { errorLine } from './wording.js';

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
