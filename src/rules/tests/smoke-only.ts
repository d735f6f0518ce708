import type { Check } from '../../model/test-facts.js';
import { code, eachFault, eachOtherCheck, example, type TestRule } from './rule.js';
import { BADGE } from './subjects.js';

const describe = ({ text }: Check): { description: string; fix: string } => ({
  description: `${code(text)} shows only that something rendered.`,
  fix: `After ${code(text)}, assert the text that the user sees, or the effect of an interaction.`,
});

export const smokeOnly: TestRule = {
  id: 'smoke-only',
  criterion: 'no_trivial_tests',
  title: 'Render without a check of behaviour',
  why: 'That something rendered says nothing of what the user sees or can do.',
  example: example(
    BADGE,
    `
it('shows the name of the member', () => {
  const { container } = render({ name: 'Ines' });
  expect(container).toBeTruthy();
});`,
    `
it('shows the name of the member', () => {
  const { container } = render({ name: 'Ines' });
  expect(container.textContent).toBe('Ines');
});`,
  ),
  find: (file) => [
    ...eachFault(['smoke'], describe)(file),
    ...eachOtherCheck(
      (test) => (test.kind === 'effective' && test.live.every((check) => check.topic === 'presence') ? test.live : []),
      describe,
    )(file),
  ],
};
