// The contract's fixtures are written for Vitest. This rewrites a copy of one as plain ES modules for another framework.
import fs from 'node:fs';
import path from 'node:path';
import tsBlankSpace from 'ts-blank-space';

export const asJavaScript = (file) => file.replace(/\.ts$/, '.js');

/** `importsFor` gives the lines that stand for an import of these names from Vitest. `edits` are pairs of a pattern and its replacement. */
export function portFixture(dir, importsFor, edits = []) {
  if (fs.existsSync(path.join(dir, 'node_modules')))
    throw new Error('Port a fixture before it has packages, which are links.');
  for (const name of fs.readdirSync(dir, { recursive: true })) {
    const file = path.join(dir, name);
    if (/vitest\.config|tsconfig\.json$/.test(name)) fs.rmSync(file);
    else if (/\.([jt]s|snap)$/.test(name)) {
      const written = fs.readFileSync(file, 'utf8');
      const ported = (name.endsWith('.ts') ? tsBlankSpace(written) : written)
        .replace(/(from '[.@][^']*\/[^'./]+)'/g, (whole, start) => (/'@\w/.test(whole) ? whole : `${start}.js'`))
        .replace(/from '[^']+\.json'/g, "$& with { type: 'json' }")
        .replace(/ *onTestFinished\(.*/, '')
        .replace(/async \(\{ expect \}\)/g, 'async ()')
        .replace(/import \{(.*)\} from 'vitest';/, (_, names) =>
          importsFor([...new Set(['expect', ...names.match(/\w+/g)])].filter((each) => each !== 'onTestFinished')),
        );
      fs.rmSync(file);
      fs.writeFileSync(
        asJavaScript(file),
        edits.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), ported),
      );
    }
  }
}

/** For the frameworks that have neither tables, aliases nor an `expect`. */
export const WITHOUT_EXTRAS = [
  [/test\.each\((\[[^]*?\n {2}\])\)\('warms up', \((.*)\) => \{/, "for (const [$2] of $1) test('warms up', () => {"],
  [/test\.concurrent/g, 'test'],
  [/from '@\/rules/, "from './rules"],
  [/from '@\/password/, "from '../src/password"],
];

/** Why a fixture cannot apply to them. */
export const NEEDS_MORE_THAN_NODE = {
  'custom-element-defined-once': 'it has no page of its own',
  'environment-per-file': 'it has no environments',
  'extend-fixtures': 'it has no fixtures',
  'fake-timers-left-on': 'it has no fake timers that run all at once',
  'in-source-tests': 'it has no tests inside sources',
  'mock-with-import-actual': 'it cannot mock a module on Node 20',
  'projects-workspace-link': 'it has no projects',
  snapshots: 'it has no snapshots on Node 20',
  'testing-library-auto-cleanup': 'it has no page of its own',
};
