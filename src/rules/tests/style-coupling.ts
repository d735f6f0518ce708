import { code, eachTest, example, type TestRule } from './rule.js';
import { BADGE } from './subjects.js';

export const styleCoupling: TestRule = {
  id: 'style-coupling',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/L',
  advisory: true,
  title: 'Assertion on CSS classes or styles',
  why: 'A class name changes with a restyling and can be right while the user sees the wrong thing.',
  example: example(
    BADGE,
    `
it('marks a member who is away', () => {
  const { container } = render({ name: 'Ines', away: true });
  expect(container.className).toContain('badge--grey');
});`,
    `
it('marks a member who is away', () => {
  const { container } = render({ name: 'Ines', away: true });
  expect(container.textContent).toBe('Ines (away)');
});`,
  ),
  find: eachTest(['effective'], ({ live, title, describePath }) => {
    const first = live[0]!;
    // Where the title says so, the class or style is the feature.
    if (!live.every((check) => check.topic === 'style') || /class|style|css/i.test([...describePath, title].join(' ')))
      return undefined;
    return {
      line: first.line,
      description: 'The test checks only classes or styles.',
      fix: `Replace ${code(first.text)} with a check of text, role or state that the user can perceive.`,
    };
  }),
};
