import { ts } from 'ts-morph';
import { MOCK_OBJECTS, oneOf } from '../../../frameworks/conventions.js';
import type { Leak } from '../../../model/test-facts.js';
import { chainOf, mockingLinks } from '../chains.js';
import {
  contains,
  holderOf,
  isAccess,
  isFunction,
  nameOf,
  quote,
  statementOf,
  stringOf,
  wrapped,
  writtenBy,
} from '../nodes.js';
import type { Hook } from '../outline.js';
import { cleanupSteps, hookSteps, type TracedFile, type TracedTest } from '../traced-test.js';
import { siteOf, type Step } from '../steps.js';

const SETS_PROPERTY = new RegExp(String.raw`^(Object\.(assign|defineProperty)|Reflect\.|${oneOf(MOCK_OBJECTS)}\.stub)`);

interface Change {
  step: Step;
  kind: Leak['kind'];
  name: string;
  /** The runner options that undo it. */
  options: string[];
  isUndoneBy(node: ts.Node): boolean;
}

const GLOBAL_OBJECT = /^(globalThis|global|window|self|process|console|Date|Math|navigator)$/;

function calls(pattern: RegExp): (node: ts.Node) => boolean {
  return (node) => ts.isPropertyAccessExpression(node) && pattern.test(node.name.text);
}

function isMadeAnew(file: TracedFile, object: ts.Node, steps: Step[]): boolean {
  const holder = holderOf(object);
  if (!ts.isIdentifier(holder)) return true;
  const binding = file.reader.bindings.of(holder);
  if (binding.kind !== 'local') return false;
  const owner = ts.findAncestor(binding.node, isFunction);
  const isOuter = !owner || file.outline.suites.some((suite) => suite.node === owner.parent);
  return !isOuter || steps.some(({ node }) => writtenBy(node)?.getText() === holder.text);
}

/** A spy that only listens, or answers once, leaves the real behaviour in place. */
function isGivenLastingAnswer(file: TracedFile, spy: ts.Node): boolean {
  const { parent } = wrapped(spy);
  const uses = ts.isVariableDeclaration(parent)
    ? file.reader.bindings.references(parent, nameOf(parent.name), spy.getSourceFile())
    : [spy];
  return uses.some((use) => /^mock(Implementation|(Return|Resolved|Rejected)Value)$/.test(nameOf(wrapped(use).parent)));
}

function changeAt(file: TracedFile, step: Step, around: Step[]): Change | undefined {
  const { node } = step;
  const target = writtenBy(node);
  if (target && isAccess(target)) {
    const holder = holderOf(target);
    if (
      !ts.isIdentifier(holder) ||
      !GLOBAL_OBJECT.test(holder.text) ||
      file.reader.bindings.of(holder).kind !== 'global'
    )
      return undefined;
    const isEnv = nameOf(target.expression) === 'env';
    const isUndoneBy = (other: ts.Node): boolean => {
      const written = other === node ? undefined : writtenBy(other);
      if (written)
        return (
          [nameOf(target), nameOf(target.expression)].includes(nameOf(written)) ||
          (isAccess(written) && nameOf(written) === '')
        );
      return ts.isCallExpression(other) && SETS_PROPERTY.test(other.expression.getText());
    };
    return { step, kind: isEnv ? 'env' : 'global', name: nameOf(target), options: [], isUndoneBy };
  }
  if (!ts.isCallExpression(node)) return undefined;
  const name = nameOf(node.expression);
  if (
    !/^(useFakeTimers|setSystemTime|stubGlobal|stubEnv|spyOn|stub)$/.test(name) ||
    mockingLinks(chainOf(file.reader.bindings, node)).length !== 1
  )
    return undefined;
  const [first, second] = node.arguments;
  const stubbed = stringOf(first) ?? name;
  if (name === 'stubGlobal')
    return { step, kind: 'global', name: stubbed, options: ['unstubGlobals'], isUndoneBy: calls(/^unstubAllGlobals$/) };
  if (name === 'stubEnv')
    return { step, kind: 'env', name: stubbed, options: ['unstubEnvs'], isUndoneBy: calls(/^unstubAllEnvs$/) };
  if (!/^(spyOn|stub)$/.test(name))
    return { step, kind: 'timers', name: 'the clock', options: [], isUndoneBy: calls(/^(useRealTimers|restore)$/) };
  const replaces = name === 'stub' || isGivenLastingAnswer(file, node);
  if (
    !first ||
    !second ||
    !replaces ||
    isMadeAnew(file, first, around) ||
    /^(await )?using /.test(statementOf(node).getText())
  )
    return undefined;
  const isUndoneBy = calls(/^(restoreAllMocks|resetAllMocks|mockRestore|mockReset|restore)$/);
  return {
    step,
    kind: 'spy',
    name: `${first.getText()}.${stringOf(second) ?? ''}`,
    options: ['restoreMocks', 'mockReset', 'resetMocks'],
    isUndoneBy,
  };
}

