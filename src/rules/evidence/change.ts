// The rules that only a change can break.
import type { AddedStatement } from '../../model/evidence.js';
import { settleHunks } from './hunks.js';
import { example, testOf, type EvidenceRule } from './rule.js';
import { at, counted, nameFunction, quoteExactly } from './wording.js';

const FEWEST_NOT_RUN = 3;
const LEAST_SHARE = 1 / 5;
const LINES_NAMED = 8;

function linesOf(statements: AddedStatement[]): string {
  const lines = [...new Set(statements.map(({ line }) => line))];
  const named = [...lines.slice(0, LINES_NAMED), ...(lines.length > LINES_NAMED ? ['…'] : [])];
  return `${lines.length === 1 ? 'line' : 'lines'} ${named.join(', ')}`;
}

const plainFee = testOf('charges 100 cents an item', 'expect(fee(3)).toBe(300);');

export const untestedChange: EvidenceRule = {
  id: 'untested-change',
  criterion: 'public_functions_tested',
  code: 'STR-OMI/H',
  // It blocks by itself, and its functions, sites and mutants cost their own points.
  advisory: true,
  sampled: true,
  title: 'New logic that no test runs',
  why: 'The change adds at least three statements that no effective test runs, and they are a fifth or more of those it adds. They could be wrong in any way.',
  example: {
    ...example('fee', {
      subject: [
        'export function fee(items: number, coupon?: { percent: number }) {',
        '  if (coupon) {',
        '    const full = items * 100;',
        '    const off = (full * coupon.percent) / 100;',
        '    return full - off;',
        '  }',
        '  return items * 100;',
        '}',
      ],
      before: plainFee,
      after: [...plainFee, ...testOf('takes a coupon off the fee', 'expect(fee(3, { percent: 10 })).toBe(270);')],
    }),
    base: 'export function fee(items: number) {\n  return items * 100;\n}\n',
  },
  find({ evidence, functions }) {
    const added = evidence.change?.addedStatements ?? [];
    const notRun = added.filter(({ isRun }) => !isRun);
    if (notRun.length < FEWEST_NOT_RUN || notRun.length < added.length * LEAST_SHARE) return [];
    const ownerOf = ({ file, functionId }: AddedStatement): string => functionId ?? file;
    return [...new Set(notRun.map(ownerOf))].map((owner) => {
      const own = notRun.filter((statement) => ownerOf(statement) === owner).sort((a, b) => a.line - b.line);
      const { file, line } = own[0]!;
      const fn = functions.get(owner);
      return {
        ...{ rule: this.id, file, line, anchor: owner, blocksChange: true },
        description:
          `No effective test runs ${counted(own.length, 'new statement')} ${fn ? `of ${nameFunction(fn)}` : 'at the top of the file'} (${linesOf(own)}). ` +
          `In all, ${notRun.length} of the ${added.length} that the change adds are not run.`,
        fix: `Add a test that reaches ${at(own[0]!)} and asserts the result.`,
      };
    });
  },
};

/** In the words of a witness, a result is a value, `throws …` or `does not throw`. */
function outcome(result: string, gives: string, throws: string): string {
  if (result.startsWith('throws ')) return `${throws} ${quoteExactly(result.slice('throws '.length))}`;
  return `${gives} ${result === 'does not throw' ? 'free of errors' : quoteExactly(result)}`;
}

/** A longer one comes after its results, since formats cut from the end. */
const SHORT_CALL = 80;

const roundGross = testOf('adds 20 percent to 1000 cents', 'expect(gross(1000, 0.2)).toBe(1200);');

export const unnoticedChange: EvidenceRule = {
  id: 'unnoticed-change',
  criterion: 'public_functions_tested',
  code: 'EPI-GRN/M',
  flatCost: 1,
  sampled: true,
  title: 'Change of behaviour that no test notices',
  why: 'The old code and the new give different results for some input, and every test passes on both. If the change is a mistake, or is later undone, nothing fails.',
  example: {
    ...example('gross', {
      subject: ['export const gross = (cents: number, rate: number) => cents + Math.floor(cents * rate);'],
      before: roundGross,
      after: [...roundGross, ...testOf('rounds the tax down', 'expect(gross(999, 0.2)).toBe(1198);')],
    }),
    base: 'export const gross = (cents: number, rate: number) => cents + Math.round(cents * rate);\n',
  },
  find({ evidence }) {
    return settleHunks(evidence).flatMap(({ file, line, status, difference }) => {
      if (status !== 'unpinned' || !difference) return [];
      const { call, original, mutated } = difference;
      const results = `${outcome(original, 'was', 'threw')} and ${outcome(mutated, 'is now', 'now throws')}; no test notices.`;
      const isShort = call.length <= SHORT_CALL;
      return {
        ...{ rule: this.id, file, line, anchor: call },
        description: isShort
          ? `${quoteExactly(call)} ${results}`
          : `The last expression ${results} The input: ${quoteExactly(call)}`,
        fix: `If that is meant, add a test of ${isShort ? quoteExactly(call) : 'that input'} that expects it. If not, mend the code.`,
      };
    });
  },
};

export const passesWithoutChange: EvidenceRule = {
  id: 'passes-without-change',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/M',
  // The change may be a refactoring that brings tests along.
  advisory: true,
  sampled: true,
  title: 'Test that passes without the change',
  why: 'A test that comes with a fix should fail on the old code. This one runs the changed code and passes on both, so the bug could come back unseen.',
  example: {
    ...example('settingsFor', {
      subject: ['export const settingsFor = (user: string, overrides: object) => ({ ...overrides, user });'],
      before: testOf('keeps the user', "expect(settingsFor('maria', { usr: 'noor' }).user).toBe('maria');"),
      after: testOf('keeps the user', "expect(settingsFor('maria', { user: 'noor' }).user).toBe('maria');"),
    }),
    base: 'export const settingsFor = (user: string, overrides: object) => ({ user, ...overrides });\n',
  },
  find({ evidence, tests }) {
    const { change } = evidence;
    const hunks = settleHunks(evidence);
    if (!change || hunks.some(({ status, toldBy }) => status === 'pinned' && toldBy?.isChanged)) return [];
    return change.passingOnOldCode.flatMap((id) => {
      const test = tests.get(id);
      // No run shows whether a check of types fails on the old code.
      if (!test || test.checks.some(({ strength }) => strength === 'type')) return [];
      return {
        ...{ rule: this.id, file: test.file, line: test.line, anchor: test.title, testId: id },
        description: `${JSON.stringify(test.title)} runs the changed code, and passes on the code of ${change.ref} too. No new or edited test pins the change.`,
        fix: 'If it is meant to guard a fix, give it an input on which the old code goes wrong, and assert that result.',
      };
    });
  },
};
