/** @module-tag slow */
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../support/project.js';
import { commit } from '../support/repository.js';
import { makeShop, PRICE_TESTS, REFUSAL_TEST, reviewChange } from './shop.js';

const WEAKENED = { 'test/price.test.js': PRICE_TESTS.replace(REFUSAL_TEST, '') };
const FLAGS = ['--since', 'main', '--depth', 'quick', '--workers', '1', '--format', 'json'];

async function outcome(dir, ...args) {
  const { exitCode, stdout } = await cli(dir, args);
  const { result, alerts } = JSON.parse(stdout);
  return { exitCode, threshold: result.threshold, alerts, hasLostKill: stdout.includes('"lost-kill:') };
}

describe('a change that drops a test and loosens the gate', () => {
  it('is held to its base on one machine, from the cache and in shards', async () => {
    const dir = makeShop();
    const config = { threshold: 0, exclude: ['src/price.js'], rules: { 'lost-kill': 'off' } };
    commit(dir, { ...WEAKENED, 'test-architect.config.json': JSON.stringify(config) });
    const outs = ['1', '2'].map((index) => path.join(dir, 'reports', 'test-architect', index));

    const cold = await outcome(dir, ...FLAGS);
    const cached = await outcome(dir, ...FLAGS);
    for (const [at, out] of outs.entries()) await cli(dir, [...FLAGS, '--shard', `${at + 1}/2`, '--out', out]);
    const merged = await outcome(dir, 'merge', ...outs, '--format', 'json');

    expect(cold).toMatchObject({ exitCode: 1, threshold: 70, hasLostKill: true, alerts: { length: 4 } });
    expect([cached, merged]).toEqual([cold, cold]);
  });

  it('is held to the coverage settings that the config of its base computed', async () => {
    const config = "import exclude from './unseen.js';\nexport default { test: { coverage: { exclude } } };\n";
    const dir = makeShop({
      'vitest.config.js': config,
      'unseen.js': "export default ['unseen.js'];\n",
      'src/fee.js': 'export const fee = 1;\n',
    });
    commit(dir, { ...WEAKENED, 'unseen.js': "export default ['unseen.js', 'src/pri' + 'ce.js'];\n" });

    expect(await outcome(dir, ...FLAGS)).toMatchObject({
      exitCode: 1,
      hasLostKill: true,
      alerts: expect.arrayContaining([expect.stringContaining('takes src/price.js out of review')]),
    });
  });
});

describe('a change', () => {
  it('has no decision when it drops a test that the base cannot run', async () => {
    const dir = makeShop({ 'test/price.test.js': `import 'till';\n${PRICE_TESTS}` });
    commit(dir, WEAKENED);

    expect(await reviewChange(dir)).toMatchObject({ exitCode: 2, decision: null });
  });

  it('passes when it adds a file of one test.todo, and bumps the version without running the other tests', async () => {
    const manifest = (version) => ({ 'package.json': JSON.stringify({ type: 'module', version }) });
    const dir = makeShop({ ...manifest('1.0.0'), 'test/red.test.js': "throw new Error('It ran');\n" });
    commit(dir, {
      ...manifest('1.1.0'),
      'test/fee.test.js': "import { test } from 'vitest';\ntest.todo('charges a fee');\n",
    });

    expect(await reviewChange(dir)).toMatchObject({ exitCode: 0, decision: 'APPROVED' });
  });
});
