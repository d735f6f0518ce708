import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readStrykerSettings } from '../../src/mutation/stryker/project-settings.js';
import { resolveRequest } from '../../src/review/request.js';
import { withReviewer } from '../../src/review/reviewer.js';
import { decide } from '../../src/rubric/decide.js';
import { edit } from '../support/repository.js';
import { makeShop, PRICE, PRICE_TESTS } from './shop.js';

const CONFIG = 'test-architect.config.json';
const FEE = 'export function lateFee(days) {\n  return days > 3 ? 5 : 0;\n}\n';
const json = (config) => ({ [CONFIG]: JSON.stringify(config) });
const coverage = (settings) => ({
  'vitest.config.js': `export default { test: { coverage: ${JSON.stringify(settings)} } };\n`,
});

/** Reading alone settles the rules. */
async function rulesAfter(edits, before = {}, options = {}) {
  const dir = makeShop({ 'src/fee.js': FEE, ...before });
  edit(dir, edits);
  const evidence = await withReviewer(({ gather }) => gather({ dir, since: 'main', static: true, ...options }));
  const reviewed = evidence.sources.filter(({ ignoredBecause }) => !ignoredBecause).map(({ file }) => file);
  return { ...evidence, reviewed, alerts: decide(evidence).alerts };
}

describe('the threshold of a change', () => {
  const script = (name, start) => (threshold) => ({ [name]: `${start} { threshold: ${threshold} };\n` });
  const inPackage = (threshold) => ({ 'package.json': JSON.stringify({ 'test-architect': { threshold } }) });
  const imported = (threshold) => ({
    'test-architect.config.ts': "import { threshold } from './bar.js';\nexport default { threshold };\n",
    'bar.js': `export const threshold = ${threshold};\n`,
  });
  const named = (threshold) => ({ 'ci/gate.json': JSON.stringify({ threshold }) });

  it.each([
    ['JSON', (threshold) => json({ threshold })],
    ['TypeScript', script('test-architect.config.ts', 'export default')],
    ['CommonJS', script('test-architect.config.cjs', 'module.exports =')],
    ['package.json', inPackage],
    [
      'a package.json in UTF-16',
      (threshold) => ({ 'package.json': Buffer.from(`\uFEFF${inPackage(threshold)['package.json']}`, 'utf16le') }),
    ],
    ['a file that the config imports', imported],
    ['the file that --config names', named, { config: 'ci/gate.json' }],
  ])("is the base's when it is lowered in %s", async (_, written, options) => {
    expect(await rulesAfter(written(10), written(95), options)).toMatchObject({
      threshold: 95,
      alerts: ['This change lowers the threshold from 95 to 10. That takes effect once it is merged.'],
    });
  });

  it("is the base's when the config is deleted", async () => {
    expect((await rulesAfter({ [CONFIG]: null }, json({ threshold: 95 }))).threshold).toBe(95);
  });

  it('is its own when it is raised', async () => {
    expect(await rulesAfter(json({ threshold: 95 }))).toMatchObject({ threshold: 95, alerts: [] });
  });

  it("is the caller's when it is on the command line", async () => {
    expect((await rulesAfter(json({ threshold: 10 }), {}, { threshold: 20 })).threshold).toBe(20);
  });

  it('comes with an alert when the package.json of the base cannot be read', async () => {
    const { alerts } = await rulesAfter(
      { 'package.json': '{ "type": "module" }' },
      { 'package.json': '{ "test-architect":' },
    );

    expect(alerts).toEqual([expect.stringContaining('merge base cannot be read')]);
  });

  it('is the default when the config of the base cannot be read', async () => {
    expect(await rulesAfter(json({ threshold: 10 }), { [CONFIG]: '{' })).toMatchObject({
      threshold: 70,
      alerts: [expect.stringContaining('merge base cannot be read'), expect.stringContaining('from 70 to 10')],
    });
  });
});

