import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { renderHtml } from '../../src/report/html/index.js';
import { scratchFolder } from '../support/project.js';
import { TEXTS } from './sample.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const PATIENCE_MS = 60_000;

const onPath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .flatMap((dir) => NAMES.map((name) => path.join(dir, name)));
export const CHROMIUM = process.env.CHROMIUM_PATH || onPath.find((file) => fs.existsSync(file));

if (!CHROMIUM)
  process.stderr.write('Skipped the browser tests of the scorecard: install chromium, or set CHROMIUM_PATH.\n');

/** Starts a browser for the suite. Each page it opens fails its test on a console error or a request for anything but itself. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  });
  afterAll(() => browser?.close());

  return async function open(review, { texts = TEXTS, history = [], hash = '', ...settings } = {}) {
    const file = path.join(scratchFolder(), 'index.html');
    fs.writeFileSync(file, renderHtml({ review, texts }, history));
    const address = pathToFileURL(file).href;
    const page = await browser.newPage({ offline: true, ...settings });
    page.setDefaultTimeout(PATIENCE_MS);
    const trouble = [];
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on(
      'request',
      (request) => request.url().split('#')[0] !== address && trouble.push(`Requested ${request.url()}`),
    );
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    await page.goto(address + hash);
    return page;
  };
}

/** Polls until the page has drawn, with room for a busy machine. */
export function soon(read) {
  return expect.poll(read, { timeout: PATIENCE_MS });
}

/** Opens every disclosure, and those that they draw in turn. */
export async function openEverything(page) {
  await page.evaluate(async () => {
    for (let closed; (closed = document.querySelectorAll('details:not([open])')).length > 0;) {
      await Promise.all(
        [...closed].map(
          (details) =>
            new Promise((toggled) => {
              details.addEventListener('toggle', toggled);
              details.open = true;
            }),
        ),
      );
      await new Promise(requestAnimationFrame);
    }
  });
}

export async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
}

export const PHONE = { width: 360, height: 740 };
export const listed = (page) => page.locator('#issues .issue .title').allTextContents();
export const rowNames = (page) => page.locator('#files tbody th').allTextContents();
export const words = async (locator) => (await locator.innerText()).replace(/\s+/g, ' ').trim();
