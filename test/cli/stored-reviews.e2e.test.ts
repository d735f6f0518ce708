/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeShop, PRICE, PRICE_TESTS, REFUSAL_TEST, reviewJson } from '../change/shop.js';
import { cli, scratchFolder } from '../support/project.js';
import { edit } from '../support/repository.js';

const WEAK_TESTS = PRICE_TESTS.replaceAll(/\.to(Be|Throw)\(.*\)/g, '.toBeDefined()');
const QUICK = ['--depth', 'quick'];

describe('merge', () => {
  it('gives the review of one machine', async () => {
    const dir = makeShop({
      'test/price.test.js': PRICE_TESTS.replace(REFUSAL_TEST, ''),
      'test/weak.test.js': WEAK_TESTS,
    });
    const shards = scratchFolder();
    const whole = await reviewJson(dir, ...QUICK, '--out', scratchFolder());
    await reviewJson(dir, ...QUICK, '--shard', '1/2', '--out', path.join(shards, '1'));
    await reviewJson(dir, ...QUICK, '--shard', '2/2', '--out', path.join(shards, '2'));

    const merged = await cli(scratchFolder(), ['merge', shards, '--format', 'json']);

    expect(JSON.parse(merged.stdout)).toEqual({ ...whole.report, timestamp: expect.any(String) });
    expect(merged.exitCode).toBe(whole.exitCode);
  });
});

describe('baseline', () => {
  it('lets old debt pass after its lines have moved, and keeps the true score', async () => {
    const dir = makeShop({ 'test/price.test.js': WEAK_TESTS });
    await cli(dir, ['baseline', '--workers', '1', '--no-cache']);
    edit(dir, { 'src/price.js': `// Fares\n\n${PRICE}`, 'test/price.test.js': `// Fares\n${WEAK_TESTS}` });

    const { decision, report } = await reviewJson(dir, ...QUICK);

    expect(decision).toBe('APPROVED');
    expect(report.result.score).toBeLessThan(report.result.threshold);
  });

  it('is not written for a project without tests', async () => {
    const dir = makeShop();
    edit(dir, { 'test/price.test.js': null });

    const { exitCode } = await cli(dir, ['baseline', '--no-cache']);

    expect({ exitCode, written: fs.existsSync(path.join(dir, 'test-architect.baseline.json')) }).toEqual({
      exitCode: 1,
      written: false,
    });
  });
});

describe('--mutant', () => {
  it('rechecks a survivor and leaves the report that named it', async () => {
    const dir = makeShop({ 'test/price.test.js': PRICE_TESTS.replace(REFUSAL_TEST, '') });
    const { report } = await reviewJson(dir, ...QUICK);
    edit(dir, { 'test/price.test.js': PRICE_TESTS });

    const { exitCode } = await cli(dir, [
      '--mutant',
      report.mutations.find(({ family }) => family === 'guard').id,
      '--workers',
      '1',
    ]);

    expect(exitCode).toBe(0);
    expect(JSON.parse(fs.readFileSync(path.join(dir, 'reports/test-architect/report.json'), 'utf8'))).toEqual(report);
  });
});
