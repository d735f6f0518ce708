import { ts } from 'ts-morph';
import { BROWSER_PACKAGES, oneOf } from '../../frameworks/conventions.js';
import type { Project } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import type { Checkpoint, Layer, TestFacts, TestFileFacts } from '../../model/test-facts.js';
import { importsOf, reachable } from '../../project/imports/graph.js';
import type { Syntax } from '../syntax.js';
import { isPassedIn } from './checks/implicit.js';
import { readChecks } from './checks/read-checks.js';
import { magicNumbersIn } from './design/numbers.js';
import { placeholdersIn } from './design/placeholders.js';
import { openPrivacy, privateUsesIn } from './design/privacy.js';
import { copyHashOf, roundsIn, setupIn, subjectsIn } from './design/structure.js';
import { contains, isFunction, lineOf, memoize, nameOf, quote, shapeOf } from './nodes.js';
import { outlineOf, type DeclaredTest } from './outline.js';
import { actsOf, isStubbedSubject } from './production.js';
import { openReader, type Reader } from './reader.js';
import { hookLeaksIn, leaksIn } from './state/leaks.js';
import { sharedWritesIn } from './state/shared-writes.js';
import type { Step } from './steps.js';
import { traceFile, traceTest, type TracedTest } from './traced-test.js';

type IsPrivate = ReturnType<typeof openPrivacy>;
type Heading = Pick<
  TestFacts,
  | 'id'
  | 'file'
  | 'line'
  | 'endLine'
  | 'title'
  | 'titleIsComputed'
  | 'computedSuiteAt'
  | 'describePath'
  | 'mode'
  | 'concurrent'
>;

function headingOf(file: string, test: DeclaredTest, namesakes: Map<string, number>): Heading {
  const { call, title, titleIsComputed, mode } = test;
  const describePath = test.suites.slice(1).map((suite) => suite.title);
  const key = stableHash(file, ...describePath, title);
  const count = (namesakes.get(key) ?? 0) + 1;
  namesakes.set(key, count);
  const concurrent = test.modifiers.includes('concurrent');
  return {
    id: stableHash(key, count),
    file,
    line: lineOf(call),
    endLine: lineOf(call, call.end),
    title,
    titleIsComputed,
    computedSuiteAt: test.suites.findLast((suite) => suite.titleIsComputed)?.node.pos ?? null,
    describePath,
    mode,
    concurrent,
  };
}

function readBody(
  traced: TracedTest,
  isPrivate: IsPrivate,
  checkpoints: Map<string, Checkpoint>,
): Omit<TestFacts, keyof Heading> {
  const acts = actsOf(traced);
  const bodyHash = stableHash(shapeOf(traced.body));
  const lastAct = acts.findLast((act) => !acts.some((outer) => outer !== act && contains(outer, act)));
  const stubbed = acts.filter((act) => ts.isCallExpression(act) && isStubbedSubject(traced, act));
  return {
    bodyHash,
    copyHash: copyHashOf(traced, bodyHash),
    checks: readChecks(traced, checkpoints),
    lastAct: lastAct ? quote(lastAct) : null,
    calls: [...new Set(acts.map((act) => nameOf(act.expression)))],
    privateUses: privateUsesIn(traced, isPrivate),
    stubbedSubjects: stubbed.map((act) => ({ ...quote(act), name: nameOf(act.expression) })),
    subjects: subjectsIn(traced, acts),
    rounds: roundsIn(traced, acts),
    sharedWrites: sharedWritesIn(traced),
    leaks: leaksIn(traced),
    magicNumbers: magicNumbersIn(traced),
    placeholders: placeholdersIn(traced, acts),
    setup: setupIn(traced),
  };
}

