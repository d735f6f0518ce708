import MagicString from 'magic-string';
import fs from 'node:fs';
import path from 'node:path';
import { ts } from 'ts-morph';
import { isCode } from '../project/layout/names.js';
import { conventionsFor, FRAMEWORKS, oneOf } from '../frameworks/conventions.js';
import type { TestFileRef } from '../model/project.js';
import type { TestFileRun } from '../model/run.js';
import type { Runner } from '../runner/trial.js';
import { dottedName, isFunction } from '../syntax/source/nodes.js';
import type { Syntax } from '../syntax/syntax.js';
import { ownModuleCode } from './guarded-runner.js';
import { resolveAlias, type Exports } from './read/exports.js';
import { isSelfContained } from './read/seeds.js';
import { fileOfExport } from './scenario/scenario.js';
import { readLog } from './worker/log.js';
import type { RecordedCall } from './worker/recorder.js';

const PATIENCE_MS = 60_000;

type Recording = (runner: Runner, run: TestFileRun) => Promise<RecordedCall[]>;

/** Returns a function that gives the calls of a test file, and runs each file once. `setupFiles` stay as they are. */
export function callRecorder(syntax: Syntax, exports: Exports, wanted: Set<string>, setupFiles: string[]): Recording {
  const { sources, support, texts, testSetup } = syntax.project;
  const rewrite = (files: string[]): [string, string][] =>
    files.flatMap((file) => {
      const text = file in texts && isCode(file) ? rewriteCalls(syntax, exports, file, wanted) : null;
      return text === null ? [] : [[file, text] as [string, string]];
    });
  const shared = rewrite([...sources, ...support.filter((file) => !setupFiles.includes(file))]);
  const recordings = new Map<TestFileRun, Promise<RecordedCall[]>>();
  return (runner, run) => {
    const { file, project } = run;
    if (!recordings.has(run))
      recordings.set(
        run,
        recordCalls(
          runner,
          { file, project },
          new Map([...shared, ...rewrite([file])]),
          conventionsFor(testSetup, run).name,
        ),
      );
    return recordings.get(run)!;
  };
}

/** Runs one test file with its calls rewritten. Whether its tests pass does not matter: the calls are only starting points. */
async function recordCalls(
  runner: Runner,
  file: TestFileRef,
  rewritten: Map<string, string>,
  framework: string,
): Promise<RecordedCall[]> {
  const logFile = path.join(runner.outbox, 'calls.log');
  fs.rmSync(logFile, { force: true });
  const overlay = new Map([...rewritten].map(([name, text]) => [name, withRecorder(text, logFile, framework)]));
  await runner.run({ file, overlay, permit: 'unmutated', patienceMs: PATIENCE_MS });
  return readLog<RecordedCall>(logFile);
}

/** The factory of a module's mock may use only names that start with `mock`. */
const RECORDER = 'mock__testArchitectRecorder';
const FRAMEWORK_NAMES = [
  ...FRAMEWORKS.flatMap(({ mockObjects }) => mockObjects),
  ...'expect expectTypeOf assert it test describe context suite import require'.split(' '),
];
/** A framework reads some of these calls as text, and none of them is the project's. */
const FRAMEWORK = new RegExp(`^${oneOf(FRAMEWORK_NAMES)}\\b`);

/**
 * Routes calls through the recorder. In a source file these are the calls of what the `wanted` files export; in a test
 * or helper, every call that may lead into the project. Null when there is none.
 */
export function rewriteCalls(syntax: Syntax, exports: Exports, file: string, wanted: Set<string>): string | null {
  const checker = syntax.checker();
  const sourceFile = syntax.sourceFile(file).compilerNode;
  const isTest = !syntax.project.sources.includes(file);
  const text = new MagicString(syntax.project.texts[file]!);
  const imported: string[] = [];
  const route = (node: ts.Node, method: string, args: unknown[], isNew = false): void => {
    text.appendRight(node.getStart(), `${isNew ? '(' : ''}${RECORDER}().${method}(`);
    text.prependLeft(node.end, `${args.map((arg) => `, ${JSON.stringify(arg)}`).join('')})${isNew ? ')' : ''}`);
  };
  const symbolOf = (node: ts.Node): ts.Symbol | undefined => {
    const symbol = checker.getSymbolAtLocation(node);
    return symbol && resolveAlias(symbol, checker);
  };
  const isNamespaced = (node: ts.Node): boolean =>
    ts.isPropertyAccessExpression(node) && ((symbolOf(node.expression)?.flags ?? 0) & ts.SymbolFlags.ValueModule) !== 0;
  const keyOf = (node: ts.Node): string | undefined =>
    ts.isIdentifier(node) || (/^[\w$.]+$/.test(node.getText()) && isNamespaced(node)) ? exports.keyOf(node) : undefined;

  const rewrite = ({ expression: callee }: ts.CallExpression | ts.NewExpression, isNew: boolean): void => {
    const key = keyOf(callee);
    if (key && (isTest || wanted.has(fileOfExport(key)))) return route(callee, 'exported', [key, isTest], isNew);
    if (!isTest || isNew || FRAMEWORK.test(callee.getText()) || FRAMEWORK.test(dottedName(callee))) return;
    if (ts.isIdentifier(callee) && ((symbolOf(callee)?.flags ?? 0) & ts.SymbolFlags.Variable) !== 0)
      route(callee, 'local', []);
    if (
      !ts.isPropertyAccessExpression(callee) ||
      !ts.isIdentifier(callee.name) ||
      callee.expression.kind === ts.SyntaxKind.SuperKeyword
    )
      return;
    route(callee.expression, 'member', [callee.name.text, keyOf(callee.expression) ?? '']);
  };

  const visit = (node: ts.Node): void => {
    // A callback that could move to a new test keeps its text.
    if (
      ts.isDecorator(node) ||
      (isTest && isFunction(node) && !ts.isFunctionDeclaration(node) && isSelfContained(node))
    )
      return;
    if ((ts.isCallExpression(node) && !ts.isOptionalChain(node)) || ts.isNewExpression(node))
      rewrite(node, ts.isNewExpression(node));
    const key =
      isTest && ts.isImportSpecifier(node) && !ts.isTypeOnlyImportDeclaration(node)
        ? exports.keyOf(node.name)
        : undefined;
    if (key) imported.push(`${JSON.stringify(key)}: () => ${(node as ts.ImportSpecifier).name.text}`);
    node.forEachChild(visit);
  };
  visit(sourceFile);
  return text.hasChanged() ? `${text.toString()}\n;${RECORDER}().imports({ ${imported.join(', ')} });` : null;
}

/** Gives a rewritten file its way to the recorder. A function declaration works before the file's first line has run. */
function withRecorder(text: string, logFile: string, framework: string): string {
  const load = ownModuleCode('search/worker/recorder.js');
  return `${text}
function ${RECORDER}() { return (globalThis.${RECORDER}Instance ??= ${load}.createRecorder(${JSON.stringify(logFile)}, ${JSON.stringify(framework)}, globalThis)); }
`;
}
