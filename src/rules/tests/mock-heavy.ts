import { code, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

const MOCKS_PER_ASSERTION = 2;

export const mockHeavy: TestRule = {
  id: 'mock-heavy',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/L',
  advisory: true,
  title: 'More mocks than the assertions justify',
  why: 'A file that mocks more than two modules for each assertion mostly tests its mocks. The behaviour is better tested at another layer.',
  example: example(
    POSTAGE,
    `
vi.mock('node:fs');
vi.mock('node:os');
vi.mock('node:http');

it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: ({ moduleMocks, tests }) => {
    const assertions = tests.reduce((sum, test) => sum + test.checks.length, 0);
    const [first] = moduleMocks;
    if (!first || tests.length === 0 || moduleMocks.length <= MOCKS_PER_ASSERTION * Math.max(assertions, 1)) return [];
    return [
      {
        line: first.line,
        anchor: 'file',
        description: `The file mocks ${moduleMocks.length} modules for ${assertions} assertion${assertions === 1 ? '' : 's'}.`,
        fix: `Test the logic apart from its collaborators, or use the real ones: start by removing ${code(first.text)}.`,
      },
    ];
  },
};
