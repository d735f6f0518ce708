import { ts } from 'ts-morph';
import type { Check } from '../../../model/test-facts.js';
import { chainOf, mockingLinks } from '../chains.js';
import { valueOf, variableOf } from '../declarations.js';
import { isMockedImport, isSpiedBy, spyOf } from '../mocks.js';
import { has, holderOf, isAccess, nameOf, numberOf, stringOf, unwrap } from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { TracedTest } from '../traced-test.js';
import { EQUALITY, type Assertion } from './assertion.js';
import { isRenderRoot } from './strength.js';

const ERROR_WORD = /err(or)?s?\b|Error|issues|failure|exception|stderr|exitCode/i;
const CALL_COUNT = /\.(mock\.calls(\.length)?|callCount|called(Once|Twice)?|notCalled)$/;

function wantsNothing({ matcher, expected }: Assertion): boolean {
  const wanted = expected[0]?.getText().replace(/\s/g, '') ?? '';
  return (
    /^toBe(Undefined|Null|Falsy|Empty)$/.test(matcher) || /^(undefined|null|false|0|\[\]|\{\}|''|"")$/.test(wanted)
  );
}

function checksError(assertion: Assertion): boolean {
  const { actual, expected, matcher, negated, promise, node } = assertion;
  if (promise === 'rejects') return true;
  if (matcher === 'toThrow') return !negated;
  if (ts.findAncestor(node, ts.isCatchClause)) return matcher !== 'fail';
  const subject = actual?.getText() ?? '';
  const wanted = expected.map((each) => each.getText()).join();
  if (/\b(success|ok|valid|isValid)$/.test(subject)) return wantsNothing(assertion) !== negated;
  if (/status(Code)?$/.test(subject) || (matcher === 'opaque' && /\.expect\([45]\d\d/.test(subject)))
    return matcher === 'opaque' || /^[45]\d\d$/.test(wanted);
  if (ERROR_WORD.test(subject)) return wantsNothing(assertion) === negated;
  return !negated && /Error\b|\berrors?: *(?!undefined|null|\[\]| )|\b(success|ok|valid): *false/.test(wanted);
}

function checksEmptiness({ actual, expected, matcher, negated }: Assertion): boolean {
  if (!actual || negated) return false;
  const isCount = matcher === 'toHaveLength' || (EQUALITY.has(matcher) && /^(length|size)$/.test(nameOf(actual)));
  return (
    matcher === 'toBeEmpty' ||
    (isCount && numberOf(expected[0]) === 0) ||
    (matcher === 'toEqual' && expected[0]?.getText() === '[]')
  );
}

/** A collaborator that the test made and handed to production code is part of the public contract. */
function isHandedIn(traced: TracedTest, object: ts.Node): boolean {
  const variable = variableOf(traced.reader, holderOf(object));
  if (!variable) return false;
  return traced.reader.bindings.references(variable, nameOf(variable.name), traced.outline.file).some((use) => {
    const call = ts.findAncestor(
      use.parent,
      (node) => !ts.isObjectLiteralElement(node) && !ts.isObjectLiteralExpression(node) && !ts.isAsExpression(node),
    );
    return (
      call !== undefined &&
      (ts.isCallExpression(call) || ts.isNewExpression(call)) &&
      isProductionValue(traced, call.expression)
    );
  });
}

function countsInternalCall(traced: TracedTest, { actual, matcher }: Assertion): boolean {
  if (!actual) return false;
  let subject = unwrap(actual);
  if (CALL_COUNT.test(subject.getText()) && !(matcher === 'toEqual' && nameOf(subject) === 'calls')) {
    while (isAccess(subject) && /^(mock|calls|length|callCount|called(Once|Twice)?|notCalled)$/.test(nameOf(subject)))
      subject = unwrap(subject.expression);
  } else if (matcher !== 'toHaveBeenCalled') return false;
  const value = valueOf(traced.reader, subject);
  const [made] = mockingLinks(chainOf(traced.reader.bindings, value));
  const target = made?.name === 'mocked' && made.args?.[0] ? made.args[0] : value;
  if (isMockedImport(traced.moduleMocks, traced.reader.bindings.ofPath(holderOf(target)))) return true;
  const spy = spyOf(traced.reader, target) ?? traced.spies.find((each) => isSpiedBy(traced.reader, each, target));
  return spy !== undefined && isProductionValue(traced, spy.object) && !isHandedIn(traced, spy.object);
}

/** The presence of an element that is named by nothing a user sees, in a render without props. */
function checksBarePresence(traced: TracedTest, { actual, matcher, negated }: Assertion): boolean {
  if (!actual || negated || !/^toBe(InTheDocument|Truthy|Defined)$/.test(matcher)) return false;
  const elements = traced.steps.map((step) => step.node).filter(ts.isJsxOpeningLikeElement);
  if (!traced.steps.some(({ node }) => ts.isCallExpression(node) && isRenderRoot(node))) return false;
  const value = valueOf(traced.reader, actual);
  if (isRenderRoot(value)) return true;
  const isBare =
    ts.isCallExpression(value) && /By(TestId|Role)$/.test(nameOf(value.expression)) && value.arguments.length === 1;
  return (
    isBare &&
    elements.every((each) => each.attributes.properties.length === 0) &&
    !/Event|user\.|rerender/.test(traced.body.getText())
  );
}

function checksStyle(traced: TracedTest, { actual, expected, matcher }: Assertion): boolean {
  const readsClass =
    actual !== undefined && has(actual, (node) => isAccess(node) && /^(className|classList)$/.test(nameOf(node)));
  if (!readsClass && !/^toHave(Class|Style)$/.test(matcher)) return false;
  // A class that the test passed in is output.
  const wanted = stringOf(expected[0]);
  return wanted === undefined
    ? expected.length === 0 || readsClass || matcher === 'toHaveStyle'
    : traced.body.getText().split(wanted).length <= 2;
}

export function topicOf(traced: TracedTest, assertion: Assertion): Check['topic'] {
  if (countsInternalCall(traced, assertion)) return 'internal-call';
  if (checksError(assertion)) return 'error';
  if (checksEmptiness(assertion)) return 'empty';
  if (checksBarePresence(traced, assertion)) return 'presence';
  return checksStyle(traced, assertion) ? 'style' : undefined;
}

/** The name of the call whose result is checked: `search` for `catalog.search('x').length`. */
export function calleeOf(traced: TracedTest, actual: ts.Node): string | undefined {
  let value = valueOf(traced.reader, actual);
  for (let hops = 0; hops < 12; hops++) {
    if (traced.followed.has(value)) return undefined;
    const callee = ts.isCallExpression(value) ? unwrap(value.expression) : undefined;
    if (callee && !(isAccess(callee) && /^(map|filter|sort|toSorted|slice|join|at)$/.test(nameOf(callee))))
      return nameOf(callee) || undefined;
    const access = callee ?? value;
    if (!isAccess(access)) return undefined;
    value = valueOf(traced.reader, access.expression);
  }
  return undefined;
}
