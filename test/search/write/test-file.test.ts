import { expect, test } from 'vitest';
import { writeTestFile } from '../../../src/search/write/test-file.js';
import { candidateOf, environmentLine, mutantOf, STYLE } from '../candidates.js';
import { apiOf, call, equals, exported, NUMBER, spy } from '../scenarios.js';

const MUTANTS = [mutantOf('early', 10, 'grams > 500', 'grams >= 500'), mutantOf('late', 90, 'return 4;', ';')];
const HEADER = `// Suggested by test-architect. These tests pin what the code does today, right or wrong.
// Check each expected value before you keep them.`;

function written(candidates, { style, mutants = MUTANTS, file = 'test/shop.test.ts' } = {}) {
  const api = apiOf({ ship: { grams: NUMBER } });
  return writeTestFile(candidates, {
    file,
    api,
    style: { ...STYLE, ...style },
    mutants: new Map(mutants.map((each) => [each.id, each])),
  });
}
const shipping = (grams, price, ...kills) => candidateOf([call(0, 'ship', grams)], equals(price), { kills });

test('writes the tests in the order of their mutants, and a nonEmptyCase last', () => {
  const { text } = written([shipping(1, 3), shipping(null, 4, 'late'), shipping(500, 4, 'early')]);

  expect(text).toBe(`${HEADER}
import { expect, test } from 'vitest';
import { ship } from '../src/shop.js';

// Catches \`grams > 500\` changed to \`grams >= 500\` (shop.ts:1).
test('ship returns 4 when grams is 500', () => {
  expect(ship(500)).toBe(4);
});

// Catches \`return 4;\` removed (shop.ts:1).
test('ship returns 4 when grams is null', () => {
  expect(ship(null as never)).toBe(4);
});

// Catches no survivor. It shows that the empty results expected here are not all that it returns.
test('ship returns 3 when grams is 1', () => {
  expect(ship(1)).toBe(3);
});
`);
});

test("groups the tests and follows the project's style", () => {
  const layout = { semicolons: false, quote: '"', indent: '\t', newline: '\r\n' };
  const style = { ...layout, describes: true, globals: true, testFunction: 'it', environment: 'jsdom' };
  const awaited = candidateOf([call(0, 'ship', null)], equals(4, { path: ['price'] }), {
    handling: ['await'],
    kills: ['late'],
  });

  const { text } = written([shipping(500, 4, 'early'), awaited], { style, file: 'test/shop.test.js' });

  expect(text.split('\r\n')).toEqual(
    `${environmentLine('jsdom')}
${HEADER}
import { ship } from "../src/shop.js"

describe("ship", () => {
\t// Catches \`grams > 500\` changed to \`grams >= 500\` (shop.ts:1).
\tit("returns 4 when grams is 500", () => {
\t\texpect(ship(500)).toBe(4)
\t})

\t// Catches \`return 4;\` removed (shop.ts:1).
\tit("resolves to 4 as price when grams is null", async () => {
\t\tconst result = await ship(null)

\t\texpect(result.price).toBe(4)
\t})
})
`.split('\n'),
  );
});

test('says where each test stands, and numbers a title that comes twice', () => {
  const { tests } = written([shipping(500, 4, 'early'), shipping(500, 4, 'late')], { style: { describes: true } });

  expect(tests).toMatchObject([
    {
      name: 'ship > returns 4 when grams is 500',
      lines: [7, 10],
      call: 'ship(500)',
      body: 'expect(ship(500)).toBe(4)',
    },
    { name: 'ship > returns 4 when grams is 500, variant 2', lines: [12, 15] },
  ]);
});

test('imports defaults, namesakes and vi', () => {
  const args = [spy(), exported('default'), exported('src/till.ts#ship'), exported('src/vat.ts#default')];
  const candidate = candidateOf([call(0, 'ship', ...args)], equals([], { subject: { kind: 'spy', name: 'listener' } }));

  expect(written([candidate], { style: { describes: true } }).text.match(/^import.*/gm)).toEqual([
    "import { describe, expect, test, vi } from 'vitest';",
    "import shop, { ship } from '../src/shop.js';",
    "import { ship as ship2 } from '../src/till.js';",
    "import vat from '../src/vat.js';",
  ]);
});

const LONG_SUM = 'basket.items.length + basket.gifts.length + extras';

test.each([
  [
    'the shortest edit',
    { 'total > 9': 'total >= 9', '!isOpen': 'isOpen' },
    '`!isOpen` changed to `isOpen` (shop.ts:1), and 1 more',
  ],
  [
    "any edit before Stryker's filler",
    { "''": "'Stryker'", 'total > 9': 'false' },
    '`total > 9` changed to `false` (shop.ts:1), and 1 more',
  ],
  [
    'all of a common start of 20 characters',
    { 'basket.items.length > 0': 'basket.items.length < 0' },
    '`basket.items.length > 0` changed to `basket.items.length < 0` (shop.ts:1)',
  ],
  [
    'only the end of a longer one',
    { 'baskets.items.length > 0': 'baskets.items.length < 0' },
    '`…ms.length > 0` changed to `…ms.length < 0` (shop.ts:1)',
  ],
  [
    'what an edit appends to long code',
    { [LONG_SUM]: `${LONG_SUM} + 1` },
    '`…h + extras` changed to `…h + extras + 1` (shop.ts:1)',
  ],
])('quotes %s in the comment', (_, edits, expected) => {
  const mutants = Object.entries(edits).map(([original, replacement], index) =>
    mutantOf(original, index, original, replacement),
  );

  const { text } = written([shipping(500, 4, ...Object.keys(edits))], { mutants });

  expect(text.match(/Catches.*/g)).toEqual([`Catches ${expected}.`]);
});
