import { ts } from 'ts-morph';
import { isFunction } from '../../syntax/source/nodes.js';
import { isPublicMember, type Api } from '../inputs/api.js';
import { show } from '../scenario/print.js';
import {
  inputsOf,
  isPrimitive,
  kindOf,
  mapValue,
  MAX_STEPS,
  refsOf,
  withoutItem,
  withoutOrphans,
  type Scenario,
  type Step,
  type Value,
} from '../scenario/scenario.js';
import type { RecordedCall } from '../worker/recorder.js';

const isUnwritable = (value: Value): boolean => ['opaque', 'unknown', 'instance'].includes(kindOf(value));

/** Turns the calls of one test file into scenarios that a new test could repeat: one for each object's life in each test. */
export function seedsFrom(calls: RecordedCall[], classes: Api['classes']): Scenario[] {
  const hidden = new Set([...classes.values()].flat());
  const sources = new Map<string, string | null>();
  let spies = 0;

  const writable = (value: Value): Value => {
    if (isPrimitive(value)) return value;
    if (value.kind === 'spy') return { ...value, name: `recorded${spies++}` };
    if (value.kind === 'function') {
      if (!sources.has(value.source)) sources.set(value.source, portableSource(value.source));
      const source = sources.get(value.source);
      return source ? { ...value, source } : writable({ kind: 'spy', items: [undefined] });
    }
    if (value.kind !== 'object') return value;
    // An object may do without the one field that no literal can stand for.
    const index = value.items.findIndex(isUnwritable);
    return index >= 0 ? writable(withoutItem(value, index)) : value;
  };
  const isUsable = (step: Step): boolean => {
    const passedThrough = refsOf(step).flatMap((ref) => (ref === step.callee ? ref.path.slice(0, -1) : ref.path));
    const isPublic =
      passedThrough.every((name) => !name.startsWith('_') && !hidden.has(name)) &&
      isPublicMember({ classes }, step.owner ?? '', step.callee.path.at(-1) ?? '');
    return isPublic && !inputsOf([step]).some(isUnwritable);
  };

  const usable = calls
    .map(({ step, test }) => ({ test, step: { ...step, args: step.args.map((arg) => mapValue(arg, writable)) } }))
    .filter(({ step }) => isUsable(step));
  const byId = new Map(usable.map(({ step }) => [step.id, step]));
  const byTest = new Map<string | number, Step[]>();
  for (const { step, test } of usable) byTest.set(test ?? step.id, [...(byTest.get(test ?? step.id) ?? []), step]);
  const scenarios = [...byTest.values()]
    .flatMap((steps) => connectedParts(withMakers(steps, byId)))
    .map((scenario) => scenario.slice(0, MAX_STEPS));
  return [...new Map(scenarios.map((scenario) => [textOf(scenario), scenario])).values()];
}

const earlierIds = (step: Step): number[] =>
  refsOf(step).flatMap(({ root }) => (typeof root === 'number' ? [root] : []));

/** Adds the calls, made outside the test, whose results it uses. */
function withMakers(steps: Step[], byId: Map<number, Step>): Scenario {
  const all = new Set(steps);
  for (const step of all) for (const id of earlierIds(step)) if (byId.has(id)) all.add(byId.get(id)!);
  return withoutOrphans([...all].sort((a, b) => a.id - b.id));
}

function connectedParts(scenario: Scenario): Scenario[] {
  let parts: Scenario[] = [];
  for (const step of scenario) {
    const ids = earlierIds(step);
    const joined = ids.length === 0 ? [] : parts.filter((part) => part.some(({ id }) => ids.includes(id)));
    parts = [...parts.filter((part) => !joined.includes(part)), [...joined.flat().sort((a, b) => a.id - b.id), step]];
  }
  return parts;
}

function textOf(scenario: Scenario): string {
  return scenario.map(({ callee, args }) => [callee, ...args].map(show).join()).join('\n');
}

/** What a callback may use besides its own variables, and still mean the same in any test. */
const HARMLESS =
  /^(undefined|NaN|Infinity|Math|Number|String|Boolean|BigInt|Array|Object|JSON|Set|Map|Promise|parseInt|parseFloat|isNaN|(Type|Range|Syntax)?Error)$/;
const MAX_LENGTH = 200;

/** Whether a function uses nothing from around it, so that its text can move to another file. */
export function isSelfContained(root: ts.Node): boolean {
  const declared = new Set<string>();
  const used = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isTypeNode(node)) return;
    if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.ImportKeyword || ts.isMetaProperty(node))
      used.add('this');
    if (ts.isIdentifier(node)) {
      const { parent } = node;
      const { name, propertyName } = parent as { name?: ts.Node; propertyName?: ts.Node };
      if (ts.isShorthandPropertyAssignment(parent) || (name !== node && propertyName !== node)) used.add(node.text);
      else if (
        name === node &&
        (ts.isParameter(parent) || ts.isVariableDeclaration(parent) || ts.isBindingElement(parent))
      )
        declared.add(node.text);
    }
    node.forEachChild(visit);
  };
  visit(root);
  return [...used].every((name) => declared.has(name) || HARMLESS.test(name));
}

function parseFunction(source: string): ts.Node | undefined {
  const file = ts.createSourceFile('callback.js', `(${source})`, ts.ScriptTarget.ESNext, true);
  const [statement] = file.statements;
  const isWhole =
    file.statements.length === 1 && (file as { parseDiagnostics?: unknown[] }).parseDiagnostics?.length === 0;
  const node =
    isWhole && ts.isExpressionStatement(statement!) && ts.isParenthesizedExpression(statement.expression)
      ? statement.expression.expression
      : undefined;
  return node && isFunction(node) ? node : undefined;
}

/** The text of a recorded callback on one line, or null when it cannot stand in a new test. */
export function portableSource(source: string): string | null {
  const builtIn = /^function (\w+)\(\) \{ \[native code\] \}$/.exec(source)?.[1];
  if (source.includes('[native code]')) return builtIn && HARMLESS.test(builtIn) ? builtIn : null;
  // A method's text has its name where the keyword would be.
  const node = parseFunction(source) ?? parseFunction(source.replace(/^(async )?[\w$]+/, '$1function '));
  if (!node || !isSelfContained(node)) return null;
  const printed = ts
    .createPrinter({ removeComments: true })
    .printNode(ts.EmitHint.Expression, node, node.getSourceFile());
  const line = printed.replace(/\r?\n\s*/g, ' ').replace(/\bvoid 0\b/g, 'undefined');
  return line.length <= MAX_LENGTH ? line : null;
}

/** The same function with its strings in the given quotes. */
export function requoted(source: string, quote: (text: string) => string): string {
  const strings: ts.StringLiteral[] = [];
  const visit = (node: ts.Node): void =>
    void (ts.isStringLiteral(node) ? strings.push(node) : node.forEachChild(visit));
  const root = parseFunction(source);
  if (root) visit(root);
  // Offsets count the parenthesis that the parser was given.
  return strings.reduceRight(
    (text, node) => text.slice(0, node.getStart() - 1) + quote(node.text) + text.slice(node.end - 1),
    source,
  );
}
