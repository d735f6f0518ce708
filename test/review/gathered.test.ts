import { describe, expect, test } from 'vitest';
import { gatheredByReading, nothingGathered } from '../../src/review/gathered.js';

describe('nothingGathered', () => {
  test.each([
    [{}, null],
    [{ projects: [] }, null],
    [{ projects: ['cart'] }, { projects: ['cart'] }],
    [{ mutant: 'k3x9' }, { mutant: 'k3x9' }],
    [
      { projects: ['cart'], mutant: 'k3x9' },
      { projects: ['cart'], mutant: 'k3x9' },
    ],
  ])('records how %j narrows the review', (request, only) => {
    expect(nothingGathered({ diff: null, ...request }).only).toStrictEqual(only);
  });
});

describe('gatheredByReading', () => {
  test('lists each file that does not parse once, with its first error', async () => {
    const component = { file: 'Menu.vue', why: 'a component' };
    const syntaxErrors = [
      ['cart.js', 2],
      ['cart.js', 5],
      ['tax.js', 1],
    ].map(([file, line]) => ({ file, line, message: "'}' expected." }));

    const { unmeasured } = await gatheredByReading(
      { diff: null },
      { project: { unmeasured: [component] }, syntaxErrors },
      'static',
    );

    expect(unmeasured).toEqual([
      component,
      { file: 'cart.js', why: "syntax error on line 2: '}' expected." },
      { file: 'tax.js', why: "syntax error on line 1: '}' expected." },
    ]);
  });
});
