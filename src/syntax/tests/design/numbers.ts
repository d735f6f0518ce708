import { ts } from 'ts-morph';
import type { Mention } from '../../../model/test-facts.js';
import { valueOf, valuesOf, variableOf } from '../declarations.js';
import { contains, isAccess, isReference, nameOf, numberOf, quote, statementOf, unwrap, walk } from '../nodes.js';
import { hookSteps, type TracedTest } from '../traced-test.js';

const COMPARES_NUMBERS = /^to(Be|Equal|BeCloseTo|Be(Greater|Less)Than(OrEqual)?)$/;
/** A count, a position, a status or a part of a date explains itself. */
const SELF_EXPLAINING =
  /^(length|size|count|index|status|code|port|year|month|date|day|hours?|minutes?|seconds?|line|column|version)$/i;
const WELL_KNOWN = new Set([24, 60, 100, 255, 360, 365, 1024, 3600, 86_400]);
const SMALL = 12;
const COUNTING =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
/** Fractions stand for their percentages. */
const WORDS = new Map<string, number>([
  ...COUNTING.map((word, index) => [word, index] as const),
  ...TENS.map((word, index) => [word, 20 + index * 10] as const),
  ...Object.entries({
    dozen: 12,
    hundred: 100,
    thousand: 1000,
    half: 50,
    quarter: 25,
    fifth: 20,
    tenth: 10,
    fortnight: 14,
  }),
]);
/** Between units of money, size and time. */
const UNIT_FACTORS = [100, 1000, 1024, 1024 ** 2, 60, 3600, 86_400, 60_000, 3_600_000, 86_400_000];
const MAX_OPERANDS = 8;
/** Such as `'3w'` or `'1.5 kB'`. */
const QUANTITY = /^-?\d*\.?\d+ *[a-z]+$/i;

function numbersInText(text: string): number[] {
  const digits = [...text.replace(/(?<=\d)[_,](?=\d{3})/g, '').matchAll(/\d+(\.\d+)?/g)].map((match) =>
    Number(match[0]),
  );
  const spelt = (text.toLowerCase().match(/[a-z]+(-[a-z]+)?/g) ?? []).flatMap((word) => {
    const parts = word.split('-').flatMap((part) => WORDS.get(part) ?? []);
    return parts.length > 0 ? [parts.reduce((sum, part) => sum + part)] : [];
  });
  return [...digits, ...spelt];
}

/** In a text such as `'22:41:56.321'` or `'1.20.3'`, a dot may part two numbers. */
function fieldsInText(text: string): number[] {
  return (text.match(/\d+(?:[.:]\d+){2,}/g) ?? []).flatMap((fields) => fields.split(/[.:]/).map(Number));
}

/** The numbers that a reader sees going in: in the test, its hooks and the data it names, but not its expectations. */
function inputsOf(traced: TracedTest): { own: number[]; all: number[]; fields: number[] } {
  const expectations = new Set(traced.assertions.flatMap((each) => each.assertion.expected.map(unwrap)));
  const seen = new Set<ts.Node>();
  const own: number[] = [];
  const all: number[] = [];
  const fields: number[] = [];
  const read = (node: ts.Node): void => {
    if (
      (ts.isNumericLiteral(node) || ts.isStringLiteralLike(node)) &&
      !expectations.has(node) &&
      !expectations.has(node.parent)
    ) {
      all.push(...numbersInText(node.text));
      fields.push(...fieldsInText(node.text));
      if (contains(traced.body, node)) own.push(...numbersInText(node.text));
    }
    const variable = isReference(node) ? variableOf(traced.reader, node) : undefined;
    if (!variable || seen.has(variable) || contains(traced.body, variable)) return;
    seen.add(variable);
    for (const value of valuesOf(traced.reader, variable)) walk(value, read);
  };
  for (const { node } of [...traced.steps, ...hookSteps(traced, traced.hooks, 'beforeEach', 'beforeAll')]) read(node);
  for (const table of traced.test.tables) walk(table, read);
  return { own, all, fields };
}

