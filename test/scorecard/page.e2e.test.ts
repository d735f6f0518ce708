/** @module-tag slow */
import { describe, expect, it } from 'vitest';
import { CHROMIUM, listed, openEverything, PHONE, seriousViolations, soon, useBrowser, words } from './browser.js';
import { HISTORY, issue, mutation, reviewWithIssues, runOn, sampleReview, TREND } from './sample.js';

describe.skipIf(!CHROMIUM)('the scorecard in a browser', () => {
  const open = useBrowser();

  describe('first screen', () => {
    it('gives the score, the decision and the five categories, without scripts too', async () => {
      const page = await open(sampleReview(), { javaScriptEnabled: false });
      expect(await words(page.locator('.headline'))).toBe('68/100 ✕ IMPROVE');
      expect(await page.locator('.categories .points').allTextContents()).toEqual([
        '27/30',
        '11/25',
        '20/20',
        '4/15',
        '6/10',
      ]);
    });

    it('shows what blocks and the first fix with its gain, without scrolling', async () => {
      const page = await open(sampleReview(), { viewport: { width: 1280, height: 800 } });
      const first = page.locator('.fix summary').first();
      const { y, height } = await first.boundingBox();
      expect(await page.locator('.triggered .title').allTextContents()).toEqual(['Tests verify nothing']);
      expect(await words(first)).toMatch(/^1 Make the test check something Critical .* \+4\.3 points$/);
      expect(y + height).toBeLessThan(800);
    });

    it('says what changed since the last comparable run, and leads to the new issues', async () => {
      const page = await open(sampleReview({ trend: TREND }));
      await page.getByRole('link', { name: '1 new issue' }).click();
      expect(await words(page.locator('#trend'))).toBe('▼ Down 3 points since abc1234: 1 new issue, 2 mended.');
      expect(await listed(page)).toEqual(['Zone edge untested']);
    });
  });

  describe('chart', () => {
    it('joins only comparable runs, in the score and in each category', async () => {
      const page = await open(sampleReview(), { history: HISTORY });
      expect(await page.locator('.plot [data-run]').count()).toBe(4);
      expect(await page.locator('.join').evaluateAll((lines) => lines.map((line) => line.dataset.runs))).toEqual(
        Array(6).fill('0-2'),
      );
    });

    it('gives a lone run as a table, with no chart', async () => {
      const page = await open(sampleReview(), { history: [runOn(1)] });
      expect(await page.locator('#history td').allTextContents()).toEqual([
        '✕ IMPROVE',
        '68',
        '27',
        '11',
        '20',
        '4',
        '6',
        '3',
      ]);
      expect(await page.locator('.chart').count()).toBe(0);
    });

    it('draws a higher score higher', async () => {
      const page = await open(sampleReview(), { history: HISTORY });
      const heights = await page
        .locator('.plot [data-run] path')
        .evaluateAll((points) => points.map((point) => point.getBoundingClientRect().y));
      expect([0, 1, 2, 3].sort((a, b) => heights[a] - heights[b]).map((index) => HISTORY[index].score)).toEqual([
        90, 64, 60, 50,
      ]);
    });

    it('reads out the run that the keys or the pointer choose', async () => {
      const page = await open(sampleReview(), { history: HISTORY });
      await page.locator('.plot').press('ArrowLeft');
      expect(await page.locator('.readout').innerText()).toMatch(/^Score 60, .*2026-03-03/);
      await page.locator('.plot [data-run="1"] path').hover();
      expect(await page.locator('.readout').innerText()).toMatch(/^Score 90, .*quick depth/);
    });
  });

  describe('appearance', () => {
    const packages = [
      {
        name: 'tram',
        dir: 'packages/tram',
        score: 68,
        decision: 'IMPROVE',
        categories: {},
        auto_fail: ['AF-002'],
        critical_issues: 1,
      },
    ];
    const crowded = sampleReview({
      trend: TREND,
      packages,
      alerts: ['The change adds a waiver.'],
      notices: ['Coverage is estimated.'],
    });
    const pageColour = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

    it.each(['light', 'dark'])(
      'has no serious accessibility violation in %s, with everything open',
      async (colorScheme) => {
        const page = await open(crowded, { history: HISTORY, colorScheme });
        await openEverything(page);
        expect(await seriousViolations(page)).toEqual([]);
      },
    );

    it.each(['light', 'dark'])(
      'has no serious accessibility violation in the %s source viewer',
      async (colorScheme) => {
        const mutations = Array.from({ length: 12 }, (_, index) => mutation(`m${index}`));
        const page = await open(sampleReview({ mutations }), { hash: '#mutant/fare.ts', colorScheme, viewport: PHONE });
        await page.locator('mte-file .mutant-dot').first().waitFor();
        expect(await seriousViolations(page)).toEqual([]);
      },
    );

    it('fits a phone with everything open', async () => {
      const page = await open(crowded, { history: HISTORY, viewport: PHONE });
      await openEverything(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    });

    it('shows the first fix on the first screen of a phone, and cuts off no column', async () => {
      const page = await open(sampleReview({ packages }), { viewport: PHONE });
      const { y, height } = await page.locator('.fix summary').first().boundingBox();
      expect(y + height).toBeLessThan(PHONE.height);
      const cut = await page
        .locator('.scrolls')
        .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length);
      expect(cut).toBe(0);
    });

    it('keeps the chosen theme over a reload', async () => {
      const page = await open(sampleReview(), { colorScheme: 'light' });
      await page.getByRole('button', { name: 'Dark' }).click();
      await page.reload();
      await soon(() => pageColour(page)).toBe('rgb(17, 19, 23)');
    });

    it('follows a dark system until the reader chooses light', async () => {
      const page = await open(sampleReview(), { colorScheme: 'dark' });
      expect(await pageColour(page)).toBe('rgb(17, 19, 23)');
      await page.getByRole('button', { name: 'Dark', pressed: true }).click();
      expect(await pageColour(page)).toBe('rgb(245, 246, 248)');
    });

    it('prints dark on white, without its controls', async () => {
      const page = await open(sampleReview(), { colorScheme: 'dark' });
      await page.emulateMedia({ media: 'print' });
      expect(await page.evaluate(() => getComputedStyle(document.body).color)).toBe('rgb(24, 28, 36)');
      expect(await page.locator('nav:visible, form:visible').count()).toBe(0);
    });
  });

  describe('text that looks like markup', () => {
    const MARKUP = `</script><!--<script><img src=x onerror="document.title='ran'">'" &amp; $& \u2028`;
    const file = `src/${MARKUP.replace('/', '')}.ts`;
    const texts = { [file]: `// ${MARKUP}\n\n  return age >= 65;\n` };

    function reviewOfMarkup() {
      const at = { file_path: file, line_number: 1 };
      const [fix] = sampleReview().fixes;
      const [risk] = sampleReview().files;
      const prose = { title: MARKUP, test: MARKUP, description: MARKUP, fix: MARKUP, command: MARKUP };
      return reviewWithIssues([issue(MARKUP, { ...at, ...prose, mutant: 'm' })], {
        mutations: [
          mutation('m', {
            file_path: file,
            detail: MARKUP,
            replacement: MARKUP,
            witness: { call: MARKUP, original: '1', mutated: '2' },
          }),
        ],
        fixes: [{ ...fix, ...at, title: MARKUP, fix: MARKUP, issues: [MARKUP] }],
        files: [{ ...risk, ...at, functions: [{ ...risk.functions[0], name: MARKUP }] }],
        result: { reasoning: MARKUP },
        alerts: [MARKUP],
        notices: [MARKUP],
      });
    }

    it('stays text in the summary, the lists and the excerpts', async () => {
      const page = await open(reviewOfMarkup(), { texts, history: [runOn(1, { commit: '"><img>' })] });
      await openEverything(page);
      await page.getByLabel('File', { exact: true }).selectOption(file);
      expect(await page.locator('.reasoning, #fixes .title, #issues .title, #files code').allTextContents()).toEqual(
        Array(5).fill(MARKUP),
      );
      expect(await page.locator('#fixes .here > :last-child').textContent()).toBe(`// ${MARKUP}`);
      expect(await page.locator('img').count()).toBe(0);
    });

    it.each([
      ['Call `fare(1)`, then `fare(2)`.', 'Call fare(1), then fare(2).', ['fare(1)', 'fare(2)']],
      ['Drop `` `${n} km` ``.', 'Drop `${n} km`.', ['`${n} km`']],
      ['Check `label(`${n} km`)` too.', 'Check `label(`${n} km`)` too.', []],
    ])('sets the code of "%s" apart only where the quotes are plain', async (reasoning, text, code) => {
      const page = await open(sampleReview({ result: { reasoning } }));
      expect(await page.locator('.reasoning').textContent()).toBe(text);
      expect(await page.locator('.reasoning code').allTextContents()).toEqual(code);
    });

    it('stays text in the source viewer', async () => {
      const page = await open(reviewOfMarkup(), { texts });
      await page.locator('.mutant summary').click();
      await page.getByRole('button', { name: 'Show in the source' }).click();
      expect(await page.locator('mte-file .diff-new').last().textContent()).toContain(MARKUP.trim());
      expect(await page.locator('img').count()).toBe(0);
    });
  });

  describe('other kinds of review', () => {
    const bare = { mutations: [], fixes: [], files: [], auto_fail: [] };
    const unscored = { score: null, decision: null };

    it.each([
      ['static', { result: unscored, scope: { mode: 'static' } }, 'Not scored No decision', 'Tests read, not run'],
      [
        'shard',
        { result: unscored, scope: { mode: 'shard', shard: { index: 2, total: 3 } } },
        'Not scored No decision',
        'Shard 2 of 3',
      ],
      ['change', { scope: { since: { ref: 'main', base: 'abc' } } }, '68/100 ✕ IMPROVE', 'Changes since main'],
    ])('heads a %s review with what it is', async (_, fields, headline, scope) => {
      const page = await open(sampleReview({ ...bare, ...fields }));
      expect(await words(page.locator('.headline'))).toBe(headline);
      expect(await words(page.locator('.heading'))).toContain(scope);
    });

    it('shows only the verdict when there is nothing to review', async () => {
      const page = await open(
        reviewWithIssues([], { ...bare, result: { score: null, decision: 'APPROVED' }, scope: { mode: 'nothing' } }),
      );
      expect(await words(page.locator('.headline'))).toBe('Nothing to review ✓ APPROVED');
      expect(await page.locator('section').count()).toBe(0);
    });

    it('marks an auto-fail that the baseline accepts', async () => {
      const page = await open(sampleReview({ auto_fail: [{ ...sampleReview().auto_fail[0], baselined: true }] }));
      expect(await page.locator('.triggered .tag').allTextContents()).toEqual(['Auto-fail, in the baseline']);
    });

    it('puts alerts above the verdict', async () => {
      const page = await open(sampleReview({ alerts: ['The change adds 2 waivers.'] }));
      expect(await words(page.locator('.alert:has(+ .verdict)'))).toBe('Alert: The change adds 2 waivers.');
    });

    it('tables the packages of a monorepo, failing ones first', async () => {
      const each = { categories: { test_design: 9 }, auto_fail: [], critical_issues: 0 };
      const packages = [
        { ...each, name: 'maps', dir: 'packages/maps', score: 75, decision: 'APPROVED' },
        {
          ...each,
          name: 'fares',
          dir: 'packages/fares',
          score: 88,
          decision: 'IMPROVE',
          auto_fail: ['AF-005'],
          critical_issues: 2,
        },
      ];
      const page = await open(sampleReview({ packages }));
      expect(await words(page.locator('#packages tbody tr').first())).toBe(
        'fares packages/fares ✕ IMPROVE AF-005 88 – 9 – – – 2',
      );
    });
  });
});
