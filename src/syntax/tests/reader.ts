import fs from 'node:fs';
import path from 'node:path';
import { ts } from 'ts-morph';
import {
  CONFIG_TOOLS,
  DEFAULT_FRAMEWORK,
  FRAMEWORKS,
  oneOf,
  RESET_OPTIONS,
  type Conventions,
} from '../../frameworks/conventions.js';
import type { Syntax } from '../syntax.js';
import { openBindings, type Bindings } from './bindings.js';
import { isAssignment, memoize, nameOf, walk } from './nodes.js';
import { outlineOf, type Hook } from './outline.js';

/** What the reading of every test file shares. */
export interface Reader {
  syntax: Syntax;
  checker: ts.TypeChecker;
  bindings: Bindings;
  /** The top-level hooks of setup files, which run for every test. */
  setupHooks: Hook[];
  /** The runner options that are on for a test file, of those that undo mocks between tests. */
  resetsOf(file: ts.SourceFile): string[];
  /** Whose `expect` a test gets when it imports none. */
  framework: Conventions;
  /** The functions and members of production code that have this name. */
  declaredInProduction(name: string): ts.Node[];
  /** Whether some object or class in the tests has a method of this name. */
  isHelperMethod(name: string): boolean;
}

const CONFIG_FILE = new RegExp(
  String.raw`^(${oneOf(CONFIG_TOOLS)}\.[\w.]*(config|workspace|shared)[\w.]*|package\.json)$`,
);

/** For what the runner has not said of its config: `--static` runs nothing. */
function configTextOf({ project }: Syntax): string {
  const folders = new Set(
    project.tests.flatMap((file) => file.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/'))),
  );
  const onDisk = [...folders].flatMap((folder) => {
    const dir = path.join(project.root, folder);
    try {
      return fs
        .readdirSync(dir)
        .filter((name) => CONFIG_FILE.test(name))
        .map((name) => fs.readFileSync(path.join(dir, name), 'utf8'));
    } catch {
      return [];
    }
  });
  const parsed = Object.keys(project.texts).filter(
    (file) => CONFIG_FILE.test(path.posix.basename(file)) || file === project.testSetup.configFile,
  );
  return [...onDisk, ...parsed.map((file) => project.texts[file])].join('\n');
}

function declaredName(node: ts.Node): string {
  if (
    isAssignment(node) &&
    ts.isPropertyAccessExpression(node.left) &&
    node.left.expression.kind === ts.SyntaxKind.ThisKeyword
  )
    return node.left.name.text;
  const isMember = ts.isClassElement(node) || ts.isTypeElement(node) || ts.isObjectLiteralElement(node);
  const isNamed = isMember || ts.isFunctionDeclaration(node) || ts.isParameterPropertyDeclaration(node, node.parent);
  return isNamed && node.name ? nameOf(node.name) : '';
}

export function openReader(syntax: Syntax): Reader {
  const { project } = syntax;
  const bindings = openBindings(syntax);
  const parsed = (file: string): ts.SourceFile => syntax.sourceFile(file).compilerNode;
  const declarationsIn = memoize((files: string[]) => {
    const byName = new Map<string, ts.Node[]>();
    for (const file of files) {
      walk(parsed(file), (node) => {
        const name = node.parent ? declaredName(node) : '';
        if (name !== '' && !byName.has(name)) byName.set(name, []);
        byName.get(name)?.push(node);
      });
    }
    return byName;
  });
  const testCode = [...project.tests, ...project.support];
  const config = configTextOf(syntax);
  // A helper's tests may run in any project.
  const unsureResets = project.resets
    ? [...new Set(Object.values(project.resets).flat())]
    : RESET_OPTIONS.filter((option) => new RegExp(String.raw`\b${option}["']?\s*:\s*true`).test(config));
  return {
    syntax,
    checker: syntax.checker(),
    bindings,
    setupHooks: project.support
      .filter((file) => /^(beforeEach|afterEach)\(/m.test(project.texts[file]!))
      .flatMap((file) => outlineOf(bindings, parsed(file)).suites[0]!.hooks),
    resetsOf: (file) => project.resets?.[syntax.pathOf(file)] ?? unsureResets,
    framework:
      FRAMEWORKS.find(({ name, mockObjects }) => mockObjects.length > 0 && new RegExp(`\\b${name}\\b`).test(config)) ??
      DEFAULT_FRAMEWORK,
    declaredInProduction: (name) => declarationsIn(project.sources).get(name) ?? [],
    isHelperMethod: memoize((name: string) =>
      (declarationsIn(testCode).get(name) ?? []).some(
        (node) => !ts.isTypeElement(node) && /expect|assert|throw|By[A-Z]/.test(node.getText()),
      ),
    ),
  };
}
