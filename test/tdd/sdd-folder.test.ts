import path from 'node:path';
import { expect, it } from 'vitest';
import { ownFolders, slugFolder, slugsWith } from '../../src/tdd/sdd-folder.js';
import { scratchFolder, writeFiles } from '../support/project.js';

it.each(['late-fees', 'año_2.1', 'a'.repeat(100)])('keeps the slug %s in a folder of its name', (slug) => {
  expect(slugFolder('library', slug)).toBe(path.join('library', '.sdd', slug));
});

it.each(['', '../fees', '.hidden', 'late fees', 'a'.repeat(101)])('refuses the slug "%s"', (slug) => {
  expect(() => slugFolder('library', slug)).toThrow(`"${slug}" cannot be a slug.`);
});

it.each([
  ['no .sdd folder', {}, []],
  ['a file named .sdd', { '.sdd': '' }, []],
  [
    'several folders',
    { '.sdd/loans/notes.md': '', '.sdd/fees/notes.md': '', '.sdd/caps/plan.md': '', '.sdd/not a slug/notes.md': '' },
    ['fees', 'loans'],
  ],
])('finds the slugs that hold a file in a project with %s', (_layout, files, expected) => {
  const root = scratchFolder();
  writeFiles(root, files);
  expect(slugsWith(root, 'notes.md')).toEqual(expected);
});

it('counts the cycles and the reports as its own', () => {
  expect(ownFolders('library')).toEqual([
    path.join('library', '.sdd'),
    path.join('library', 'reports', 'test-architect'),
  ]);
});
