import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

const CHROMIUM = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

const DESKTOP = { width: 1280, height: 900 };

/** What a page did that an offline page must not. `isOwn` says which addresses are the page itself. */
function watch(context, page, isOwn) {
  const problems = [];
  page.on('console', (message) => {
    if (message.type() === 'error') {
      problems.push(`console error: ${message.text()}`);
    }
  });
  page.on('pageerror', (error) => problems.push(`uncaught: ${error.message}`));
  page.on('dialog', (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  context.on('request', (request) => {
    if (!/^(blob|data):/.test(request.url()) && !isOwn(request.url())) {
      problems.push(`request: ${request.url()}`);
    }
  });
  return problems;
}

/**
 * A suite whose tests share one Chromium. `define` gets `open(path, options)`, which gives a Playwright page
 * of that file, offline. The test fails on any console error, uncaught error, dialog, or request for anything else.
 * Without Chromium the suite is skipped, unless CI=true.
 */
export function describeInBrowser(title, define) {
  describe(title, () => {
    if (CHROMIUM === undefined) {
      it.skipIf(process.env.CI !== 'true')('needs `chromium` on the PATH', () => expect(CHROMIUM).toBeDefined());
      return;
    }
    let browser = null;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu'] });
    });
    afterAll(() => browser?.close());
    define(async (path, { viewport = DESKTOP, hash = '', reducedMotion = 'no-preference' } = {}) => {
      const address = pathToFileURL(path).href;
      const context = await browser.newContext({ viewport, reducedMotion, offline: true });
      const page = await context.newPage();
      const problems = watch(context, page, (url) => url.split('#')[0] === address);
      onTestFinished(async () => {
        await context.close();
        expect(problems).toEqual([]);
      });
      await page.goto(address + hash);
      return page;
    });
  });
}

/** How many pixels the page is wider than its window. */
export function sidewaysOverflow(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
}
