import type { Check } from '../../model/test-facts.js';
import { code, eachTest, example, RUNNING, type TestRule, eachFault, eachOtherCheck } from './rule.js';
import { POSTAGE, FORECAST } from './subjects.js';

export const noAssertion: TestRule = {
  id: 'no-assertion',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Test without an assertion',
  why: 'It passes whatever the code returns. It raises coverage and catches nothing but a crash.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  postage(200);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file, advice) =>
    eachTest(['hollow'], ({ fault, lastAct }) => {
      if (fault?.cause !== 'no-assertion') return undefined;
      const act = lastAct?.text;
      return {
        description: 'The test checks nothing, so only a crash can fail it.',
        fix: act
          ? `Assert what ${code(act)} returns or changes. If not throwing is the point, say so: ${code(advice.inOwnTerms(`expect(() => ${act}).not.toThrow()`))}.${advice.typeAssertion ? ` If compiling is, use ${advice.typeAssertion}.` : ''}`
          : 'Call the code that the title speaks of and assert its result, or mark the test as still to do.',
      };
    })(file),
};

const describeTautology = ({ text }: Check): { description: string; fix: string } => ({
  description: `${code(text)} holds whatever production code does.`,
  fix: `Replace ${code(text)} with a comparison of what production code gave and a value written out in the test.`,
});

export const tautology: TestRule = {
  id: 'tautology',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion that cannot fail',
  why: 'Constants, or a value compared with itself, agree whatever the code does.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  const price = postage(200);
  expect(price).toBe(price);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file) => [
    ...eachFault(['tautology'], describeTautology)(file),
    ...eachOtherCheck(
      (test) => test.checks.filter((check) => check.flaw === 'tautology' && test.kind !== 'type'),
      describeTautology,
    )(file),
  ],
};

export const noProductionCall: TestRule = {
  id: 'no-production-call',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion on nothing from production code',
  why: 'The test checks its own data or its own copy of the logic. The real code could be deleted and it would pass.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  const grams = 200;
  const price = grams <= 500 ? 4 : 9;
  expect(price).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachFault(['no-production'], ({ text, testedHelper }, { lastAct }) => ({
    description: `Nothing that ${code(text)} looks at comes from production code.`,
    fix: lastAct
      ? `Assert the result of ${code(lastAct.text)} in place of ${code(text)}.`
      : testedHelper
        ? `If this is a test of the helper ${testedHelper}, waive the finding: it can catch no bug in production code. If the helper stands in for such code, call the real code.`
        : `Import the code that the title speaks of, call it, and give its result to ${code(text)}.`,
  })),
};

export const selfComparison: TestRule = {
  id: 'self-comparison',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  since: 2,
  title: 'Call compared with itself',
  why: 'A bug changes both sides alike. Such a test is effective only when some mutant makes the two differ, as a broken cache would.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(postage(200));
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachTest(RUNNING, ({ fault, doubt }) => {
    const check = fault?.cause === 'self-comparison' ? fault.check : doubt?.check;
    if (!check || check.selfComparison === 'identity') return undefined;
    const outcome =
      doubt?.wasTried === false ? 'It earns credit only if a mutant makes' : 'No mutant of this review made';
    return {
      line: check.line,
      description: `${code(check.text)} compares a call with itself. ${outcome} the two differ.`,
      fix: `Also compare ${code(check.actual)} with a value written out in the test.`,
      advisory: doubt !== undefined,
    };
  }),
};

export const sourceText: TestRule = {
  id: 'source-text',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  since: 2,
  title: 'Assertion on the text of the source',
  why: 'It fails on every edit, right or wrong, and passes on any bug that was there when it was written.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage.toString()).toContain('500');
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file) => [
    ...eachFault(['source-text'], ({ text }, { lastAct }) => ({
      description: `${code(text)} looks at how the code is written, and not at what it does.`,
      fix: lastAct
        ? `Assert the result of ${code(lastAct.text)} in place of ${code(text)}.`
        : `Call the code and assert its result in place of ${code(text)}. A rule about its text belongs in a linter.`,
    }))(file),
    ...eachOtherCheck(
      (test) => test.checks.filter((check) => check.flaw === 'source-text'),
      ({ text }) => ({
        description: `${code(text)} looks at how the code is written, so the mutants that this test catches earn no credit.`,
        fix: `Take ${code(text)} out of this test.`,
      }),
    )(file),
  ],
};

export const mockOnly: TestRule = {
  id: 'mock-only',
  criterion: 'no_trivial_tests',
  title: 'Test of its own mock',
  why: 'The test reads back what it told a mock to say, so it checks the mocking library.',
  example: example(
    FORECAST,
    `
it('warns of frost below zero', async () => {
  const predict = vi.fn().mockResolvedValue('frost');
  expect(await predict('Oslo')).toBe('frost');
});`,
    `
it('warns of frost below zero', async () => {
  vi.spyOn(station, 'celsius').mockResolvedValueOnce(-3);
  expect(await forecast('Oslo')).toBe('frost');
});`,
  ),
  find: eachFault(['own-mock', 'mocked-subject', 'echoed-stub'], ({ text, flaw }) =>
    flaw === 'echoed-stub'
      ? {
          description: `${code(text)} expects the very value that the test stubbed, from a function that only hands it on.`,
          fix: `Beside ${code(text)}, assert the arguments that the stub received, or test with the real collaborator.`,
        }
      : {
          description: `${code(text)} sees only what the test did to its own mock; no production code lies between.`,
          fix: `Call the real function, mock only what it depends on, and give its result to ${code(text)}.`,
        },
  ),
};
