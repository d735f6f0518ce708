import { EMPTY_MARKUP, withoutFiller, type JudgedMutant, type TestRef } from '../../model/mutant.js';
import { leftOutTestOf } from '../../model/run.js';
import { reviewAgain } from '../../model/shell.js';
import { oneLine } from '../../model/shorten.js';
import type { Site } from '../../model/source.js';
import type { Observations } from './observations.js';
import type { EvidenceFinding } from './rule.js';
import { isDetected } from './verdicts.js';
import { capitalised, nameTest, quote } from './wording.js';

const LONGEST_LEAD = 70;

/** The input that a site lacks, as in "no test has `age` equal to 18; closest seen: 25". */
export function missingInput({ evidence }: Observations, site: Site): string {
  const closest = evidence.run?.closest[site.id];
  if (!closest || closest.left === closest.right) return `no test has ${site.wanted}`;
  // When the limit is a literal the sentence already names it, and only the other operand is news.
  const limit = Number(/ equal to (-?[\d_.]+)(?: while |$)/.exec(site.wanted)?.[1]?.replaceAll('_', ''));
  const operands = [closest.left, closest.right].filter((operand) => operand !== limit);
  return `no test has ${site.wanted}; closest seen: ${operands.join(' against ')}`;
}

/** No test of a caller can take such a default. */
export function unusedDefaultFix({ text, wanted }: Site): string {
  return `Every caller in the project overrides the default in ${quote(text)}, so delete it. If code outside the project needs it, call the function in a test with ${wanted}.`;
}

interface Gap {
  missing: 'A test' | 'An input' | 'An assertion' | 'An input or an assertion';
  detail: string;
  fix: string;
}

/** Their edits give the same value on some inputs, as `a * 1` and `a / 1` do, and no probe sees whether they did. */
const SOMETIMES_ALIKE = new Set([
  ...['swap-and-or', 'unwrap-call', 'narrow-regex', 'remove-statement', 'LogicalOperator', 'ArithmeticOperator'],
  ...['AssignmentOperator', 'UnaryOperator', 'MethodExpression', 'Regex'],
]);

export function isReasonUnsure(mutant: JudgedMutant): boolean {
  const { status, reason, unprobed, mutator, family, throws, inDecision } = mutant;
  // The other arm, or the code behind an early return, may come to the same result.
  const mayRejoin = inDecision || mutator === 'ConditionalExpression' || (family === 'guard' && !throws);
  // A block may hold nothing but a check that no input fails.
  const mayIdle = mutator === 'BlockStatement' && family === 'other';
  return (
    status === 'survived' &&
    reason === 'not-asserted' &&
    (unprobed !== undefined || mayRejoin || mayIdle || SOMETIMES_ALIKE.has(mutator))
  );
}

/** What the suite lacks to catch the mutant, and what to do about it. */
export function explainGap(observed: Observations, mutant: JudgedMutant): Gap {
  const site = observed.sites.get(mutant.siteId ?? '');
  const code = quote(site?.kind === 'boundary' ? site.text : mutant.original);
  // Where an input is missing no present test can catch the mutant, so none is named.
  const where = mutant.nearestTest ? ` to ${mutant.nearestTest.file}` : '';
  const input = inputFor(observed, mutant, site);
  const addInput = site?.isAlwaysGiven
    ? unusedDefaultFix(site)
    : `For ${code}, add a test${where} ${input.wanted}, and assert the ${mutant.throws ? 'error' : 'result'}.`;
  const assertIn = (test?: TestRef): string =>
    `In ${test ? nameTest(test) : 'a test that runs it'}, assert a value that depends on ${code}.`;

  if (isDetected(mutant)) {
    return {
      missing: 'An assertion',
      detail: 'only a test with no effective check fails, which earns no credit',
      fix: assertIn(mutant.killedBy),
    };
  }
  if (mutant.status === 'no-coverage') return { missing: 'A test', detail: 'no test runs this code', fix: addInput };
  // Without a witness, the mutant may be equivalent.
  const orWaive = mutant.witness ? '' : ' If there is no such input, waive the finding.';
  if (mutant.reason === 'never-differs')
    return { missing: 'An input', detail: input.lack, fix: addInput + (site ? '' : orWaive) };
  if (isReasonUnsure(mutant)) {
    const test = mutant.nearestTest ? nameTest(mutant.nearestTest) : 'a test that runs it';
    return {
      missing: 'An input or an assertion',
      detail: whyUnsure(observed, mutant),
      fix: `In or beside ${test}, use an input on which the edit of ${code} gives another result, and assert that result.${orWaive}`,
    };
  }
  return {
    missing: 'An assertion',
    detail: `tests run this code and none checks what the edit changes${mutant.witness ? '' : ', if anything'}`,
    fix: assertIn(mutant.nearestTest),
  };
}

