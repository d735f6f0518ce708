import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { renderReview, review, UserError } from '../../src/index.js';
import { makeShop } from '../change/shop.js';
import { issuesOf } from '../engine/review-of.js';
import { makeProject } from '../support/project.js';
import { edit } from '../support/repository.js';

const HOLLOW = {
  'src/cart.js': 'export const total = (price) => price * 2;\n',
  'test/cart.test.js':
    "import { test } from 'vitest';\nimport { total } from '../src/cart.js';\ntest('doubles the price of a cart', () => { total(2); });\n",
};

const ON_AVA = { 'package.json': '{ "scripts": { "test": "ava" } }' };

describe('a review that starts no test', () => {
  test('reads the tests and gives no score when it is static', async () => {
    const report = await review({ dir: makeProject(HOLLOW), static: true });

    expect({ score: report.result.score, rules: issuesOf(report).map(({ rule }) => rule) }).toEqual({
      score: null,
      rules: expect.arrayContaining(['no-assertion']),
    });
  });

  test('is of the current folder when it is given no options', async () => {
    const before = process.cwd();
    process.chdir(makeProject(ON_AVA));
    onTestFinished(() => process.chdir(before));

    await expect(review()).rejects.toThrow('This project runs its tests with `ava`');
  });

  test('approves a change to docs alone', async () => {
    const dir = makeShop();
    edit(dir, { 'README.md': '# Tickets\n' });

    expect(await review({ dir, since: 'main' })).toMatchObject({
      result: { score: null, decision: 'APPROVED' },
      scope: { source_files: [] },
    });
  });

  test('refuses a project that runs AVA', async () => {
    await expect(review({ dir: makeProject(ON_AVA) })).rejects.toThrow('This project runs its tests with `ava`');
  });

  test('rejects when its signal is aborted, though it would have run nothing', async () => {
    const reason = new Error('Enough');

    await expect(review({ dir: makeProject(HOLLOW), static: true, signal: AbortSignal.abort(reason) })).rejects.toBe(
      reason,
    );
  });

  test('refuses a misspelt depth', async () => {
    await expect(review({ dir: makeProject({}), depth: 'quik' })).rejects.toBeInstanceOf(UserError);
  });
});

describe('renderReview', () => {
  test('renders a review whose files have gone since', async () => {
    const dir = makeProject(HOLLOW);
    const report = await review({ dir, static: true });
    fs.rmSync(path.join(dir, 'src'), { recursive: true });

    expect(JSON.parse(renderReview(report, 'json', { dir }))).toEqual(report);
  });

  test('refuses a format that there is not', async () => {
    const report = await review({ dir: makeProject({}), static: true });

    expect(() => renderReview(report, 'html')).toThrow(
      new UserError('There is no format "html".', 'Choose from: text, json, markdown, sarif, github, gitlab, agent.'),
    );
  });
});
