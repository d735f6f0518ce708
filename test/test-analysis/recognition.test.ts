import { describe, expect, it } from 'vitest';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { syntaxOf } from '../support/syntax.js';
import { chain, factsOf, factsOfFile, inTest, kindsIn } from './sample.js';

const RATE = "import { nightlyRate } from '../src/rooms';";
const CHECK = 'expect(nightlyRate(1)).toBe(97)';

describe('ways to write a test', () => {
  it.each([
    ['globals', `test('rate', () => { ${CHECK} })`],
    [
      'renamed imports',
      "import { it as spec, expect as want } from 'vitest'; spec('rate', () => { want(nightlyRate(1)).toBe(97) })",
    ],
    ['a namespace', "import * as v from 'vitest'; v.it('rate', () => { v.expect(nightlyRate(1)).toBe(97) })"],
    ['options', `it('rate', { timeout: 50 }, () => { ${CHECK} })`],
    ['a table', "it.each([[1, 97]])('rate', (guests, rate) => { expect(nightlyRate(guests)).toBe(rate) })"],
    ['a template table', "it.each`\nguests\n${1}`('rate', ({ guests }) => { expect(nightlyRate(guests)).toBe(97) })"],
    ['a table of results', "it.each([[nightlyRate(1), 97]])('rate', (actual, rate) => { expect(actual).toBe(rate) })"],
    ['a condition', `it.skipIf(process.env.CI).concurrent('rate', async ({ expect }) => { ${CHECK} })`],
    ['a named body', `function body() { ${CHECK} } it('rate', body)`],
    ['a made body', "const costs = (rate) => () => { expect(nightlyRate(1)).toBe(rate) }; it('rate', costs(97))"],
    [
      'a fixture from another file',
      "import { hotelTest } from './helpers'; hotelTest('rate', ({ hotel }) => { expect(hotel.size).toBe(0) })",
    ],
    ['a helper namespace', "import * as helpers from './helpers'; it('rate', () => { helpers.costs(1, 97) })"],
    [
      'node:test',
      "import test from 'node:test'; import assert from 'node:assert'; test('rate', () => { assert.equal(nightlyRate(1), 97) })",
    ],
    [
      'a named node:assert function',
      "import { deepStrictEqual } from 'node:assert'; it('rate', () => { deepStrictEqual(nightlyRate(1), 97) })",
    ],
    [
      'chai',
      "import chai from 'chai'; const { expect } = chai; it('rate', () => { expect(nightlyRate(1)).to.equal(97) })",
    ],
    [
      'an unknown assertion library',
      "import { refute } from '@sinonjs/referee'; it('rate', () => { refute.equals(nightlyRate(1), 0) })",
    ],
    ['a shared set-up package', `import { test, expect } from '@shop/testing'; test('rate', () => { ${CHECK} })`],
    ['supertest', "import request from 'supertest'; it('rate', () => request(nightlyRate).get('/').expect(200))"],
    [
      'Testing Library',
      "import { render, screen } from '@testing-library/react'; it('rate', () => { render(nightlyRate(1)); screen.getByText('97') })",
    ],
    [
      'sinon',
      "import sinon from 'sinon'; it('rate', () => { const spy = sinon.spy(); nightlyRate(spy); sinon.assert.calledWith(spy, 1) })",
    ],
    [
      'fast-check',
      "import fc from 'fast-check'; it('rate', () => { fc.assert(fc.property(fc.nat(), (guests) => nightlyRate(guests) > 0)) })",
    ],
    [
      'test.prop',
      "import { fc, test } from '@fast-check/vitest'; test.prop([fc.nat()])('rate', (guests) => nightlyRate(guests) > 0)",
    ],
    [
      'a child process',
      "import { execSync } from 'node:child_process'; it('rate', () => { expect(execSync('node cli.js').toString()).toBe('97') })",
    ],
    ['done', "it('rate', (done) => { setTimeout(() => { expect(nightlyRate(1)).toBe(97); done() }) })"],
    ['an afterEach that asserts', `afterEach(() => { ${CHECK} }); it('rate', () => { nightlyRate(1) })`],
  ])('finds one effective test written with %s', (_way, code) => {
    const facts = factsOf({ 'test/rate.test.ts': `${RATE}\n${code}` });
    expect({ titles: facts[0].tests.map((test) => test.title), kinds: kindsIn(facts) }).toEqual({
      titles: ['rate'],
      kinds: ['effective'],
    });
  });

  it('follows require in a CommonJS test', () => {
    const facts = factsOf({
      'src/tax.js': 'function tax(net) { return net / 5 } module.exports = { tax };',
      'test/same.js': 'exports.same = (left, right) => expect(left).toBe(right);',
      'test/tax.test.js': `const { tax } = require('../src/tax'); const { same } = require('./same');
        test('real', () => { same(tax(10), 2) }); test('hollow', () => { same(2, 2) });`,
    });
    expect(kindsIn(facts)).toEqual(['effective', 'hollow']);
  });

  it('reads tests inside a source file', () => {
    const code = `export const half = (n) => n / 2;
      if (import.meta.vitest) {
        const { it, expect } = import.meta.vitest;
        const copy = (n) => n / 2;
        it('real', () => { expect(half(4)).toBe(2) });
        it('hollow', () => { expect(copy(4)).toBe(2) });
      }`;
    const syntax = syntaxOf({ 'src/half.ts': code });
    syntax.project.tests.push('src/half.ts');
    expect(kindsIn(readTestFiles(syntax))).toEqual(['effective', 'hollow']);
  });

  it.each([
    [7, ['effective']],
    [8, ['hollow']],
  ])('follows the `expect` of a source file through %i aliases only up to the limit', (count, kinds) => {
    const code = `export const half = (n) => n / 2;
      const { it, expect: want0 } = import.meta.vitest;
      if (import.meta.vitest) {
        ${chain(count, (n) => `const want${n} = want${n - 1};`)}
        it('halves', () => { want${count}(half(4)).toBe(2) });
      }`;
    const syntax = syntaxOf({ 'src/half.ts': code });
    syntax.project.tests.push('src/half.ts');
    expect(kindsIn(readTestFiles(syntax))).toEqual(kinds);
  });

  it('takes no other function named test for a test', () => {
    const [file] = factsOf({
      'test/a.test.ts': "const test = (name, run) => run(); test('own', () => {}); /a/.test('a');",
    });
    expect(file.tests).toEqual([]);
  });

  it('trusts a helper that the config names', () => {
    const code = `import { matchesGolden } from 'golden';\n${inTest('matchesGolden(nightlyRate(1)); fits(2)')}`;
    expect([kindsIn(factsOfFile(code)), kindsIn(factsOfFile(code, { assertionHelpers: ['matchesGolden'] }))]).toEqual([
      ['hollow'],
      ['effective'],
    ]);
  });

  it('gives each test the mode of its suite', () => {
    const code =
      "describe.skip('a', () => { it('b', () => {}) }); xit('c', () => {}); it.todo('d'); it.only('e', () => {}); it('f', { skip: true }, () => {})";
    expect(factsOfFile(code)[0].tests.map((test) => test.mode)).toEqual(['skip', 'skip', 'todo', 'only', 'skip']);
  });
});

