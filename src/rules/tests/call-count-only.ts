import { code, eachTest, example, type TestRule } from './rule.js';
import { FORECAST } from './subjects.js';

export const callCountOnly: TestRule = {
  id: 'call-count-only',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/M',
  title: 'Only a count of internal calls',
  why: 'That an inner function was called says nothing of the result, and stops being true when the code is reorganised.',
  example: example(
    FORECAST,
    `
it('warns of frost below zero', async () => {
  const celsius = vi.spyOn(station, 'celsius');
  await forecast('Oslo');
  expect(celsius).toHaveBeenCalledTimes(1);
});`,
    `
it('warns of frost below zero', async () => {
  vi.spyOn(station, 'celsius').mockResolvedValueOnce(-3);
  expect(await forecast('Oslo')).toBe('frost');
});`,
  ),
  find: eachTest(['effective'], ({ live, lastAct }) => {
    const strong = live.filter((check) => check.strength === 'value');
    if (!strong.every((check) => check.topic === 'internal-call')) return undefined;
    const first = strong[0]!;
    return {
      line: first.line,
      description: `The test checks only whether ${code(first.actual)}, an inner collaborator, was called.`,
      fix: `Beside ${code(first.text)}, or in its place, assert what ${lastAct ? code(lastAct.text) : 'the code'} returns or changes.`,
    };
  }),
};
