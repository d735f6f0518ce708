import { code, eachTest, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

const MAX_DEPTH = 2;

export const helperMaze: TestRule = {
  id: 'helper-maze',
  criterion: 'appropriate_dry',
  title: 'Assertions behind layers of helpers',
  why: 'To learn what the test checks, the reader has to open one helper after another.',
  example: example(
    POSTAGE,
    `
const compare = (grams, price) => expect(postage(grams)).toBe(price);
const runCase = (parcel) => compare(parcel.grams, parcel.price);
const runLightCase = () => runCase({ grams: 200, price: 4 });

it('charges the flat rate for a light parcel', () => {
  runLightCase();
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachTest(['effective'], ({ live }) => {
    const depth = Math.min(...live.map((check) => check.depth));
    if (depth <= MAX_DEPTH) return undefined;
    const first = live[0]!;
    return {
      line: first.line,
      description: `Its nearest assertion lies ${depth} helpers deep.`,
      fix: `Replace ${code(first.text)} with the input and the expected result, written in the test.`,
    };
  }),
};
