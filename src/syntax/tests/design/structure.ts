import { ts } from 'ts-morph';
import { stableHash } from '../../../model/stable-hash.js';
import type { Quote, TestFacts } from '../../../model/test-facts.js';
import { functionIn, valuesOf } from '../declarations.js';
import {
  contains,
  findAll,
  has,
  isDiscarded,
  isFunction,
  isReference,
  isType,
  lineOf,
  nameOf,
  quote,
  shapeOf,
  unwrap,
  walk,
  wholeOf,
} from '../nodes.js';
import { isProductionValue, type Invocation } from '../production.js';
import type { TracedTest } from '../traced-test.js';
import { siteOf } from '../steps.js';

const ONLY_READS = /^(get|query|find|is|has|read|list|peek|select|to|map|filter)([A-Z_]|$)/;

function statementsOf({ body }: TracedTest): readonly ts.Node[] {
  return isFunction(body) && ts.isBlock(body.body) ? body.body.statements : [];
}

function asserts(traced: TracedTest, statement: ts.Node): boolean {
  return traced.assertions.some((each) => each.assertion.matcher !== 'type' && contains(statement, siteOf(each)));
}

/** One function tried on several inputs, each result kept under a name, is a table of cases and no script. */
function triesOneFunction(rounds: ts.Node[]): boolean {
  const tries = rounds.map((round) => {
    const variable = ts.isVariableStatement(round) ? round.declarationList.declarations[0] : undefined;
    const call = variable?.initializer && unwrap(variable.initializer);
    const name = call && ts.isCallExpression(call) ? nameOf(call.expression) : '';
    return {
      round,
      result: variable?.name.getText(),
      stem: name.replace(/^(safe|try)|Async$|Sync$/g, '').toLowerCase(),
    };
  });
  const feedsAnother = ({ round, result }: (typeof tries)[number]): boolean =>
    rounds.some((other) => other !== round && has(other, (node) => isReference(node) && node.text === result));
  return tries.every((each) => each.stem !== '' && each.stem === tries[0]?.stem && !feedsAnother(each));
}

export function roundsIn(traced: TracedTest, acts: Invocation[]): Quote[] {
  const drivesUi = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && /^(fireEvent|userEvent|user|rerender|act)\b/.test(node.expression.getText());
  const isAct = (statement: ts.Node): boolean =>
    acts.some(
      (act) =>
        contains(statement, act) &&
        ts.isCallExpression(act) &&
        ((isDiscarded(act) && !act.typeArguments) ||
          (ts.isVariableStatement(statement) && !ONLY_READS.test(nameOf(act.expression)))),
    ) || has(statement, drivesUi);
  const rounds: ts.Node[] = [];
  let pending: ts.Node | undefined;
  for (const statement of statementsOf(traced)) {
    if (asserts(traced, statement)) {
      if (pending) rounds.push(pending);
      pending = undefined;
    } else if (isAct(statement)) pending ??= statement;
  }
  return (triesOneFunction(rounds.slice(1)) ? rounds.slice(0, 1) : rounds).map(quote);
}

/** The production functions and the production-made variables that an expression draws on. */
function sourcesOf(traced: TracedTest, root: ts.Node): { keys: Set<unknown>; subject?: TestFacts['subjects'][number] } {
  const found: ReturnType<typeof sourcesOf> = { keys: new Set() };
  const seen = new Set<ts.Node>();
  const visit = (node: ts.Node): boolean => {
    if (isType(node)) return false;
    if (!isReference(node)) return true;
    const binding = traced.reader.bindings.of(node);
    const isCalled =
      (ts.isCallExpression(node.parent) || ts.isNewExpression(node.parent)) && node.parent.expression === node;
    if (binding.kind === 'production' && (isCalled || !/^[A-Z_\d]+$/.test(node.text))) {
      found.keys.add(`${binding.file}#${binding.name}`);
      found.subject ??= {
        name: node.text,
        file: binding.node ? traced.reader.syntax.pathOf(binding.node.getSourceFile()) : binding.file,
      };
    }
    if (binding.kind !== 'local' || seen.has(binding.node)) return false;
    seen.add(binding.node);
    const whole = wholeOf(binding.node);
    const helper = functionIn(whole);
    const values = helper ? [helper.body] : ts.isVariableDeclaration(whole) ? valuesOf(traced.reader, whole) : [];
    // One input given to several functions ties them together too.
    if (contains(traced.test.call, whole) || isProductionValue(traced, node)) found.keys.add(whole);
    for (const value of values) walk(value, visit);
    return false;
  };
  walk(root, visit);
  return found;
}

export function subjectsIn(traced: TracedTest, acts: Invocation[]): TestFacts['subjects'] {
  const checked = traced.assertions.flatMap(
    ({ assertion, via }) =>
      via[0] ?? (assertion.actual && !/^type$|Called/.test(assertion.matcher) ? assertion.node : []),
  );
  if (checked.length < 3) return [];
  // An act whose result is not kept checks nothing, but ties together what it touches.
  const ties = acts.filter(isDiscarded).map((act) => ({ keys: sourcesOf(traced, act).keys }));
  let groups: ReturnType<typeof sourcesOf>[] = [];
  for (const next of [...checked.map((node) => sourcesOf(traced, node)), ...ties]) {
    const touching = groups.filter((group) => [...next.keys].some((key) => group.keys.has(key)));
    const merged: typeof groups = [...touching, next];
    groups = groups.filter((group) => !touching.includes(group));
    groups.push({
      keys: new Set(merged.flatMap((group) => [...group.keys])),
      subject: merged.find((group) => group.subject)?.subject,
    });
  }
  return groups.flatMap((group) => group.subject ?? []);
}

export function setupIn(traced: TracedTest): TestFacts['setup'] {
  const statements = statementsOf(traced);
  const firstCheck = statements.findIndex((statement) => asserts(traced, statement));
  let hash = '';
  return statements.slice(0, Math.max(firstCheck, 0)).map((statement) => {
    hash = stableHash(hash, shapeOf(statement));
    return { ...quote(statement), hash, lines: lineOf(statement, statement.end) - lineOf(statement) + 1 };
  });
}

/** Two equal bodies are no copies when different hooks, tables or outer variables feed them. */
export function copyHashOf(traced: TracedTest, bodyHash: string): string {
  const outer = findAll(traced.body, isReference).flatMap((use) => {
    const binding = traced.reader.bindings.of(use);
    return binding.kind === 'local' && !contains(traced.body, binding.node) ? [binding.node.pos] : [];
  });
  return stableHash(
    bodyHash,
    ...traced.test.tables.map(shapeOf),
    ...traced.hooks.map((hook) => hook.body.pos),
    ...outer,
  );
}
