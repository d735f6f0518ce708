import path from 'node:path';
import { ts } from 'ts-morph';
import { conventionsFor } from '../../frameworks/conventions.js';
import type { SuggestSupport } from '../../frameworks/suggest-support.js';
import type { Project } from '../../model/project.js';
import { PLAIN_STYLE, type PrintStyle } from '../scenario/print.js';
import type { AssertionLibrary } from './assertions.js';

/** How the project writes its tests. */
export interface Style extends PrintStyle {
  framework: SuggestSupport;
  assertions: AssertionLibrary;
  /** It loads modules with `require`. */
  isCommonJs: boolean;
  semicolons: boolean;
  newline: string;
  testFunction: 'it' | 'test';
  suiteFunction: 'describe' | 'suite';
  /** The framework's functions are used without an import. */
  globals: boolean;
  describes: boolean;
  /** Titles start with "should". */
  should: boolean;
  /** The test environment that the file asks for. */
  environment?: string;
  /** What a file in `folder` writes to import a source file. */
  specifierOf(folder: string, source: string): string;
}

const COMPILED: Record<string, string> = { '.ts': '.js', '.tsx': '.js', '.mts': '.mjs', '.cts': '.cjs' };

/** Reads the style from one of the project's test files. */
export function readStyle(project: Project, model: ts.SourceFile, file: string): Style {
  const text = project.texts[file]!;
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const imports = model.statements
    .filter(ts.isImportDeclaration)
    .map(({ moduleSpecifier }) => (moduleSpecifier as ts.StringLiteral).text);
  const quotes = { "'": 0, '"': 0 };
  const statements = { with: 0, without: 0 };
  const visit = (node: ts.Node): void => {
    if (ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent))
      quotes[text[node.getStart()] as keyof typeof quotes]++;
    if (ts.isExpressionStatement(node)) statements[text[node.end - 1] === ';' ? 'with' : 'without']++;
    node.forEachChild(visit);
  };
  visit(model);
  const usual =
    [text, ...Object.values(project.texts)]
      .map((each) => /\b(?:from\s+|require\()['"](\.{1,2}\/[^'"]*)['"]/.exec(each)?.[1])
      .find(Boolean) ?? './module.js';
  const declares = (names: string): boolean =>
    new RegExp(String.raw`\b(import|const|let)\s*(\{[^}]*)?\b(${names})\b`).test(text);
  const isInSource = project.sources.includes(file);

  const framework = conventionsFor(project.testSetup, { file }).suggest;
  return {
    framework,
    assertions: /\bexpect\(.*\)\.to\./.test(text) && framework.assertions !== 'expect' ? 'chai' : framework.assertions,
    isCommonJs:
      !ts.isExternalModule(model) &&
      !/\.m[jt]s$/.test(file) &&
      (/\brequire\(/.test(text) || framework.assertions !== 'expect'),
    quote: quotes['"'] > quotes["'"] ? '"' : "'",
    indent: /[{(]\r?\n+([ \t]+)\S/.exec(text)?.[1] ?? PLAIN_STYLE.indent,
    bracketSpacing: count(/(?<!\$)\{ \w/g) >= count(/(?<!\$)\{\w/g),
    localDates: count(/new Date\(\d+,/g) > count(/new Date\((['"]|Date\.UTC)/g),
    semicolons: statements.with >= statements.without,
    newline: text.includes('\r\n') ? '\r\n' : '\n',
    testFunction: count(/^\s*test[.(]/gm) > count(/^\s*it[.(]/gm) ? 'test' : 'it',
    globals:
      !isInSource &&
      /^\s*(it|test)[.(]/m.test(text) &&
      (framework.assertions === 'expect'
        ? /\bexpect\(/.test(text) && !declares('expect')
        : !text.includes(`${framework.module}'`)) &&
      !declares('it|test'),
    describes: /^\s*(describe|suite)[.(]/m.test(text),
    suiteFunction: /^\s*suite[.(]/m.test(text) ? 'suite' : 'describe',
    should: 2 * count(/^\s*(it|test)\(\s*.should /gm) > count(/^\s*(it|test)\(/gm),
    environment: framework.environmentIn?.(text),
    specifierOf(folder, source) {
      const alias = imports.find(
        (specifier) => !specifier.startsWith('.') && project.resolveImport(file, specifier) === source,
      );
      // The name of a workspace package may lead to built output, which a real edit of the source would not change.
      if (alias && /^([~#$]|@\/|src\/)/.test(alias)) return alias;
      const relative = path.posix.relative(folder || '.', source);
      const own = path.posix.extname(source);
      const ending = /\.[cm]?tsx?$/.test(usual)
        ? own
        : /\.[cm]?jsx?$/.test(usual) || /^\.[cm]/.test(own)
          ? (COMPILED[own] ?? own)
          : '';
      return `${relative.startsWith('../') ? '' : './'}${relative.slice(0, -own.length)}${ending}`;
    },
  };
}
