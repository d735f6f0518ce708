/** @module-tag slow */
import { describe, expect, it } from 'vitest';
import { RULES } from '../../src/rules/index.js';
import { shell } from '../frameworks/projects.js';
import { cli, makeProject, read, REPO } from '../support/project.js';
import { CHROMIUM, listed, rowNames, soon, useBrowser, words } from './browser.js';
import { HISTORY, issue, MENDED, mutation, reviewWithIssues, sampleReview, TREND } from './sample.js';

describe.skipIf(!CHROMIUM)('the lists and tables of the scorecard', () => {
  const open = useBrowser();

  describe('drill-down', () => {
    it('counts the mended issues by rule', async () => {
      const { title } = RULES.find((rule) => rule.id === 'flaky-test');
      const page = await open(sampleReview({ trend: { ...TREND, mended_issues: [...MENDED, 'flaky-test:1c'] } }), {
        history: HISTORY,
      });
      expect(await page.locator('#mended li').allTextContents()).toEqual(['retired-rule: 2', `${title}: 1`]);
    });

    it('opens a criterion by keyboard to its rate, excerpt, witness and example', async () => {
      const page = await open(sampleReview());
      const criterion = page.locator('#catch_boundary_errors');
      const { example } = RULES.find((rule) => rule.id === 'uncaught-boundary-shift');
      await criterion.locator('summary').press('Enter');
      expect(await criterion.locator('.rate dd').allTextContents()).toEqual(['2 of 3 mutants', '67%', '90%']);
      expect(await words(criterion.locator('.excerpt .here'))).toBe('▸ 3 return age >= 65 ? 2 : 4;');
      expect(await words(criterion.locator('.witness'))).toBe('fare(65) gives 2, but with the change 4');
      await soon(() => criterion.locator('.pair > :last-child .line > :last-child').allTextContents()).toEqual(
        example.after.trim().split('\n'),
      );
    });

    it('says why a rate is not the plain share', async () => {
      const review = sampleReview();
      Object.assign(review.categories[0].findings[0], {
        measured: 'yes',
        count: 3,
        total: 7,
        rate: 0.3,
        margin: undefined,
      });
      const page = await open(review);
      expect(await page.locator('.rate dd').nth(1).textContent()).toContain('30%, as if out of 10');
    });

    it('shows an edit under the top fix of the weak example, with a command that rechecks it', async () => {
      const files = ['src/shipping.ts', 'test/shipping.test.ts'];
      const texts = Object.fromEntries(files.map((file) => [file, read(`${REPO}/examples/weak`, file)]));
      const dir = makeProject(texts);
      await cli(dir, ['--depth', 'quick']);
      const page = await open(JSON.parse(read(dir, 'reports/test-architect/report.json')), { texts });
      expect(await page.locator('.fix:not(:has(> .inside > .command))').count()).toBe(0);
      const top = page.locator('.fix > .inside').first();
      expect(await top.locator('.let-through .added').count()).toBe(1);
      const command = await top.locator('> .command').textContent();
      expect(await shell(dir, command)).toMatchObject({
        exitCode: 1,
        stdout: expect.stringContaining(command.split(' ').at(-1)),
      });
    });

    it('opens a fix to its own issues only', async () => {
      const page = await open(sampleReview());
      await page.getByText('Test the pension age').click();
      await soon(() => page.locator('#fixes .issue .title').allTextContents()).toEqual(['Pension age untested']);
    });
  });

  describe('issue filters', () => {
    it.each([
      ['priority', 'backlog', ['Zone edge untested']],
      ['category', 'mutation_resistance', ['Pension age untested', 'Zone edge untested']],
      ['file', 'test/fare.test.ts', ['Test checks nothing']],
    ])('keeps the issues whose %s is %s', async (name, value, titles) => {
      const page = await open(sampleReview());
      await page.selectOption(`#issues [name=${name}]`, value);
      expect(await listed(page)).toEqual(titles);
    });

    it('searches for every word, in any case and field', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Search issues').fill('UNTESTED fare.ts');
      expect(await listed(page)).toEqual(['Pension age untested']);
    });

    it('says when filters together match nothing, and clears them', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Priority').selectOption('backlog');
      await page.getByLabel('Search issues').fill('pension');
      expect(await words(page.locator('#issues .paging'))).toBe('No issue matches.');
      await page.getByRole('button', { name: 'Clear' }).click();
      await soon(() => listed(page)).toEqual(['Test checks nothing', 'Pension age untested', 'Zone edge untested']);
    });

    it.each([
      ['critical', ['Test checks nothing']],
      [sampleReview().mutations[0].id, ['Pension age untested']],
    ])('finds issues by %s', async (words, titles) => {
      const page = await open(sampleReview());
      await page.getByLabel('Search issues').fill(words);
      expect(await listed(page)).toEqual(titles);
    });

    it('counts each option under the other filters', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Category', { exact: true }).selectOption('mutation_resistance');
      expect(await page.locator('[name=priority] option').allTextContents()).toEqual([
        'All',
        'critical (0)',
        'suggested (1)',
        'backlog (1)',
      ]);
    });

    it('keeps the filters and the open issue in the address, for a colleague', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Category', { exact: true }).selectOption('mutation_resistance');
      await page.locator('#issues .issue summary').last().click();
      const other = await open(sampleReview(), { hash: new URL(page.url()).hash });
      expect(await other.getByLabel('Category', { exact: true }).inputValue()).toBe('mutation_resistance');
      expect(await listed(other)).toEqual(['Zone edge untested', 'Pension age untested']);
      expect(await other.locator('#issues .issue[open] .title').allTextContents()).toEqual(['Zone edge untested']);
    });

    it('goes back to the earlier filters, in the controls and in the list', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Priority').selectOption('backlog');
      await page.getByLabel('Priority').selectOption('critical');
      await page.getByRole('link', { name: 'Files', exact: true }).click();
      expect(await listed(page)).toEqual(['Test checks nothing']);
      for (let step = 0; step < 2; step++) await page.goBack();
      await soon(() => listed(page)).toEqual(['Zone edge untested']);
      expect(await page.getByLabel('Priority').inputValue()).toBe('backlog');
    });

    it('draws a page of 5,000 issues at a time, yet searches them all', async () => {
      const page = await open(reviewWithIssues(Array.from({ length: 5000 }, (_, index) => issue(`n${index}`))));
      await page.locator('#issues').getByRole('button', { name: 'Show more' }).click();
      expect(await page.locator('#issues [role=status]').innerText()).toBe('Showing 40 of 5,000 issues');
      await page.getByLabel('Search issues').fill('n4999');
      expect(await listed(page)).toEqual(['Issue n4999']);
    });
  });

  describe('risk table', () => {
    it('starts with the riskiest file and turns round on request', async () => {
      const page = await open(sampleReview());
      expect(await rowNames(page)).toEqual(['src/zones/zone.ts', 'src/fare.ts', 'src/types.ts']);
      await page.getByRole('button', { name: 'Risk' }).press('Enter');
      expect(await rowNames(page)).toEqual(['src/types.ts', 'src/fare.ts', 'src/zones/zone.ts']);
    });

    it('sorts unknown coverage after the lowest and the highest', async () => {
      const page = await open(sampleReview());
      await page.getByRole('button', { name: 'Lines covered' }).click();
      expect(await rowNames(page)).toEqual(['src/zones/zone.ts', 'src/fare.ts', 'src/types.ts']);
    });

    it('opens a file to its functions, riskiest first', async () => {
      const page = await open(sampleReview());
      await page.locator('#files summary').first().click();
      await soon(() => page.locator('.nested code').allTextContents()).toEqual(['inner', 'outer']);
    });

    it('leads from a function to its source', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Rows').selectOption('functions');
      await page.getByRole('button', { name: 'fare', exact: true }).click();
      expect(await words(page.locator('mte-file .diff-new'))).toBe('return age > 65 ? 2 : 4;');
    });

    it('ranks the functions of all files together', async () => {
      const page = await open(sampleReview());
      await page.getByLabel('Rows').selectOption('functions');
      expect(await page.locator('#files code').allTextContents()).toEqual(['inner', 'fare', 'outer']);
    });
  });

  describe('mutants', () => {
    it('lists each uncaught mutant with its reason', async () => {
      const page = await open(sampleReview());
      expect(await page.locator('.mutant .tag').allTextContents()).toEqual([
        'An input is missing',
        'No test reaches it',
      ]);
    });

    it('counts apart the kills that earn no points', async () => {
      const mutations = [true, false, false].map((credited, index) =>
        mutation(`m${index}`, { status: 'killed', credited }),
      );
      const page = await open(sampleReview({ mutations }));
      expect(await words(page.locator('#mutants table'))).toBe(
        'Family Caught Caught without credit Survived Shifted boundary 1 2 0',
      );
    });

    it('shows a survivor in the source with its reason, and comes back to the same place', async () => {
      const page = await open(sampleReview());
      await page.locator('.mutant summary').first().click();
      await page.getByRole('button', { name: 'Show in the source' }).click();
      expect(await words(page.locator('mte-file .diff-new'))).toBe('return age > 65 ? 2 : 4;');
      await soon(() =>
        page
          .locator('mte-drawer-mutant')
          .getByText(/no test passes exactly 65/i)
          .count(),
      ).toBe(1);
      await page.getByRole('link', { name: 'Back to the scorecard' }).click();
      expect(await words(page.locator(':focus'))).toBe('Show in the source');
      expect(await page.title()).toBe('IMPROVE 68/100 · tram · test-architect');
    });

    it('shows a kill without credit in the source as uncaught, with the focus in view and no list of tests', async () => {
      const killed_by = { file_path: 'test/fare.test.ts', line_number: 1, test: 'works' };
      const location = { start: { line: 203, column: 10 }, end: { line: 203, column: 19 } };
      const mutations = [mutation('m', { status: 'killed', credited: false, killed_by, location, line_number: 203 })];
      const texts = { 'src/fare.ts': `${'\n'.repeat(202)}  return age >= 65 ? 2 : 4;\n` };
      const page = await open(sampleReview({ mutations }), { texts });
      await page.locator('.mutant summary').click();
      await page.getByRole('button', { name: 'Show in the source' }).click();
      await page.locator('mte-file .diff-new').scrollIntoViewIfNeeded();
      expect(await page.locator('mte-state-filter').getByText('Survived (1)').count()).toBe(1);
      expect((await page.locator(':focus').boundingBox()).y).toBeGreaterThan(0);
      expect(await page.getByRole('tab').count()).toBe(0);
    });

    it('opens a link straight to a file of the viewer', async () => {
      const page = await open(sampleReview(), { hash: '#mutant/zones/zone.ts' });
      expect(await words(page.locator('mte-file tr.line').first())).toContain(
        'export const inner = (km: number) => km < 3;',
      );
    });
  });
});
