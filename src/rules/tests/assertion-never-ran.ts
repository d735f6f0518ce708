import type { Check } from '../../model/test-facts.js';
import { code, eachFault, eachOtherCheck, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';
import type { JudgedTest } from './verdict.js';

function describe({ text, guard }: Check, what: string): { description: string; fix: string } {
  const subject = code(guard!.text);
  const [needs, fix] = {
    loop: [
      `an item in ${subject}`,
      `Before the loop, assert how many items ${subject} has, and arrange data that gives some.`,
    ],
    catch: [
      `${subject} to throw`,
      `Replace the \`catch\` around ${code(text)} with \`toThrow\`, or add \`expect.assertions(…)\`.`,
    ],
    branch: [
      `the right value of ${subject}`,
      `Assert ${subject} in place of branching on it, so that ${code(text)} always runs.`,
    ],
    callback: [
      `${subject} to call back`,
      `Pass a \`vi.fn()\` to ${subject} and assert its calls, or add \`expect.assertions(…)\`.`,
    ],
  }[guard!.kind] as [string, string];
  return { description: `${code(text)} ${what}: it needs ${needs}.`, fix };
}

/** Loops that a test with live checks never entered. An unreached branch beside live checks is usually meant. */
function ghostLoops(test: JudgedTest): Check[] {
  const isIdle =
    test.kind === 'effective' && !test.live.some((check) => check.guard?.kind === 'loop' || check.topic === 'empty');
  return isIdle
    ? test.unreached.filter((check) => check.depth === 0 && check.guard?.kind === 'loop' && check.guard.mayBeSkipped)
    : [];
}

/** Without a run, the text can only show that nothing makes the checks run. */
function atRisk(test: JudgedTest): Check[] {
  return !test.observed && test.live.every((check) => check.guard?.mayBeSkipped) ? test.live.slice(0, 1) : [];
}

export const assertionNeverRan: TestRule = {
  id: 'assertion-never-ran',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion that does not run',
  why: 'A loop over an empty result, a `catch` that nothing reaches or a false condition skips the assertion, and the test passes.',
  example: example(
    POSTAGE,
    `
it('refuses a parcel without weight', () => {
  try {
    postage(1);
  } catch (error) {
    expect(error).toBeInstanceOf(RangeError);
  }
});`,
    `
it('refuses a parcel without weight', () => {
  expect(() => postage(0)).toThrow(RangeError);
});`,
  ),
  find: (file) => [
    ...eachFault(['never-ran'], (check) => describe(check, 'never ran'))(file),
    ...eachOtherCheck(ghostLoops, (check) => describe(check, 'never ran'))(file),
    ...eachOtherCheck(atRisk, (check) => describe(check, 'may never run'))(file),
  ],
};
