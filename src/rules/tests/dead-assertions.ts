import type { Check } from '../../model/test-facts.js';
import type { JudgedTest } from './effectiveness.js';
import { code, eachFault, eachOtherCheck, example, type TestRule, type Advice } from './rule.js';
import { POSTAGE, FORECAST } from './subjects.js';

const describeUncalled = ({ text }: Check): { description: string; fix: string } => ({
  description: `${code(text)} calls no matcher, so it checks nothing.`,
  fix: /\.to[A-Z]\w*$/.test(text)
    ? `Call the matcher: ${code(`${text}(…)`)}.`
    : `End ${code(text)} with a matcher call, such as \`.toBe(…)\`.`,
});

export const matcherNotCalled: TestRule = {
  id: 'matcher-not-called',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Matcher that is never called',
  why: '`expect(x)` alone, or a matcher without its brackets, looks like a check and runs none.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200) === 4).toBeTruthy;
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file) => [
    ...eachFault(['matcher-not-called'], describeUncalled)(file),
    ...eachOtherCheck(
      (test) => test.checks.filter((check) => check.flaw === 'matcher-not-called'),
      describeUncalled,
    )(file),
  ],
};

const describeUnawaited = ({ text, floats }: Check): { description: string; fix: string } => ({
  description: `The test does not wait for ${code(text)}.`,
  fix: floats
    ? `Write ${code(`await ${text}`)}.`
    : `Await the promise or timer first, then run ${code(text)} in the test's own body.`,
});

export const unawaitedAssertion: TestRule = {
  id: 'unawaited-assertion',
  criterion: 'no_trivial_tests',
  title: 'Assertion that nothing waits for',
  why: 'The test can end before the assertion settles. Its failure is then lost, or blamed on another test.',
  example: example(
    FORECAST,
    `
it('refuses an empty city', () => {
  expect(forecast('')).rejects.toThrow('a city is required');
});`,
    `
it('refuses an empty city', async () => {
  await expect(forecast('')).rejects.toThrow('a city is required');
});`,
  ),
  find: (file) => [
    ...eachFault(['unawaited'], describeUnawaited)(file),
    ...eachOtherCheck(
      (test) => test.checks.filter((check) => check.floats || check.flaw === 'unawaited'),
      describeUnawaited,
    )(file),
  ],
};

export const swallowedAssertion: TestRule = {
  id: 'swallowed-assertion',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion whose failure is caught',
  why: 'An assertion fails by throwing. A `catch` around it turns the failure into a pass.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  try {
    expect(postage(200)).toBe(4);
  } catch (error) {
    console.warn(error);
  }
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachFault(['swallowed'], ({ text }) => ({
    description: `When ${code(text)} fails, the \`catch\` around it hides the failure.`,
    fix: `Move ${code(text)} out of the \`try\`. To expect an error, assert that the call throws.`,
  })),
};

function describeUnreached({ text, guard }: Check, what: string, advice: Advice): { description: string; fix: string } {
  const subject = code(guard!.text);
  const [needs, fix] = {
    loop: [
      `an item in ${subject}`,
      `Before the loop, assert how many items ${subject} has, and arrange data that gives some.`,
    ],
    catch: [
      `${subject} to throw`,
      `Replace the \`catch\` around ${code(text)} with an assertion that it throws, or ${advice.countAssertions}.`,
    ],
    branch: [
      `the right value of ${subject}`,
      `Assert ${subject} in place of branching on it, so that ${code(text)} always runs.`,
    ],
    callback: [
      `${subject} to call back`,
      `Pass a ${advice.spy} to ${subject} and assert its calls, or ${advice.countAssertions}.`,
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
  return !test.isReachKnown && test.live.every((check) => check.guard?.mayBeSkipped) ? test.live.slice(0, 1) : [];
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
  find: (file, advice) => [
    ...eachFault(['never-ran'], (check) => describeUnreached(check, 'never ran', advice))(file),
    ...eachOtherCheck(ghostLoops, (check) => describeUnreached(check, 'never ran', advice))(file),
    ...eachOtherCheck(atRisk, (check) => describeUnreached(check, 'may never run', advice))(file),
  ],
};
