import fs from 'node:fs';
import path from 'node:path';
import { read, REPO } from '../support/project.js';

export const PAGES = [
  'README.md',
  ...fs
    .readdirSync(path.join(REPO, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const FENCE = /^```(\w*) *([^\n]*)\n(.*?)^```/gms;

/** The fenced blocks of a page. `note` is what follows the language on the fence, which readers do not see. */
export function blocksOf(page) {
  return [...read(REPO, page).matchAll(FENCE)].map(([, language, note, text]) => ({ language, note, text }));
}

export const proseOf = (page) => read(REPO, page).replace(FENCE, '');