describe('the other settings of a change', () => {
  it('give each rule the stricter severity', async () => {
    const { ruleSettings, alerts } = await rulesAfter(
      json({ rules: { 'lost-kill': 'off', 'magic-number': 'low', 'untested-function': 'high' } }),
      json({ rules: { 'magic-number': 'high', 'untested-function': 'off' } }),
    );

    expect(ruleSettings).toEqual({ 'magic-number': 'high', 'untested-function': 'high' });
    expect(alerts).toEqual([
      expect.stringContaining('magic-number from high to low'),
      expect.stringContaining('lost-kill from its default to off'),
    ]);
  });

  it('say how to run the tests, but name no new assertion helper', async () => {
    const dir = makeShop(json({ buildCommand: 'old', memoryLimitMb: 900 }));
    edit(dir, json({ buildCommand: 'new', assertionHelpers: ['*'] }));

    const { config } = await resolveRequest({ dir, since: 'main' });

    expect(config).toMatchObject({ buildCommand: 'new', assertionHelpers: [] });
    expect(config.memoryLimitMb).not.toBe(900);
  });

  it("leave Stryker mutating what the base's config did", async () => {
    const dir = makeShop({ 'stryker.conf.json': '{}' });
    edit(dir, { 'stryker.conf.json': '{ "mutate": ["lib/**"], "mutator": { "excludedMutations": ["Regex"] } }' });

    const { base } = await resolveRequest({ dir, since: 'main' });
    const { mutates, excludedMutations } = await readStrykerSettings(path.resolve(dir), [], base.stryker);

    expect([mutates('src/price.js'), excludedMutations]).toEqual([true, []]);
    expect(base.loosenings).toEqual([expect.stringContaining('"mutate"'), expect.stringContaining('"Regex"')]);
  });

  it("alert of Stryker's disable comments as of waivers", async () => {
    const { alerts } = await rulesAfter({ 'src/fee.js': `// Stryker disable all\n${FEE}` });

    expect(alerts).toEqual(['This change adds 1 waiver: Stryker disable all (rest of file) at src/fee.js:1.']);
  });
});

describe('code that the base reviewed', () => {
  const moved = (to) => ({
    'src/price.js': null,
    [to]: PRICE,
    'test/price.test.js': PRICE_TESTS.replace('src/price.js', to),
  });

  it.each([
    ['"exclude"', json({ exclude: ['src/price.js'] })],
    ['"sources"', json({ sources: ['src/fee.js'] })],
    ['coverage.exclude', coverage({ exclude: ['src/price.js'] })],
    ['coverage.include', coverage({ include: ['src/fee.js'] })],
    ['a header', { 'src/price.js': `// @generated\n${PRICE}` }],
    ['a move among vendored code', moved('src/vendor/price.js'), 'src/vendor/price.js'],
    ['a move among the fixtures', moved('test/fixtures/price.js'), 'test/fixtures/price.js'],
  ])('stays under review despite %s', async (_, edits, file = 'src/price.js') => {
    const { reviewed, alerts } = await rulesAfter(edits);

    expect(reviewed).toContain(file);
    expect(alerts).toContainEqual(expect.stringMatching(`^This change takes ${file} .*out of review`));
  });

  it('does not include what the base left out too', async () => {
    expect(await rulesAfter({ 'src/fee.js': `${FEE}fee();\n` }, json({ exclude: ['src/fee.js'] }))).toMatchObject({
      reviewed: ['src/price.js'],
      alerts: [],
    });
  });

  it.each([
    ['a new exclusion', { ...json({ exclude: ['src/tax.js'] }), 'src/tax.js': 'export const tax = () => 1;\n' }],
    ['its header', { 'src/tax.js': '// @generated\nexport const tax = () => 1;\n' }],
  ])('does not include a new file left out by %s, which is an alert', async (_, edits) => {
    const { reviewed, alerts } = await rulesAfter(edits);

    expect(reviewed).toEqual(['src/fee.js', 'src/price.js']);
    expect(alerts).toContainEqual(expect.stringContaining('adds code and leaves it out of review: src/tax.js'));
  });
});