function whyUnsure({ byAny }: Observations, { unprobed, file, family, throws, witness }: JudgedMutant): string {
  if (unprobed === 'in-part')
    return 'no test that ran with probes makes the two versions differ, and those that ran without do not notice the edit';
  if (unprobed)
    return byAny.probed.has(file)
      ? 'no test that ran with probes runs this code, and those that ran without do not notice the edit'
      : 'no test tells the edit from this code, and without probes it is not known whether one runs it';
  return family === 'guard' && !throws && !witness && !byAny.unprobed.has(file)
    ? 'tests take this early exit and pass without it too, so nothing checks what it prevents, or it only saves work'
    : 'tests run this code and none tells the edit from it';
}

function inputFor(
  observed: Observations,
  mutant: JudgedMutant,
  site: Site | undefined,
): { lack: string; wanted: string } {
  if (site && site.kind !== 'error') return { lack: missingInput(observed, site), wanted: `with ${site.wanted}` };
  if (mutant.family === 'guard') return { lack: 'no test makes this guard fire', wanted: 'that makes it fire' };
  return { lack: 'no test makes the two versions differ', wanted: 'whose result depends on it' };
}

/** The edit in a few words: "changing `a < b` to `a <= b`". */
export function describeEdit(mutant: JudgedMutant): string {
  if (mutant.family === 'body') return `emptying the ${mutant.mutator === EMPTY_MARKUP ? 'markup' : 'function'}`;
  if (/^[\s;{}]*$/.test(mutant.replacement))
    return `${mutant.original.startsWith('{') && mutant.family !== 'guard' ? 'emptying' : 'removing'} ${quote(mutant.original)}`;
  const [before, after] = [
    [...oneLine(mutant.original, Infinity)],
    [...oneLine(withoutFiller(mutant.replacement), Infinity)],
  ];
  // Long code is quoted from just before the place where the two part, or both quotes would read the same.
  const parting = [...before, ''].findIndex((character, index) => character !== after[index]);
  const from =
    parting > LONGEST_LEAD
      ? Math.max(before.lastIndexOf(' ', parting - LONGEST_LEAD / 2) + 1, parting - LONGEST_LEAD)
      : 0;
  const shown = (code: string[]): string => quote(`${from > 0 ? '… ' : ''}${code.slice(from).join('')}`);
  return `changing ${shown(before)} to ${shown(after)}`;
}

export function recheckCommand({ evidence }: Observations, mutant: JudgedMutant): string {
  return reviewAgain(evidence.commands, ['--mutant', mutant.id]);
}

export function gapFinding(observed: Observations, rule: string, mutant: JudgedMutant): EvidenceFinding {
  const { missing, detail, fix } = explainGap(observed, mutant);
  const leftOut = leftOutTestOf(observed.evidence.run, mutant.file, null);
  const doubt = leftOut ? ` ${leftOut.file} may catch it, but runs ${leftOut.how} and was left out.` : '';
  return {
    rule,
    file: mutant.file,
    line: mutant.line,
    anchor: mutant.id,
    mutantId: mutant.id,
    description: `${capitalised(describeEdit(mutant))} ${isDetected(mutant) ? 'is caught by accident' : 'fails no test'}. ${missing} is missing: ${detail}.${doubt}`,
    fix,
    command: recheckCommand(observed, mutant),
    inherited: mutant.widened,
  };
}