/** A wrapper of `it` runs the body that it is given, so its own text says nothing of any test. */
function onlyWraps(traced: TracedTest): boolean {
  const { body, steps, reader } = traced;
  if (!isFunction(body)) return traced.test.body !== undefined && isPassedIn(traced, body);
  if (reader.syntax.project.tests.includes(reader.syntax.pathOf(body.getSourceFile()))) return false;
  const runsGiven = ({ node }: Step): boolean => ts.isCallExpression(node) && isPassedIn(traced, node.expression);
  return traced.assertions.length === 0 && steps.some(runsGiven);
}

function readTestFile(reader: Reader, isPrivate: IsPrivate, file: string): TestFileFacts {
  const outline = outlineOf(reader.bindings, reader.syntax.sourceFile(file).compilerNode);
  const tracedFile = traceFile(reader, outline);
  const checkpoints = new Map<string, Checkpoint>();
  const namesakes = new Map<string, number>();
  const tests = outline.tests.flatMap((test) => {
    // A test without a body is read as its title, which does nothing.
    const traced = traceTest(tracedFile, test, test.body ?? test.call.arguments[0]!);
    if (onlyWraps(traced)) return [];
    return { ...headingOf(file, test, namesakes), ...readBody(traced, isPrivate, checkpoints) };
  });
  return {
    file,
    layer: layerOf(file, outline.file),
    tests,
    ...(tests.length < outline.tests.length && { hasWrappers: true }),
    checkpoints: [...checkpoints.values()],
    moduleMocks: tracedFile.moduleMocks.map((mock) => quote(mock.call)),
    focused: outline.focused.map(quote),
    leaks: hookLeaksIn(tracedFile),
  };
}

/** What the text of each test file shows, as plain data, and then that of each helper which declares tests for them. */
export function readTestFiles(syntax: Syntax, known: TestFileFacts[] = []): TestFileFacts[] {
  const { project } = syntax;
  const reader = openReader(syntax);
  const isPrivate = openPrivacy(reader);
  const byFile = new Map(known.map((facts) => [facts.file, facts]));
  const read = (file: string): TestFileFacts => byFile.get(file) ?? readTestFile(reader, isPrivate, file);
  const users = usersOfSharedTests(project);
  const own = project.tests.map((file) => ({ ...read(file), usedBy: users.get(file) }));
  const helpers = [...users].flatMap(([file, usedBy]): TestFileFacts[] => {
    if (project.tests.includes(file)) return [];
    const { layer } = own.find((facts) => facts.file === usedBy[0])!;
    return [{ ...read(file), layer, usedBy, isHelper: true }];
  });
  return [...own, ...helpers.filter(({ tests, hasWrappers }) => tests.length > 0 || hasWrappers)];
}

const MAY_DECLARE_TESTS = /(?<![\w.])(it|test|specify)(\.\w+)*\(/;

/** For each file of test code that may declare tests, the test files that import it, directly or through helpers. */
function usersOfSharedTests(project: Project): Map<string, string[]> {
  const testCode = new Set([...project.tests, ...project.support].filter((file) => !project.sources.includes(file)));
  const importedBy = memoize((file: string) => importsOf(project, file).filter((each) => testCode.has(each)));
  const users = new Map<string, string[]>();
  for (const test of project.tests)
    for (const file of reachable(importedBy(test), importedBy))
      if (file !== test && MAY_DECLARE_TESTS.test(project.texts[file]!))
        users.set(file, [...(users.get(file) ?? []), test]);
  return users;
}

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
function layerOf(path: string, file: ts.SourceFile): Layer {
  const imports = file.statements
    .filter(ts.isImportDeclaration)
    .map((each) => nameOf(each.moduleSpecifier))
    .filter((specifier) => !["'", '"'].some((mark) => file.text.includes(`.mock(${mark}${specifier}${mark}`)));
  const shows = (sign: (typeof SIGNS)[number]): boolean =>
    sign.path.test(path) || imports.some((each) => sign.imports.test(each)) || sign.calls.test(file.text);
  return SIGNS.find(shows)?.layer ?? 'unit';
}