/** What a reader works out at a glance: one operation on two numbers, a running total, or prices times quantities. */
function easyResultsOf(numbers: number[]): number[] {
  const results: number[] = [];
  let total = 0;
  for (const each of numbers) results.push((total += each));
  for (const step of [2, 3]) {
    for (let start = 0; start < step; start++) {
      results.push(
        numbers.reduce((sum, each, at) => (at % step === start ? sum + each * (numbers[at + 1] ?? 0) : sum), 0),
      );
      results.push(numbers.reduce((sum, each, at) => (at % step === start ? sum + each : sum), 0));
    }
  }
  results.push(
    total / numbers.length,
    numbers.reduce((product, each) => product * each, 1),
  );
  const operands = numbers.length > MAX_OPERANDS ? [...new Set(numbers)].slice(0, MAX_OPERANDS) : numbers;
  operands.forEach((a, i) => {
    results.push(
      a * 2,
      a / 2,
      a * a,
      a + 1,
      a - 1,
      ...UNIT_FACTORS.flatMap((factor) => [a * factor, a / factor]),
      Math.round(a),
      Math.floor(a),
      Math.round(a * 100) / 100,
    );
    operands.forEach((b, j) => {
      if (i !== j)
        results.push(
          a + b,
          a - b,
          a * b,
          a / b,
          (a * b) / 100,
          a * (1 - b / 100),
          a * (1 + b / 100),
          a * (1 - b),
          a * (1 + b),
          (a / b) * 100,
        );
    });
  });
  return results;
}

/** A comment beside the assertion or above its run of statements, or one anywhere in the test that has a number in it. */
function hasComment(traced: TracedTest, node: ts.Node): boolean {
  const { text } = traced.outline.file;
  const explains = (ranges: ts.CommentRange[] | undefined, pattern = /\w/): boolean =>
    (ranges ?? [])
      .map((range) => text.slice(range.pos, range.end))
      .some(
        (comment) =>
          pattern.test(comment) && !/^\W*(arrange|act|assert|then|when|given|eslint.*|@ts-.*)\W*$/i.test(comment),
      );
  const statement = statementOf(node);
  if (explains(ts.getTrailingCommentRanges(text, statement.end)) || /\/\*|\s\/\/ /.test(statement.getText()))
    return true;
  const earlier = ts.isBlock(statement.parent)
    ? statement.parent.statements.filter((each) => each.pos <= statement.pos)
    : [];
  return (
    earlier.some((each, at) =>
      explains(ts.getLeadingCommentRanges(text, each.pos), at >= earlier.length - 3 ? /\w/ : /\d/),
    ) ||
    earlier.some((each) => explains(ts.getTrailingCommentRanges(text, each.end), /\d/)) ||
    explains(ts.getLeadingCommentRanges(text, traced.test.call.pos), /\d/)
  );
}

function isExplainedByName(traced: TracedTest, actual: ts.Node, value: number): boolean {
  const source = valueOf(traced.reader, actual);
  const names = [nameOf(actual), nameOf(ts.isCallExpression(source) ? source.expression : source)];
  const lastWords = names.map((name) => (/^[A-Z_\d]+$/.test(name) ? '' : name.split(/(?=[A-Z])|_/).at(-1)!));
  if (names.some((name) => /^[A-Z][A-Z_\d]+$/.test(name))) return true;
  // The same quantity in another unit.
  const given = ts.isCallExpression(source) && source.arguments.length === 1 ? source.arguments[0] : undefined;
  if (given && ts.isStringLiteralLike(given) && QUANTITY.test(given.text)) return true;
  if (lastWords.some((word) => SELF_EXPLAINING.test(word))) return true;
  if (value >= 100 && value < 600 && names.some((name) => /status|http/i.test(name))) return true;
  // A round setting, such as `timeoutMs` being 5000.
  return (
    isAccess(source) && /timeout|delay|interval|limit|max|min|ttl|retries|ms$/i.test(nameOf(source)) && value % 10 === 0
  );
}

export function magicNumbersIn(traced: TracedTest): Mention[] {
  const candidates = traced.assertions.flatMap(({ assertion, via }) => {
    const value = Math.abs(numberOf(assertion.expected[0]) ?? 0);
    const isPlain = (Number.isInteger(value) && value <= SMALL) || WELL_KNOWN.has(value) || value === 0.5;
    if (
      !assertion.actual ||
      via.length > 0 ||
      isPlain ||
      assertion.hasMessage ||
      !COMPARES_NUMBERS.test(assertion.matcher)
    )
      return [];
    return isExplainedByName(traced, assertion.actual, value) || hasComment(traced, assertion.node)
      ? []
      : [{ assertion, value }];
  });
  if (candidates.length === 0) return [];
  const { own, all, fields } = inputsOf(traced);
  const titled = numbersInText([...traced.test.suites.map((suite) => suite.title), traced.test.title].join(' '));
  const known = [
    ...all,
    ...fields,
    ...titled,
    ...easyResultsOf(own),
    ...easyResultsOf([...own, ...titled]),
    ...easyResultsOf([...all, ...titled]),
  ];
  return candidates
    .filter(({ value }) => !known.some((each) => Math.abs(Math.abs(each) - value) < 1e-6))
    .map(({ assertion }) => ({ ...quote(assertion.node), name: assertion.expected[0]!.getText() }));
}
