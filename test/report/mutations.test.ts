import { expect, test } from 'vitest';
import { linesUnder } from './markdown-report.js';
import { aKill, anIssue, aSurvivor } from './sample-review.js';

const analysis = (fields) => linesUnder('Mutation Analysis', fields);

test.each([
  ['review', ['No mutant was run.']],
  ['static', null],
])('without mutants, in the mode %s, the section is %j', (mode, lines) => {
  expect(analysis({ mutations: [], scope: { mode } })).toEqual(lines);
});

test('counts each family by status, in the order of the rubric', () => {
  const others = ['survived', 'no-coverage', 'no-coverage', 'ignored'].map((status) => aSurvivor({ status }));
  const mutations = [...others, aKill(), aKill({ credited: false }), aKill({ family: 'guard' })];
  expect(analysis({ mutations }).slice(2, 5)).toEqual([
    '| logic | 2 (1 by ineffective tests) | 0 | 0 | 0 | 0 |',
    '| boundary | 0 | 1 | 2 | 0 | 1 |',
    '| guard | 1 | 0 | 0 | 0 | 0 |',
  ]);
});

test('shows a removal as one, and a catch without a gap', () => {
  const mutations = [aKill({ file_path: 'src/poll.js', original: 'save();', replacement: ';' })];
  expect(analysis({ mutations }).at(-1)).toBe('| `save();` → removed | `src/poll.js:3` | Yes | - |');
});

test('shows first the survivors behind issues, and every line once before any line twice', () => {
  const mutations = [
    ['first', 1],
    ['twin', 1],
    ['second', 2],
    ['cited', 3],
  ].map(([id, line_number]) => aSurvivor({ id, line_number }));
  const rows = analysis({ mutations, issues: [anIssue({ mutant: 'cited' })] }).join('\n');
  expect(rows.match(/(?<=--mutant )\w+/g)).toEqual(['cited', 'first', 'second', 'twin']);
});

test.each([
  [10, []],
  [11, ['1 more uncaught mutant in index.html and mutation.json.']],
])('of %i survivors, counts those beyond ten', (count, rest) => {
  expect(analysis({ mutations: Array(count).fill(aSurvivor()) }).filter((line) => !line.startsWith('|'))).toEqual(rest);
});
