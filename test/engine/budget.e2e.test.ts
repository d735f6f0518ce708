import { expect, test } from 'vitest';
import { cli, makeProject } from '../support/project.js';
import { AGES, AGES_TEST } from './review-of.js';

test('a budget that ends before the suite has run gives no decision', async () => {
  const endless = `${AGES_TEST}test('waits', { timeout: 0 }, () => new Promise(() => {}));\n`;
  const { exitCode, stderr } = await cli(makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': endless }), [
    '--budget',
    '3s',
  ]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining('larger --budget') });
});
