import { ts } from 'ts-morph';
import { assertionAt, type Assertion } from './checks/assertion.js';
import { moduleMocksOf, spiesIn, type ModuleMock, type Spy } from './mocks.js';
import { memoize, nameOf } from './nodes.js';
import type { DeclaredTest, Hook, Outline } from './outline.js';
import type { Reader } from './reader.js';
import { traceOf, type Step, type Trace } from './steps.js';

/** What the tests of one file share. */
export interface TracedFile {
  reader: Reader;
  outline: Outline;
  moduleMocks: ModuleMock[];
  traceOf(body: ts.Node): Trace;
}

/** One test with the steps that it runs, and the hooks and mocks around it. */
export interface TracedTest extends TracedFile, Trace {
  test: DeclaredTest;
  body: ts.Node;
  /** The hooks that run for it. A fixture counts as a `beforeEach`. */
  hooks: Hook[];
  spies: Spy[];
  assertions: (Step & { assertion: Assertion })[];
}

export function traceFile(reader: Reader, outline: Outline): TracedFile {
  return {
    reader,
    outline,
    moduleMocks: moduleMocksOf(reader, outline.file),
    traceOf: memoize((body: ts.Node) => traceOf(reader, body)),
  };
}

export function hookSteps(file: TracedFile, hooks: Hook[], ...kinds: Hook['kind'][]): Step[] {
  return hooks.filter((hook) => kinds.includes(hook.kind)).flatMap((hook) => file.traceOf(hook.body).steps);
}

function isCleanup(node: ts.Node): boolean {
  if (ts.isCallExpression(node)) return /^(onTestFinished|after|finally)$/.test(nameOf(node.expression));
  return ts.isTryStatement(node.parent) && node.parent.finallyBlock === node;
}

/** What runs even when an assertion has failed, the code of helpers included. */
export function cleanupSteps(traced: TracedTest, after?: ts.Node): Step[] {
  const isOver = ({ node, via }: Step): boolean =>
    after !== undefined && via.length === 0 && ts.isBlock(node) && node.end <= after.pos;
  return traced.steps
    .filter((step) => isCleanup(step.node) && !isOver(step))
    .flatMap(({ node }) => traced.traceOf(node).steps);
}

export function traceTest(file: TracedFile, test: DeclaredTest, body: ts.Node): TracedTest {
  const { reader } = file;
  const trace = file.traceOf(body);
  const fixtures = test.fixtures.map((fixture): Hook => ({ kind: 'beforeEach', body: fixture }));
  const hooks = [...reader.setupHooks, ...test.suites.flatMap((suite) => suite.hooks), ...fixtures];
  const assertions = trace.steps.flatMap((step) => {
    const assertion = assertionAt(reader, step.node);
    return assertion ? [{ ...step, assertion }] : [];
  });
  const spies = spiesIn(reader, [...hookSteps(file, hooks, 'beforeAll', 'beforeEach'), ...trace.steps]);
  return { ...file, ...trace, test, body, hooks, spies, assertions };
}
