import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { OWN_ROOT } from '../../project/own-package.js';
import { Markup } from './markup.js';

const STYLES = ['base.css', 'verdict.css', 'lists.css', 'code.css', 'charts.css', 'print.css'];
const IMPORT = /^import [^;]+ from '\.\/([^']+)';\r?\n/gm;

const readAsset = (name: string): string => readFileSync(path.join(OWN_ROOT, 'assets', 'report', name), 'utf8');

export function pageStyles(): Markup {
  return new Markup(STYLES.map(readAsset).join('\n'));
}

/** Joins `main.js` and what it imports into one module, so their top-level names must differ. */
export function pageScript(): Markup {
  const joined = new Set<string>();
  const join = (name: string): string => {
    if (joined.has(name)) return '';
    joined.add(name);
    return readAsset(name)
      .replace(IMPORT, (_, imported: string) => join(imported))
      .replace(/^export /gm, '');
  };
  return new Markup(join('main.js'));
}

/** Kept as data until the reader opens the viewer, so that the page loads without it. */
export function viewerCode(): { script: string; styles: string } {
  const bundle = createRequire(import.meta.url).resolve('mutation-testing-elements/mutation-test-elements.js');
  return {
    script: `/*! mutation-testing-elements, Apache-2.0 */\n${readFileSync(bundle, 'utf8')}`,
    styles: readAsset('viewer.css'),
  };
}
