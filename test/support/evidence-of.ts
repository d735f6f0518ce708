import { withReviewer } from '../../src/review/reviewer.js';
import { makeProject } from './project.js';

/** The evidence of a quick review, in this process, of a real project with these files. */
export function evidenceOf(files, options = {}) {
  const dir = makeProject(files);
  return withReviewer(({ gather }) => gather({ dir, depth: 'quick', workers: 1, cache: false, ...options }));
}

/** A test file from its lines. Each name in `from` is imported from the source that it is listed under. */
export function suite(from, ...lines) {
  const imports = Object.entries(from).map(([source, names]) => `import { ${names} } from '../src/${source}.js';`);
  return ["import fs from 'node:fs';", "import { expect, test } from 'vitest';", ...imports, ...lines].join('\n');
}
