import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeReport } from '../../../../sim/views/report/node/write-report.js';
import { describeInBrowser, PHONE, sidewaysOverflow } from '../../../support/browser.js';
import { clustersim, scratchFolder } from '../../../support/cli.js';
import { HOSTILE, HOSTILE_RUN, saveRun } from './support.js';

const drawn = (page) => page.waitForSelector('[data-state=ready]');
const bars = (page) => page.locator('#timeline .mark-rect path[stroke=white]');

describeInBrowser('a report', (open) => {
  it('shows a hostile name as text, tells stories, and zooms by mouse and by keyboard', async () => {
    const folder = scratchFolder();
    await saveRun(folder, HOSTILE_RUN);
    const page = await open((await writeReport([folder], () => {})).file);
    await drawn(page);
    expect(await page.title()).toContain(HOSTILE);
    expect(await page.textContent('#timeline svg')).toContain('w\'"<b>0');

    await bars(page).first().hover();
    expect(await page.getAttribute('#timeline .plot > div', 'title')).toBe(`${HOSTILE}: ran and succeeded, 10 s`);
    await bars(page).first().click();
    expect(await page.textContent('#story h2')).toBe(`Task ${HOSTILE}: DONE after 1 attempt`);
    expect(await page.locator('#story .belief').allTextContents()).toContain('INITIAL → READY');
    expect(await page.locator('#story .truth').allTextContents()).toContain('attempt 1 starts on w\'"<b>0');
    expect(await page.locator('img, b').count()).toBe(0);
    await page.keyboard.press('Escape');

    // The first bar spans 0 to 10 s.
    const { x, y, width, height } = await bars(page).first().boundingBox();
    await page.mouse.move(x + 0.2 * width, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 0.6 * width, y + height / 2);
    await page.mouse.up();
    await drawn(page);
    const [from, to] = (await page.textContent('#window')).match(/[\d.]+/g).map(Number);
    expect([from, to]).toEqual([expect.closeTo(2, 1), expect.closeTo(6, 1)]);
    expect([await bars(page).count(), await page.isVisible('#story')]).toEqual([1, false]);

    await page.focus('#task');
    await page.keyboard.type('=1+1\n');
    expect(await page.textContent('#story h2')).toContain('Task =1+1: DONE');
    for (const key of ['Escape', 'Tab', 'Tab', '0', '+', 'ArrowLeft']) {
      await page.keyboard.press(key);
    }
    expect(await page.textContent('#window')).toBe('0 to 9.5 s');
  });

  it('sets a loop beside its fix at the width of a phone', async () => {
    const cwd = scratchFolder();
    for (const variant of ['faulty', 'fixed']) {
      clustersim(['run', 'stuck-task-loop', '--variant', variant, '--out', variant], { cwd });
    }
    const { file } = JSON.parse(clustersim(['report', 'faulty', 'fixed', '--json'], { cwd }).stdout);
    const page = await open(join(cwd, file), { viewport: PHONE });
    await drawn(page);
    expect(await page.locator('.verdict h2').allTextContents()).toEqual(['Verdict: livelock', 'Verdict: ok']);
    expect(await page.textContent('#lap svg')).toContain('an input was missing');
    expect(await page.locator('figure svg').count()).toBe(await page.locator('figure').count());
    expect(await sidewaysOverflow(page)).toBe(0);
    await page.locator('[data-task]').first().press('Enter');
    expect(await page.textContent('#stories')).toMatch(/more cycles like.*at the end.*: DONE after/s);
    expect(await page.$eval('#story', (story) => story.scrollWidth - story.clientWidth)).toBe(0);
  });

  it('shows a plan with no script, until its folder gets a newer one', async () => {
    const cwd = scratchFolder();
    const plan = (goal) =>
      clustersim(
        [
          'plan',
          'bag',
          '--set',
          'workload.0.bag.count=16',
          '--vary',
          'cluster.workers.0.count=1,4',
          '--goal',
          goal,
          '--jobs',
          '1',
          '--out',
          '.',
        ],
        { cwd },
      );
    plan('makespanSeconds<=1h');
    const { file } = await writeReport([cwd], () => {});
    const page = await open(file, { viewport: PHONE });
    expect(await page.textContent('.verdict')).toContain('count = 1 is the smallest that meets makespanSeconds<=1h');
    expect(await page.locator('#plan svg:visible').count()).toBe(1);
    expect(await sidewaysOverflow(page)).toBe(0);
    plan('makespanSeconds<=2h');
    expect(existsSync(file)).toBe(false);
  });
});