function unresetChanges(file: TracedFile, steps: Step[], hooks: Hook[]): Change[] {
  const perTest = hookSteps(file, hooks, 'beforeEach', 'afterEach');
  const setAnew = perTest.flatMap((step) => changeAt(file, step, []) ?? []);
  const changes = steps
    .flatMap((step) => changeAt(file, step, [...perTest, ...steps]) ?? [])
    .filter((change) => {
      if (
        change.options.some((option) => file.reader.resetsOf(file.outline.file).includes(option)) ||
        perTest.some(({ node }) => change.isUndoneBy(node))
      )
        return false;
      return !setAnew.some((other) => other.step !== change.step && other.name === change.name);
    });
  return changes.filter((change, index) => changes.findIndex((other) => other.name === change.name) === index);
}

export function leaksIn(traced: TracedTest): Leak[] {
  if (traced.outline.tests.length < 2) return [];
  const fakedForAll =
    hookSteps(traced, traced.hooks, 'beforeAll').some(({ node }) => nameOf(node) === 'useFakeTimers') ||
    traced.outline.file.statements.some((statement) => /^\w+\.useFakeTimers/.test(statement.getText()));
  return unresetChanges(traced, traced.steps, traced.hooks).flatMap(({ step, kind, name, isUndoneBy }) => {
    const site = siteOf(step);
    const undoing = traced.steps.filter((other) => isUndoneBy(other.node) && siteOf(other).pos >= site.pos);
    if (
      (kind === 'timers' && fakedForAll) ||
      !contains(traced.test.call, site) ||
      cleanupSteps(traced, site).some(({ node }) => node === step.node || isUndoneBy(node))
    )
      return [];
    const leak = { ...quote(statementOf(site)), kind, name };
    const last = undoing.map(siteOf).at(-1);
    if (!last) return [leak];
    const mayBeSkipped = traced.assertions.some((each) => siteOf(each).pos > site.pos && siteOf(each).end <= last.pos);
    return mayBeSkipped ? [{ ...leak, lateCleanup: quote(statementOf(last)) }] : [];
  });
}

/** What a suite's hooks change and leave for the tests of other suites. */
export function hookLeaksIn(file: TracedFile): Leak[] {
  const { suites, tests } = file.outline;
  return suites.flatMap((suite) => {
    if (!tests.some((test) => test.call.pos >= suite.node.end)) return [];
    const around = [
      ...file.reader.setupHooks,
      ...suites.filter((outer) => contains(outer.node, suite.node)).flatMap((outer) => outer.hooks),
    ];
    const afterAll = hookSteps(file, suite.hooks, 'afterAll', 'beforeAll');
    const later = suites.filter((other) => other.node.pos >= suite.node.end).flatMap((other) => other.hooks);
    const setLater = hookSteps(file, later, 'beforeEach', 'beforeAll').flatMap(
      (step) => changeAt(file, step, []) ?? [],
    );
    return unresetChanges(file, hookSteps(file, suite.hooks, 'beforeEach', 'beforeAll'), around)
      .filter(
        (change) =>
          !afterAll.some(({ node }) => change.isUndoneBy(node)) &&
          !setLater.some((other) => other.name === change.name),
      )
      .filter(({ step }) => contains(suite.node, siteOf(step)))
      .map(({ step, kind, name }) => ({ ...quote(statementOf(siteOf(step))), kind, name }));
  });
}
