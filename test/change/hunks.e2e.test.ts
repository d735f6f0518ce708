/** @module-tag slow */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderReview } from '../../src/index.js';
import { cli } from '../support/project.js';
import { commit, makeRepository } from '../support/repository.js';
import { reviewChange } from './shop.js';

const testsOf = (names, from, ...tests) =>
  [`import { expect, test } from 'vitest';`, `import { ${names} } from '../src/${from}.js';`, ...tests, ''].join('\n');
const checks = (title, call, value) => `test('${title}', () => { expect(${call}).toEqual(${value}); });`;

async function reviewed(before, after) {
  const dir = makeRepository(before);
  commit(dir, after);
  const result = await reviewChange(dir);
  const statuses = result.report.change.hunks.map(
    ({ file_path, line_number, status }) => `${file_path}:${line_number} ${status}`,
  );
  return { ...result, dir, statuses, ofRule: (id) => result.issues.filter(({ rule }) => rule === id) };
}

test('a fix is pinned, a silent edit is shown by an input, and every format leads with the statuses', async () => {
  const price = (age, round, note) => `export function ticket(age) {
  return age ${age} 18 ? 'adult' : 'child';
}
export function gross(cents, rate) {
  return cents + Math.${round}(cents * rate);
}
function receipt(cents) {
  return '${note} ' + cents;
}
`;
  const old = [
    checks('takes 30 for an adult', 'ticket(30)', "'adult'"),
    checks('adds 20 percent to 1000', 'gross(1000, 0.2)', 1200),
  ];
  const result = await reviewed(
    { 'src/price.js': price('>', 'round', 'Sum'), 'test/price.test.js': testsOf('gross, ticket', 'price', ...old) },
    {
      'src/price.js': price('>=', 'floor', 'Total'),
      'test/price.test.js': testsOf(
        'gross, ticket',
        'price',
        ...old,
        checks('takes 18 for an adult', 'ticket(18)', "'adult'"),
      ),
    },
  );

  expect(result.statuses).toEqual(['src/price.js:2 pinned', 'src/price.js:5 unpinned', 'src/price.js:8 not-run']);
  expect(result.report.change.hunks[0].pinned_by.name).toBe('takes 18 for an adult');
  expect(result.ofRule('passes-without-change')).toEqual([]);

  const [{ description, line_number, priority }, ...others] = result.ofRule('unnoticed-change');
  const [cents, rate, was, now] = /^`gross\((\S+), (\S+)\)` was `(\S+)` and is now `(\S+)`; no test notices\.$/
    .exec(description)
    .slice(1)
    .map(Number);
  expect([was, now]).toEqual([cents + Math.round(cents * rate), cents + Math.floor(cents * rate)]);
  expect({ line_number, priority, others }).toEqual({ line_number: 5, priority: 'suggested', others: [] });
  const { points_earned, points_possible } = result.report.categories[0].findings[0];
  expect(points_possible - points_earned).toBe(1);

  expect(renderReview(result.report, 'text', { dir: result.dir })).toMatch(/price\.js:5\s+`gross\(.*` was `/);
  for (const format of ['text', 'markdown', 'html', 'github', 'gitlab', 'sarif']) {
    const output =
      format === 'html'
        ? readFileSync(`${result.dir}/reports/test-architect/index.html`, 'utf8')
        : renderReview(result.report, format, { dir: result.dir });
    expect(output.replace(/\s+/g, ' '), format).toContain(
      '1 of 3 changed places is pinned by a test; 1 is run but not pinned; 1 is never run.',
    );
    expect(output, format).toMatch(
      /price\.js(:8|,line=8|",\s*"lines": \{\s*"begin": 8|"[^}]*\},"region":\{"startLine":8)/,
    );
  }
});

test('each silent edit of a constant has its own input, and a refactoring has none from outside its types', async () => {
  const rates = (limit, rate, isEmpty) => `const LIMIT = ${limit};
const RATES = { de: 19, fr: ${rate} };
export const capped = (count) => Math.min(count, LIMIT);
export const rateOf = (land) => RATES[land];
export const isEmpty = (text) => ${isEmpty};
`;
  const all = checks('takes small orders', "[capped(3), rateOf('de'), isEmpty('')]", '[3, 19, true]');
  const { ofRule } = await reviewed(
    {
      'src/rates.js': rates(10, 20, 'text.length === 0'),
      'test/rates.test.js': testsOf('capped, isEmpty, rateOf', 'rates', all),
    },
    { 'src/rates.js': rates(20, 21, '!text.length') },
  );
  expect(
    ofRule('unnoticed-change')
      .map(({ description }) => description)
      .sort(),
  ).toEqual([
    expect.stringMatching(/^`capped\(\d+\)` was `10` and is now/),
    "`rateOf('fr')` was `20` and is now `21`; no test notices.",
  ]);
});

test('half of a refactoring is not pinned by old tests that cannot do without it', async () => {
  const sum = (returned, read) =>
    `const parts = (a, b) => (${returned});\nexport function sum(a, b) {\n  const both = parts(a, b);\n  return ${read};\n}\n`;
  const { statuses, report } = await reviewed(
    {
      'src/sum.js': sum('[a, b]', 'both[0] + both[1]'),
      'test/sum.test.js': testsOf('sum', 'sum', checks('adds 2 and 3', 'sum(2, 3)', 5)),
    },
    { 'src/sum.js': sum('{ a, b }', 'both.a + both.b') },
  );
  expect({ statuses, score: report.result.score }).toEqual({
    statuses: ['src/sum.js:1 unpinned', 'src/sum.js:4 unpinned'],
    score: 100,
  });
});

test('two hunks of which either would do are pinned together, and a third beside them is not', async () => {
  const name = (first, second, third) =>
    `export function name(text) {\n  const a = ${first};\n  const b = ${second};\n  return ${third};\n}\n`;
  const old = checks('keeps a plain name', "name('ann')", "'ann'");
  const { statuses } = await reviewed(
    { 'src/name.js': name('text', 'a', 'b'), 'test/name.test.js': testsOf('name', 'name', old) },
    {
      'src/name.js': name('text.trim()', 'a.trimEnd()', 'String(b)'),
      'test/name.test.js': testsOf('name', 'name', old, checks('drops a last space', "name('ann ')", "'ann'")),
    },
  );
  expect(statuses).toEqual(['src/name.js:2 pinned', 'src/name.js:3 pinned', 'src/name.js:4 unpinned']);
});

test('new code is pinned by catching its mutants, and not by a test that only fails to import it', async () => {
  const fee = (name) => `export function ${name}(grams) {\n  return grams > 500 ? 9 : 4;\n}\n`;
  const { statuses, ofRule } = await reviewed(
    { 'README.md': 'Fees\n' },
    {
      'src/fee.js': fee('letter') + fee('parcel') + fee('freight').replace('export ', ''),
      'test/fee.test.js': testsOf(
        'letter, parcel',
        'fee',
        checks('charges 4 up to 500 grams and then 9', '[letter(500), letter(501)]', '[4, 9]'),
        checks('charges under 100', 'parcel(1) < 100', true),
      ),
    },
  );
  expect(statuses).toEqual(['src/fee.js:1 pinned', 'src/fee.js:4 unpinned', 'src/fee.js:7 not-run']);
  expect(ofRule('passes-without-change')).toEqual([]);
});

test('a fix of a crash or of an endless loop is pinned by a test that meets it', async () => {
  const list = (first, step) =>
    `export const first = (list) => ${first};\nexport function count(from) {\n  let steps = 0;\n  while (from ${step} 0) [from, steps] = [from - 2, steps + 1];\n  return steps;\n}\n`;
  const { statuses } = await reviewed(
    { 'src/list.js': list('lsit[0]', '!==') },
    {
      'src/list.js': list('list[0]', '>'),
      'test/first.test.js': testsOf('first', 'list', checks('takes the first', 'first([4, 5])', 4)),
      'test/count.test.js': testsOf('count', 'list', checks('counts down from an odd number', 'count(3)', 2)),
    },
  );
  expect(statuses).toEqual(['src/list.js:1 pinned', 'src/list.js:4 pinned']);
});

test('a test that meets an unhandled rejection on the old code is not said to pass there', async () => {
  const fire = (rest) => `export function fire(job) {\n  job()${rest};\n  return 1;\n}\n`;
  const rejects = checks('outlives a failed job', "fire(() => Promise.reject(new Error('no')))", 1);
  const { statuses, ofRule } = await reviewed(
    { 'src/fire.js': fire('') },
    { 'src/fire.js': fire('.catch(() => {})'), 'test/fire.test.js': testsOf('fire', 'fire', rejects) },
  );
  expect(statuses).toEqual(['src/fire.js:2 not-measured']);
  expect(ofRule('passes-without-change')).toEqual([]);
});

test('a new test that a helper declares for another file pins a fix, and is named where it is written', async () => {
  const age = (operator) =>
    `export const isAdult = (age) => age ${operator} 18;\nexport const label = (age) => (age ${operator} 65 ? 'senior' : '');\n`;
  const contract = (...tests) =>
    `import { expect, test } from 'vitest';\nexport function ageContract({ isAdult, label }) {\n${tests.join('\n')}\n}\n`;
  const old = checks('takes 30 for an adult', 'isAdult(30)', true);
  const { statuses, report, ofRule } = await reviewed(
    {
      'src/age.js': age('>'),
      'test/contract.js': contract(old),
      'test/age.test.js':
        "import * as age from '../src/age.js';\nimport { ageContract } from './contract.js';\nageContract(age);\n",
    },
    {
      'src/age.js': age('>='),
      'test/contract.js': contract(
        old,
        checks('takes 18 for an adult', 'isAdult(18)', true),
        checks('labels 80 as senior', 'label(80)', "'senior'"),
      ),
    },
  );
  expect(statuses).toEqual(['src/age.js:1 pinned', 'src/age.js:2 unpinned']);
  expect(report.change.hunks[0].pinned_by).toMatchObject({ file_path: 'test/contract.js', line_number: 4 });
  expect(ofRule('passes-without-change')).toEqual([]);
  expect(
    report.mutations.find(({ line_number, status }) => line_number === 2 && status === 'survived').nearest_test,
  ).toMatchObject({
    file_path: 'test/contract.js',
    line_number: 5,
  });
});

test('a new row in a file of cases pins a fix', async () => {
  const age = (operator) => `export const isAdult = (age) => age ${operator} 18;\n`;
  const { statuses, ofRule } = await reviewed(
    {
      'src/age.js': age('>'),
      'test/cases.json': '[[30, true]]',
      'test/age.test.js': testsOf(
        'isAdult',
        'age',
        "import cases from './cases.json';",
        "test.each(cases)('judges %i as %s', (age, adult) => { expect(isAdult(age)).toBe(adult); });",
      ),
    },
    {
      'src/age.js': age('>='),
      'test/cases.json': '[[30, true], [18, true]]',
      'test/child.test.js': testsOf('isAdult', 'age', checks('takes 3 for a child', 'isAdult(3)', false)),
    },
  );
  expect(statuses).toEqual(['src/age.js:1 pinned']);
  expect(ofRule('passes-without-change')).toEqual([]);
});

test('the shards of a change merge to the statuses of one review', async () => {
  const { dir, report } = await reviewed(
    { 'src/age.js': 'export const isAdult = (age) => age > 18;\n' },
    {
      'src/age.js': 'export const isAdult = (age) => age >= 18;\nexport const isBaby = (age) => age < 1;\n',
      'test/age.test.js': testsOf(
        'isAdult, isBaby',
        'age',
        checks('draws both lines', '[isAdult(18), isBaby(0), isBaby(1)]', '[true, true, false]'),
      ),
    },
  );
  const shards = ['reports/1', 'reports/2'];
  for (const [index, out] of shards.entries())
    await cli(dir, ['--since', 'main', '--depth', 'quick', '--shard', `${index + 1}/2`, '--out', out]);
  const merged = JSON.parse((await cli(dir, ['merge', ...shards, '--format', 'json'])).stdout);
  expect(report.change.summary).toBe('2 of 2 changed places are pinned by a test.');
  expect(merged.change).toEqual(report.change);
});

test('an edited file of imported JSON is one place, unless only its layout changes', async () => {
  const source = (name) => `import all from './${name}.json';\nexport const ${name}Of = (land) => all[land];\n`;
  const tests = (rate) => testsOf('rateOf', 'rate', checks('knows the rate of France', "rateOf('fr')", rate));
  const { statuses } = await reviewed(
    {
      ...Object.fromEntries(['rate', 'fee', 'name'].map((name) => [`src/${name}.js`, source(name)])),
      ...Object.fromEntries(['rate', 'fee', 'name'].map((name) => [`src/${name}.json`, '{ "fr": 20, "de": 19 }'])),
      'test/rate.test.js': tests(20),
      'test/fee.test.js': testsOf('feeOf', 'fee', checks('knows the fee of France', "feeOf('fr')", 20)),
    },
    {
      'src/rate.json': '{ "fr": 21, "de": 19 }',
      'src/fee.json': '{ "fr": 20, "de": 0 }',
      'src/name.json': '{\r\n  "fr": 20,\r\n  "de": 19\r\n}\r\n',
      'test/rate.test.js': tests(21),
    },
  );

  expect(statuses).toEqual(['src/fee.json:1 unpinned', 'src/rate.json:1 pinned']);
});
