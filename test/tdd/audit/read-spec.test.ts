import { expect, it } from 'vitest';
import { readSpec } from '../../../src/tdd/audit/inputs.js';

it.each([
  [
    'Markdown',
    '## Requirement: Late fees\n\n#### Scenario: A late loan\n- GIVEN a loan\n- a remark\n\n**Scenario 2:** A loan on time\n',
  ],
  [
    'Gherkin',
    'Feature: Late fees\r\n  Scenario: A late loan\r\n    Given a loan\r\n  Scenario Outline: A loan on time\r\n  Examples:\r\n',
  ],
  ['Spanish Gherkin', 'Característica: Late fees\n  Escenario: A late loan\n  Escenario: A loan on time\n'],
  ['a plain list', '# Late fees\n\n- A late loan\n  - with a detail\n- A loan on time\n'],
  ['a list with steps and an empty item', '# Late fees\n\n- [x] A late loan\n- Given a loan\n- \n- A loan on time\n'],
  ['a list among prose', '# Late fees\nRule of thumb\nNote: be fair\n- A late loan\n- A loan on time\n'],
  [
    'a titled list',
    '- an aim\n# Late fees\n\n- a goal\n\n## Scenarios\n\n1. A late loan\n2. A loan on time\n## Risks\n- Disputes\n',
  ],
])('reads a behaviour and its scenarios from %s', (_form, text) => {
  expect(readSpec(text, 'spec.md')).toEqual([{ name: 'Late fees', scenarios: ['A late loan', 'A loan on time'] }]);
});

it('gives no name to scenarios that stand above every heading', () => {
  expect(readSpec('- A late loan\n# Waivers\n- Rule: students pay half\n', 'spec.md')).toEqual([
    { name: '', scenarios: ['A late loan'] },
    { name: 'Waivers', scenarios: ['Rule: students pay half'] },
  ]);
});

it('takes each domain of a plan for a behaviour, and names a scenario by its title or else its id', () => {
  const owned = { slot: 'backend-executor', steps: [] };
  const unit = [
    { id: 'late', title: 'A late loan', ...owned },
    { id: 'on-time', ...owned },
  ];
  const plan = JSON.stringify({ stacks: [{ id: 'backend', domains: [{ id: 'fees', unit }] }] });
  expect(readSpec(`\n${plan}`, 'plan.json')).toEqual([{ name: 'fees', scenarios: ['A late loan', 'on-time'] }]);
});

it('refuses a spec without a scenario', () => {
  expect(() => readSpec('# Fees\nThey should be fair.', 'fees.md')).toThrow('The spec fees.md names no scenario.');
});
