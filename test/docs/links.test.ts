import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/project.js';
import { PAGES, proseOf } from './pages.js';

const headingsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.for([...PAGES, 'CHANGELOG.md'])('every link in %s leads to a file and a heading', (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, target, heading]) => {
    const file = target ? path.join(path.dirname(page), target) : page;
    return !fs.existsSync(path.join(REPO, file)) || (heading !== undefined && !headingsOf(file).includes(heading));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the table of pages in the README lists every page', () => {
  const listed = [...proseOf('README.md').matchAll(/^\| \[.*?\]\((.*?)\)/gm)].map(([, page]) => page);
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual(['README.md']);
});
