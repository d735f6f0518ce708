import { code, eachFault, example, type TestRule } from './rule.js';
import { FORECAST } from './subjects.js';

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
