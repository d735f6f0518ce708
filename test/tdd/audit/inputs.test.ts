import path from 'node:path';
import { expect, it } from 'vitest';
import { readInputs } from '../../../src/tdd/audit/inputs.js';
import { makeProject, writeFiles } from '../../support/project.js';
import { commit, makeRepository } from '../../support/repository.js';
import { FEE, IMPL, table } from '../support.js';

const FEES = '.sdd/fees/tdd-evidence.md';
const LOANS = '.sdd/loans/tdd-evidence.md';

it.each([
  ['the only slug', { [FEES]: table({}) }, {}, FEES, [{ task: '1.1' }]],
  [
    'the chosen slug',
    { [FEES]: table({}), [LOANS]: table({ task: '2.1' }) },
    { slug: 'loans' },
    LOANS,
    [{ task: '2.1' }],
  ],
  [
    'a path in the project',
    { 'notes/fees.md': table({}) },
    { evidence: 'notes/fees.md' },
    'notes/fees.md',
    [{ task: '1.1' }],
  ],
  ['a slug that has none', {}, { slug: 'loans' }, LOANS, null],
  ['a project that has none', {}, {}, '.sdd/<slug>/tdd-evidence.md', null],
])('reads the evidence of %s', async (_source, files, options, evidenceFile, rows) => {
  expect(await readInputs(makeProject(files), options)).toMatchObject({ evidenceFile, rows, spec: null, diff: null });
});

it('names a spec from outside the project by its whole path', async () => {
  const file = path.join(makeProject({ 'fees.md': '# Fees\n- A late loan' }), 'fees.md');
  const { spec } = await readInputs(makeProject({}), { spec: file });
  expect(spec).toEqual({ file, behaviours: [{ name: 'Fees', scenarios: ['A late loan'] }] });
});

it.each([
  [{ evidence: 'nowhere.md' }, `The evidence file ${path.resolve('nowhere.md')} does not exist.`],
  [{ slug: 'fees', spec: 'nowhere.md' }, `The spec ${path.resolve('nowhere.md')} does not exist.`],
  [{}, 'Several slugs have evidence: fees, loans.\nChoose one with --slug.'],
])('refuses the options %j', async (options, message) => {
  await expect(readInputs(makeProject({ [FEES]: '', [LOANS]: '' }), options)).rejects.toThrow(message);
});

it.each([
  [undefined, ['src/due.ts']],
  ['main', ['src/due.ts', IMPL]],
])('takes the change since %s from git, without the evidence itself', async (since, expected) => {
  const root = makeRepository({});
  commit(root, { [IMPL]: FEE });
  writeFiles(root, { 'src/due.ts': 'export const due = 14;\n', '.sdd/fees/tdd-state.json': '{}' });
  const { diff } = await readInputs(root, { since });
  expect(diff.files.map(({ now }) => now)).toEqual(expected);
});

it('knows of no change in a folder that its repository ignores', async () => {
  const root = makeRepository({ '.gitignore': 'node_modules\ndrafts\n', [`drafts/${IMPL}`]: FEE });
  expect(await readInputs(path.join(root, 'drafts'), {})).toMatchObject({ diff: null });
});

it.each(['.', 'fees'])(
  'does not take the folder "%s" for ignored because it lists the files to keep',
  async (folder) => {
    const root = path.join(makeRepository({ 'notes.md': '' }), folder);
    writeFiles(root, { '.gitignore': '*\n!*.ts\n', 'fee.ts': FEE });
    const { diff } = await readInputs(root, {});
    expect(diff.files.map(({ now }) => now)).toContain('fee.ts');
  },
);
