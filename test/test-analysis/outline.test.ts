import { expect, it } from 'vitest';
import { factsOf, firstTestOf, inTest } from './sample.js';

const testsOf = (code) => factsOf({ 'test/rate.test.ts': code })[0].tests;

it.each([
  ["it('costs $5', () => {})", { title: 'costs $5', titleIsComputed: false, mode: 'run', concurrent: false }],
  ['it(`seats ${guests}`, () => {})', { title: 'seats ${guests}', titleIsComputed: true }],
  ['it(row.title, () => {})', { title: 'row.title', titleIsComputed: true }],
  ["it.each([1])('seats %i', () => {})", { titleIsComputed: true }],
  ["it.each([1])('seats a guest', () => {})", { titleIsComputed: false }],
  ["it('seats a guest')", { mode: 'todo' }],
  ["it('seats a guest', { retry: 2 }, 500)", { mode: 'todo' }],
  ["it('seats a guest', { skip: false }, () => {})", { mode: 'run' }],
  ["fit('seats a guest', () => {})", { mode: 'only' }],
  ["test.fixme('seats a guest', () => {})", { mode: 'skip' }],
  [
    "test.describe('hotel', () => { suite.concurrent('desk', () => { it('opens', () => {}) }) })",
    { describePath: ['hotel', 'desk'], concurrent: true },
  ],
  [
    "const { it: spec } = require('vitest'); require('vitest'); spec('opens',\n() => {\n})",
    { title: 'opens', line: 1, endLine: 3 },
  ],
])('reads the heading of %j', (code, heading) => {
  expect(testsOf(code)).toMatchObject([heading]);
});

it.each([
  'it()',
  'test.extend({ hotel: 1 })',
  'test(() => {})',
  "describe('hotel')",
  "function run(it) { it('opens', () => {}) }",
  "import { test } from 'patterns'; test('a+', 'aa')",
  "import { specify } from 'patterns'; specify('opens', () => {})",
])('finds no test in %j', (code) => {
  expect(testsOf(code)).toEqual([]);
});

it.each([
  ["new Hotel().checkIn(slug('Ana'))", "new Hotel().checkIn(slug('Ana'))", ['checkIn', 'Hotel', 'slug']],
  ['fits(1); fits(2)', 'fits(2)', ['fits']],
  ["vi.mocked(slug).mockReturnValue('ana'); JSON.parse('1')", undefined, []],
])('reads the last act and the calls of %j', (body, act, calls) => {
  const test = firstTestOf(inTest(body));
  expect([test.lastAct?.text, test.calls]).toEqual([act, calls]);
});
