import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { OWN_ROOT } from '../../project/own-package.js';
import { Markup } from './markup.js';

const STYLES = ['base.css', 'verdict.css', 'lists.css', 'code.css', 'charts.css', 'print.css'];

const readAsset = (name: string): string => readFileSync(path.join(OWN_ROOT, 'assets', 'report', name), 'utf8');

export function pageStyles(): Markup {
  return new Markup(STYLES.map(readAsset).join('\n'));
}

/** The build bundles it from `assets/report/main.js`. */
export function pageScript(): Markup {
  return new Markup(readFileSync(path.join(OWN_ROOT, 'dist', 'assets', 'report.js'), 'utf8'));
}

/** Kept as data until the reader opens the viewer, so that the page loads without it. */
export function viewerCode(): { script: string; styles: string } {
  const bundle = createRequire(import.meta.url).resolve('mutation-testing-elements/mutation-test-elements.js');
  return {
    script: `/*! mutation-testing-elements, Apache-2.0 */\n${readFileSync(bundle, 'utf8')}`,
    styles: readAsset('viewer.css'),
  };
}
