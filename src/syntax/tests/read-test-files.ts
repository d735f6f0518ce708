import { ts } from 'ts-morph';
import { stableHash } from '../../model/stable-hash.js';
import type { Checkpoint, TestFacts, TestFileFacts } from '../../model/test-facts.js';
import type { Syntax } from '../syntax.js';
import { readChecks } from './checks/read-checks.js';
import { magicNumbersIn } from './design/numbers.js';
import { placeholdersIn } from './design/placeholders.js';
import { openPrivacy, privateUsesIn } from './design/privacy.js';
import { copyHashOf, roundsIn, setupIn, subjectsIn } from './design/structure.js';
import { layerOf } from './layer.js';
import { contains, lineOf, nameOf, quote, shapeOf } from './nodes.js';
import { outlineOf, type DeclaredTest } from './outline.js';
import { actsOf, isStubbedSubject } from './production.js';
import { openReader, type Reader } from './reader.js';
import { openFileScene, openScene, type Scene } from './scene.js';
import { hookLeaksIn, leaksIn } from './state/leaks.js';
import { sharedWritesIn } from './state/shared-writes.js';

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
  scene: Scene,
  isPrivate: IsPrivate,
  checkpoints: Map<string, Checkpoint>,
): Omit<TestFacts, keyof Heading> {
  const acts = actsOf(scene);
  const bodyHash = stableHash(shapeOf(scene.body));
  const lastAct = acts.findLast((act) => !acts.some((outer) => outer !== act && contains(outer, act)));
  const stubbed = acts.filter((act) => ts.isCallExpression(act) && isStubbedSubject(scene, act));
  return {
    bodyHash,
    copyHash: copyHashOf(scene, bodyHash),
    checks: readChecks(scene, checkpoints),
    lastAct: lastAct ? quote(lastAct) : null,
    calls: [...new Set(acts.map((act) => nameOf(act.expression)))],
    privateUses: privateUsesIn(scene, isPrivate),
    stubbedSubjects: stubbed.map((act) => ({ ...quote(act), name: nameOf(act.expression) })),
    subjects: subjectsIn(scene, acts),
    rounds: roundsIn(scene, acts),
    sharedWrites: sharedWritesIn(scene),
    leaks: leaksIn(scene),
    magicNumbers: magicNumbersIn(scene),
    placeholders: placeholdersIn(scene, acts),
    setup: setupIn(scene),
  };
}

function readTestFile(reader: Reader, isPrivate: IsPrivate, file: string): TestFileFacts {
  const outline = outlineOf(reader.bindings, reader.syntax.sourceFile(file).compilerNode);
  const fileScene = openFileScene(reader, outline);
  const checkpoints = new Map<string, Checkpoint>();
  const namesakes = new Map<string, number>();
  const tests = outline.tests.map((test) => {
    // A test without a body is read as its title, which does nothing.
    const scene = openScene(fileScene, test, test.body ?? test.call.arguments[0]!);
    return { ...headingOf(file, test, namesakes), ...readBody(scene, isPrivate, checkpoints) };
  });
  return {
    file,
    layer: layerOf(file, outline.file),
    tests,
    checkpoints: [...checkpoints.values()],
    moduleMocks: fileScene.moduleMocks.map((mock) => quote(mock.call)),
    focused: outline.focused.map(quote),
    leaks: hookLeaksIn(fileScene),
  };
}

/** What the text of each test file shows, as plain data. */
export function readTestFiles(syntax: Syntax, files: string[] = syntax.project.tests): TestFileFacts[] {
  const reader = openReader(syntax);
  const isPrivate = openPrivacy(reader);
  return files.map((file) => readTestFile(reader, isPrivate, file));
}
