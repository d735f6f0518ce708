import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkOutFolder } from '../../src/cli/flags.js';
import { UserError } from '../../src/model/user-error.js';
import { scratchFolder, writeFiles } from '../support/project.js';

/** The project is `shop`, inside a folder that also holds these files. */
function shopBeside(files = {}) {
  const top = scratchFolder();
  writeFiles(top, { 'shop/package.json': '{}', ...files });
  return { root: path.join(top, 'shop'), at: (folder) => path.join(top, folder) };
}

test('the usual folder is in the project, and checking it creates nothing', () => {
  const { root, at } = shopBeside();
  expect(checkOutFolder(root, undefined)).toBe(at('shop/reports/test-architect'));
  expect(fs.readdirSync(root)).toEqual(['package.json']);
});

test('a folder behind a link is given by its real path', () => {
  const { root, at } = shopBeside({ 'archive/notes.txt': '' });
  fs.symlinkSync(at('archive'), at('latest'), 'junction');
  expect(checkOutFolder(root, at('latest/monday'))).toBe(at('archive/monday'));
});

test.each([
  ['earlier reports', 'shop/out', { 'shop/out/index.html': '', 'shop/out/report.json': '' }],
  ['files that are no code', 'shop/out', { 'shop/out/notes.txt': '' }],
  ['code of another project', 'shop-tools', { 'shop-tools/deploy.js': '' }],
  ['nothing yet, below one with code', 'shop/src/out', { 'shop/src/cart.js': '' }],
])('a folder that holds %s is accepted', (_, folder, files) => {
  const { root, at } = shopBeside(files);
  expect(checkOutFolder(root, at(folder))).toBe(at(folder));
});

test.each([
  ['the project', 'shop', { 'shop/report.json': '' }],
  ['cart.js', 'shop/src', { 'shop/src/cart.js': '' }],
  ['index.html', 'site', { 'site/index.html': '' }],
])('a folder that holds %s is refused', (what, folder, files) => {
  const { root, at } = shopBeside(files);
  const refusal = new UserError(
    `${at(folder)} holds ${what}, so it cannot be the report folder.`,
    'Give --out a folder of its own.',
  );
  expect(() => checkOutFolder(root, at(folder))).toThrow(refusal);
});

test('a place that cannot be written is refused', () => {
  const { root, at } = shopBeside();
  const out = at('shop/package.json/reports');
  expect(() => checkOutFolder(root, out)).toThrow(`Cannot write reports to ${out} (ENOTDIR).`);
});
