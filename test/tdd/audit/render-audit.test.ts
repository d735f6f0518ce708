import { expect, it } from 'vitest';
import { renderAudit } from '../../../src/tdd/audit/render-audit.js';
import { IMPL, taskOf, TEST } from '../support.js';

const NONE = { tests: 0, files: 0, tools: [] };
const CLEAN = {
  verdict: 'pasa',
  reasons: [],
  tasks: [taskOf()],
  findings: [],
  compliance: [{ check: 'TDD Evidence reported', result: 'pass', details: 'Found in notes.md' }],
  layers: { unit: { tests: 2, files: 1, tools: ['vitest'] }, integration: NONE, e2e: NONE, unknown: NONE },
  scenarios: null,
  commands: ['npx vitest run'],
  suite: { passed: 2, failed: 0, skipped: 1 },
  coverage: null,
  notes: ['No coverage tool'],
};

const finding = (fields) => ({
  step: 'A',
  severity: 'WARNING',
  task: null,
  file_path: null,
  line_number: null,
  ...fields,
});
const section = (markdown, title) =>
  markdown
    .split('\n\n### ')
    .find((part) => part.startsWith(title))
    ?.split('\n')
    .filter(Boolean)
    .slice(1);

it('renders a clean audit without the sections that have nothing to say', () => {
  expect(renderAudit({ ...CLEAN, coverage: [] })).toBe(`## TDD audit

### TDD Compliance

| Check | Result | Details |
| --- | --- | --- |
| TDD Evidence reported | ✅ | Found in notes.md |

**TDD Compliance**: 1/1 checks passed

1/1 tasks have complete TDD evidence.

### Test Layer Distribution

| Layer | Tests | Files | Tools |
| --- | --- | --- | --- |
| Unit | 2 | 1 | vitest |
| Integration | 0 | 0 | not installed |
| E2E | 0 | 0 | not installed |

### Assertion Quality

**Assertion quality**: ✅ All assertions verify real behavior

### What ran

- \`npx vitest run\`
- 2 passed, 0 failed, 1 skipped
- No coverage tool

**Verdict**: \`pasa\`.
`);
});

it('ends with the reasons for corregir', () => {
  const markdown = renderAudit({ ...CLEAN, verdict: 'corregir', reasons: ['the suite fails', 'a claim is false'] });
  expect(markdown.split('\n').at(-2)).toBe('**Verdict**: `corregir`, because the suite fails; a claim is false.');
});

it.each([
  [
    'TDD Compliance',
    {
      compliance: ['not-applicable', 'warn', 'fail'].map((result) => ({ check: 'RED', result, details: '0/2' })),
      tasks: [taskOf(), taskOf({ complete: false })],
    },
    [
      '| Check | Result | Details |',
      '| --- | --- | --- |',
      '| RED | ➖ | 0/2 |',
      '| RED | ⚠️ | 0/2 |',
      '| RED | ❌ | 0/2 |',
      '**TDD Compliance**: 1/3 checks passed',
      '1/2 tasks have complete TDD evidence.',
    ],
  ],
  [
    'Test Layer Distribution',
    {
      layers: { unknown: { ...NONE, files: 1 } },
      scenarios: [
        { scenario: 'Late | lost', layer: 'e2e', test: 'late | lost' },
        { scenario: 'On time', layer: null, test: null },
      ],
    },
    [
      '| Layer | Tests | Files | Tools |',
      '| --- | --- | --- | --- |',
      '| Unknown | 0 | 1 | — |',
      '| Scenario | Layer | Test |',
      '| --- | --- | --- |',
      '| Late \\| lost | E2E | `late \\| lost` |',
      '| On time | none found | — |',
    ],
  ],
  [
    'Assertion Quality',
    { layers: { unit: NONE, unknown: { ...NONE, files: 1 } } },
    ['**Assertion quality**: no test file to scan'],
  ],
  [
    'Assertion Quality',
    {
      findings: [
        finding({
          step: 'E',
          severity: 'CRITICAL',
          file_path: TEST,
          line_number: 4,
          assertion: 'expect(1).toBe(1)',
          message: 'It cannot fail.',
        }),
        finding({ step: 'E', file_path: TEST, message: 'It checks `late | lost`.' }),
        finding({ step: 'E', file_path: TEST, line_number: 9, message: 'It is weak.' }),
        finding({ message: 'The row reports no RED.' }),
      ],
    },
    [
      '| File | Line | Assertion | Issue | Severity |',
      '| --- | --- | --- | --- | --- |',
      '| `test/fee.test.ts` | 4 | `expect(1).toBe(1)` | It cannot fail. | CRITICAL |',
      '| `test/fee.test.ts` | — | — | It checks `late \\| lost`. | WARNING |',
      '| `test/fee.test.ts` | 9 | — | It is weak. | WARNING |',
      '**Assertion quality**: 1 CRITICAL, 2 WARNING',
      '3 trivial assertions found across 1 file.',
    ],
  ],
  [
    'Changed File Coverage',
    {
      coverage: [
        { file_path: IMPL, lines: 50, branches: 0, uncovered: [[3, 5]], rating: 'Low' },
        { file_path: 'src/due.ts', lines: 100, branches: null, uncovered: [], rating: 'Excellent' },
      ],
    },
    [
      '| File | Line % | Branch % | Uncovered lines | Rating |',
      '| --- | --- | --- | --- | --- |',
      '| `src/fee.ts` | 50% | 0% | 3-5 | ⚠️ Low |',
      '| `src/due.ts` | 100% | — | — | ✅ Excellent |',
    ],
  ],
  [
    'Findings',
    {
      findings: [
        finding({ step: 'B', severity: 'SUGGESTION', file_path: IMPL, message: 'It has only unit tests.' }),
        finding({ task: '1.1 <b>', file_path: 'notes.md', line_number: 3, message: 'The row reports no RED.' }),
        finding({ step: 'E', file_path: TEST, message: 'It is weak.' }),
        finding({ step: 'C', severity: 'CRITICAL', message: 'Vitest does not start.' }),
      ],
    },
    [
      '- **CRITICAL** (step C): Vitest does not start.',
      '- **WARNING** (step A, task 1.1 &lt;b>, `notes.md:3`): The row reports no RED.',
      '- **SUGGESTION** (step B, `src/fee.ts`): It has only unit tests.',
    ],
  ],
])('renders the section %s (%#)', (title, fields, expected) => {
  expect(section(renderAudit({ ...CLEAN, ...fields }), title)).toEqual(expected);
});
