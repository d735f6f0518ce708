import path from 'node:path';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { isComponent } from '../../src/project/layout/names.js';
import { openSyntax } from '../../src/syntax/syntax.js';
import { REPO, testSetup } from './project.js';

/** Parses a project held in a map of files: `*.test.*` are tests, the rest of `test/` is support. */
export function syntaxOf(texts, config = {}) {
  const files = Object.keys(texts);
  const tests = files.filter((file) => /\.(test|spec)\./.test(file));
  const support = files.filter((file) => file.startsWith('test/') && !tests.includes(file));
  const sources = files.filter((file) => !tests.includes(file) && !support.includes(file));
  const resolveImport = (from, specifier) => {
    if (!specifier.startsWith('.')) return null;
    const stem = path.posix.join(path.posix.dirname(from), specifier).replace(/\.[jt]sx?$/, '');
    return (
      ['.ts', '.tsx', '.js', '.jsx', '/index.ts'].map((ending) => stem + ending).find((file) => file in texts) ?? null
    );
  };
  return openSyntax({
    // A component needs its compiler, which is found from the root.
    root: files.some(isComponent) ? path.join(REPO, 'test') : '/',
    config: { ...DEFAULT_CONFIG, ...config },
    testSetup: testSetup(config.vitestConfig),
    sources,
    tests,
    support,
    texts,
    packages: [],
    unmeasured: [],
    leftOutTests: [],
    resolveImport,
  });
}