describe('the identity of a test', () => {
  it('survives moved lines and a new layout', () => {
    const [before] = factsOfFile(inTest("expect(slug('A')).toBe('a')"))[0].tests;
    const [after] = factsOfFile(`\n\n${inTest('// lower case\nexpect(\n  slug("A"),\n).toBe("a");')}`)[0].tests;
    expect([after.id, after.bodyHash]).toEqual([before.id, before.bodyHash]);
  });

  it('differs between namesakes', () => {
    const [{ tests }] = factsOfFile(inTest('costs(1, 97)') + inTest('costs(-1, 97)'));
    expect([new Set(tests.map((test) => test.id)).size, new Set(tests.map((test) => test.bodyHash)).size]).toEqual([
      2, 2,
    ]);
  });
});

describe('the layer of a file', () => {
  it.each([
    ['unit', 'test/a.test.ts', RATE],
    ['unit', 'test/a.test.ts', "import { execSync } from 'node:child_process'; vi.mock('node:child_process')"],
    ['integration', 'test/a.test.ts', "import { render } from '@testing-library/react'"],
    ['integration', 'test/integration/a.test.ts', RATE],
    ['e2e', 'test/a.test.ts', "import { chromium } from 'playwright'"],
  ])('is %s for %s with %s', (layer, file, code) => {
    expect(factsOf({ [file]: code })[0].layer).toBe(layer);
  });
});

it.each([
  ["import { likeGolden } from 'goldens';", 'likeGolden(nightlyRate(1))', 'effective'],
  ["import { likeGolden } from 'goldens';", 'likeGolden(97)', 'hollow'],
  ["import { seed } from 'goldens';", 'seed(settings); nightlyRate(1)', 'hollow'],
  ["import { render } from '@testing-library/react';", 'render(nightlyRate(1))', 'hollow'],
])('after %s a test that does `%s` is %s', (above, body, kind) => {
  expect(kindsIn(factsOfFile(`${above}\n${inTest(body)}`))).toEqual([kind]);
});

it('takes a check that a row supplies and the test returns for a check', () => {
  const table = 'it.each([{ check: (rate) => expect(rate).toBe(97) }])';
  const body = 'const rate = nightlyRate(1); expect(rate).toBeDefined(); return check(rate);';
  expect(kindsIn(factsOfFile(`${table}('charges a guest', ({ check }) => { ${body} });`))).toEqual(['effective']);
});

it('reads no test in a wrapper that hands its body on', () => {
  expect(factsOfFile('const slow = (title, body) => it(title, body, 9000);')[0].tests).toEqual([]);
});
