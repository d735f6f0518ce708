import { ts } from 'ts-morph';
import { BROWSER_PACKAGES, oneOf } from '../../frameworks/conventions.js';
import type { Layer } from '../../model/test-facts.js';
import { nameOf } from './nodes.js';

const SIGNS: { layer: Layer; path: RegExp; imports: RegExp; calls: RegExp }[] = [
  {
    layer: 'e2e',
    path: /(^|[/._-])(e2e|end-to-end)[/._-]/i,
    imports: /^(@playwright\/|playwright|puppeteer|cypress|webdriverio|selenium-webdriver|@wdio\/)/,
    calls: /\b(page\.goto|cy\.visit|browser\.(newContext|newPage|url))\(/,
  },
  {
    layer: 'integration',
    path: /(^|[/._-])(integration|int)[/._-]/i,
    imports: new RegExp(
      `^(@testing-library/(?!jest-dom)|@vue/test-utils|${oneOf(BROWSER_PACKAGES)}|enzyme|supertest|light-my-request|testcontainers|@testcontainers/|execa|(node:)?child_process)`,
    ),
    calls: /\b(screen\.(get|find|query)\w*By\w+|userEvent\.\w+|(app|server)\.(inject|listen|request))\(/,
  },
];

/** By the file's path, the tools it imports and does not mock, and the way it drives the code. */
export function layerOf(path: string, file: ts.SourceFile): Layer {
  const imports = file.statements
    .filter(ts.isImportDeclaration)
    .map((each) => nameOf(each.moduleSpecifier))
    .filter((specifier) => !["'", '"'].some((mark) => file.text.includes(`.mock(${mark}${specifier}${mark}`)));
  const shows = (sign: (typeof SIGNS)[number]): boolean =>
    sign.path.test(path) || imports.some((each) => sign.imports.test(each)) || sign.calls.test(file.text);
  return SIGNS.find(shows)?.layer ?? 'unit';
}
