/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, linkPackages, REPO, scratchFolder } from '../support/project.js';
import { criteriaOf } from './review.js';

async function reviewOf(folder) {
  const dir = scratchFolder();
  fs.cpSync(path.join(REPO, folder), dir, {
    recursive: true,
    filter: (file) => !['node_modules', 'reports'].includes(path.basename(file)),
  });
  linkPackages(dir);
  return JSON.parse((await cli(dir, ['--format', 'json', '--no-cache'])).stdout);
}

test.each([
  { scenario: 'excellent', target: 95, deductions: ['descriptive_names', 'no_magic_values'] },
  {
    scenario: 'adequate',
    target: 78,
    deductions: [
      'edge_cases_tested',
      'boundary_values_tested',
      'behavior_not_implementation',
      'no_shared_mutable_state',
      'catch_logic_inversions',
      'meaningful_test_data',
    ],
  },
  {
    scenario: 'failing',
    target: 55,
    deductions: [
      'public_functions_tested',
      'error_conditions_tested',
      'no_trivial_tests',
      'behavior_not_implementation',
      'single_purpose',
      'no_order_dependency',
      'catch_removed_validation',
    ],
  },
])(
  'the $scenario suite scores within 5 of $target and loses points where the rubric does',
  async ({ scenario, target, deductions }) => {
    const review = await reviewOf(`test/fixtures/calibration/${scenario}`);
    const lost = criteriaOf(review)
      .filter((each) => each.points_earned < each.points_possible)
      .map(({ id }) => id);
    expect(lost).toEqual(expect.arrayContaining(deductions));
    expect(Math.abs(review.result.score - target)).toBeLessThanOrEqual(5);
  },
);

test.each([
  ['weak', 'IMPROVE'],
  ['strong', 'APPROVED'],
])('the %s example runs every line and gets %s', async (example, decision) => {
  expect(await reviewOf(`examples/${example}`)).toMatchObject({
    result: { decision },
    suite: { coverage: { lines: 100 } },
  });
});
