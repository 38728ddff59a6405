import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { exportFigures } from '../../../../sim/views/charts/node/export-figures.js';
import { writeReport } from '../../../../sim/views/report/node/write-report.js';
import { describeInBrowser, sidewaysOverflow } from '../../../support/browser.js';
import { clustersim, readCsv, scratchFolder } from '../../../support/cli.js';
import { collidingLabels, faintTexts, smallTargets } from './page-checks.js';
import { HOSTILE, HOSTILE_RUN, saveCase, saveRun, smallLogIn } from './support.js';

const NARROWEST = { width: 320, height: 640 };

const drawn = (page) => page.waitForSelector('[data-state=ready]');
const bars = (page) => page.locator('#timeline .mark-rect path[stroke=white]');
const texts = (page, selector) => page.locator(selector).allTextContents();
const windowOf = async (page) => (await page.textContent('#window')).match(/[\d.]+/g).map(Number);
const cellsOf = (page, selector) =>
  page.$$eval(`${selector} tbody tr`, (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const reportOf = async (...folders) => (await writeReport(folders, () => {})).file;

async function tipOver(page, locator, position = undefined) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  // A scroll hides the tooltip, and is told of only with the next frame.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.mouse.move(x + (position ?? 0.5) * width, y + height / 2);
  return texts(page, '#tooltip:visible > div');
}

async function expectFitForAll(page) {
  expect([await sidewaysOverflow(page), await smallTargets(page), await collidingLabels(page)]).toEqual([0, [], []]);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const red = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
    expect([red < 128, await faintTexts(page)]).toEqual([colorScheme === 'dark', []]);
  }
}

const shared = mkdtempSync(join(tmpdir(), 'clustersim-test-'));
afterAll(() => rmSync(shared, { recursive: true }));
let loopReport = null;

async function loopBesideItsFix() {
  const save = (variant) => saveCase(join(shared, variant), 'stuck-task-loop', variant);
  loopReport ??= await reportOf(await save('faulty'), await save('fixed'));
  return loopReport;
}

describeInBrowser('a report', (open) => {
  async function opened(file, options = {}) {
    const page = await open(file, options);
    await drawn(page);
    return page;
  }

  it('shows a hostile name as text, tells stories, and zooms by mouse and by keyboard', async () => {
    const folder = scratchFolder();
    await saveRun(folder, { ...HOSTILE_RUN, description: HOSTILE });
    const page = await opened(await reportOf(folder));
    expect([await page.title(), await page.textContent('.description')]).toEqual([
      expect.stringContaining(HOSTILE),
      HOSTILE,
    ]);
    expect(await texts(page, '#timeline text')).toEqual(expect.arrayContaining(['w\'"<b>0', HOSTILE, '=1+1']));

    expect((await tipOver(page, bars(page).first(), 0.9))[0]).toBe(`${HOSTILE}: ran and succeeded, 10 s`);
    await page.mouse.down();
    await page.mouse.up();
    expect(await page.textContent('#story h2')).toBe(`Task ${HOSTILE}: DONE after 1 attempt`);
    expect(await texts(page, '#story .belief')).toContain('INITIAL → READY');
    expect(await texts(page, '#story .truth')).toContain('attempt 1 starts on w\'"<b>0');
    await page.keyboard.press('Escape');
    const transfer = page.locator('#timeline .role-mark path[fill="#8fe070"]');
    expect(await tipOver(page, transfer)).toEqual(['1 transfer', '10 to 11 s', `${HOSTILE} from w'"<b>0: success`]);
    expect((await tipOver(page, page.locator('#utilization svg'), 0.3)).slice(1)).toEqual([
      'computing: 1',
      'on live workers: 2',
    ]);

    // The first bar spans 0 to 10 s.
    await bars(page).first().scrollIntoViewIfNeeded();
    const { x, y, width, height } = await bars(page).first().boundingBox();
    await page.mouse.move(x + 0.2 * width, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 0.6 * width, y + height / 2);
    await page.mouse.up();
    await drawn(page);
    expect(await windowOf(page)).toEqual([expect.closeTo(2, 1), expect.closeTo(6, 1)]);
    expect([await bars(page).count(), await page.isVisible('#story')]).toEqual([1, false]);

    await page.focus('#task');
    await page.keyboard.type('<img\n');
    expect([await page.textContent('#story h2'), await texts(page, '#found button')]).toEqual([
      expect.stringContaining(HOSTILE),
      [HOSTILE],
    ]);
    expect(await page.locator('img, b').count()).toBe(0);
    for (const key of ['Escape', 'Tab', 'Tab', 'Tab', '0', '+', 'ArrowLeft']) {
      await page.keyboard.press(key);
    }
    expect(await page.textContent('#window')).toBe('0 to 9.5 s');
  });

  it('leads with the cause of a loop, and opens beside its fix on the stretch that matters', async () => {
    const page = await opened(await loopBesideItsFix());
    expect(await texts(page, '.verdict h2')).toEqual(['Verdict: livelock', 'Verdict: ok']);
    expect(await page.textContent('.description')).toContain('leaks a descriptor');
    expect(await page.textContent('.cause')).toMatch(/^node1 .* 64 open descriptors .* (\d+) of \1 failed fetches/);
    expect((await cellsOf(page, '.fetches'))[0][0]).toBe('node1');
    expect(
      (await cellsOf(page, '.comparison'))
        .map(([key]) => key)
        .slice(0, 3)
        .sort(),
    ).toEqual(['parts.cache', 'parts.recovery', 'parts.transferServer']);
    expect(await page.textContent('.comparison')).toMatch(/Next in faulty\s*node1 sends "refused"/);
    expect(await page.textContent('.comparison [data-time]')).toBe(await page.textContent('.moments [data-time]'));
    expect(await texts(page, '#timeline text')).toContain('64 of 64 open descriptors');
    expect(await tipOver(page, page.locator('#gauge svg'), 0.9)).toContain('node1: 64 of 64');
    expect(await page.textContent('#lap svg')).toContain('an input was missing');

    const [, opensTo] = await windowOf(page);
    const fixedSeconds = Number((await texts(page, '#overview span'))[1].match(/[\d.]+/g)[1]);
    expect(opensTo / fixedSeconds).toBeCloseTo(1.25, 1);
    await page.locator('#overview').click();
    const [from, to] = await windowOf(page);
    expect([from > 20 * fixedSeconds, to - from]).toEqual([true, expect.closeTo(opensTo, 0)]);
  });

  it('colours, searches and zooms by wheel, and keeps all that in its address', async () => {
    const page = await opened(await loopBesideItsFix());
    await page.selectOption('#colour', 'kind');
    await page.fill('#task', 'smu-4-3');
    expect((await texts(page, '#found button'))[0]).toBe('sum-4-3');
    await page.fill('#task', 'SUM-3');
    await drawn(page);
    expect(await texts(page, '#timeline .role-legend-label')).toEqual(expect.arrayContaining(['sum-0', 'sum-3']));
    const bright = await page.$$eval('#timeline .role-mark path[stroke][opacity="1"]', (marks) =>
      marks.map((mark) => mark.__data__.datum.task),
    );
    expect(new Set(bright.map((task) => task.slice(0, 5)))).toEqual(new Set(['sum-3']));

    const [, before] = await windowOf(page);
    await tipOver(page, bars(page).first());
    await page.mouse.wheel(0, -200);
    await page.waitForURL(/from=/);
    const zoomed = await windowOf(page);
    expect([zoomed[0] < 1, zoomed[1] - zoomed[0]]).toEqual([true, expect.closeTo(before * Math.exp(-0.6), 0)]);
    await page.reload();
    await drawn(page);
    expect([await windowOf(page), await page.inputValue('#colour'), await page.inputValue('#task')]).toEqual([
      zoomed,
      'kind',
      'SUM-3',
    ]);
  });

  it('works by keyboard at 320 px, with large targets, in light and dark', async () => {
    const page = await opened(await loopBesideItsFix(), { viewport: NARROWEST, hash: '#from=x&to=1e999&colour=none' });
    expect(await page.locator('figure svg').count()).toBe(await page.locator('figure').count());
    await expectFitForAll(page);
    await page.focus('[data-list=retried] .table');
    for (const key of ['Tab', 'Enter']) {
      await page.keyboard.press(key);
    }
    expect(await page.textContent('#stories')).toMatch(/more cycles like.*at the end.*: DONE after/s);
    expect([
      await page.$eval('#story', (story) => story.scrollWidth - story.clientWidth),
      await smallTargets(page),
    ]).toEqual([0, []]);
    for (const key of ['Shift+Tab', 'Enter']) {
      await page.keyboard.press(key);
    }
    expect(await page.evaluate(() => document.activeElement.closest('figure').id)).toBe('timeline');
    expect(await page.inputValue('#task')).toBe('sum-5-1');
  });

  it("gives a batch log its dates, its waits beside the record, and each job's wait", async () => {
    const folder = scratchFolder();
    await saveRun(join(folder, 'run'), smallLogIn(folder, { load: 1 }));
    const page = await opened(await reportOf(join(folder, 'run')), { viewport: NARROWEST });
    expect(await page.$$eval('figure', (figures) => figures.map(({ id }) => id))).toEqual([
      'demand',
      'timeline',
      'waits-by-user',
      'waits-by-size',
      'waits-by-partition',
    ]);
    expect(await page.textContent('#window')).toBe('30 Mar 1997 01:00 to 2 Apr 1997 03:00');
    expect(await texts(page, '#demand text')).toEqual(expect.arrayContaining(['31 Mar', 'the whole machine']));
    expect(await texts(page, '#timeline .role-legend-label')).toEqual(['user ann', 'user <b>bo']);
    expect(await texts(page, '#waits-by-user text')).toEqual(
      expect.arrayContaining(['<b>bo', '72', '96', 'Mean wait (h)']),
    );
    expect((await cellsOf(page, '#statistics')).slice(0, 2)).toEqual([
      ['Wait (h)', '24', '0', '72', '72', '72'],
      ['Wait, recorded (h)', '32.2', '0.5', '96', '96', '96'],
    ]);
    expect(await cellsOf(page, '.import')).toEqual([['Dropped', '1', 'no run time']]);
    expect(await cellsOf(page, '[data-list=waited]')).toEqual([
      ['2', '72', '96', '4', '<b>bo', 'wide', '30 Mar 1997 01:00'],
    ]);
    await expectFitForAll(page);
    await page.locator('[data-list=waited] button').press('Enter');
    expect(await page.textContent('#story .facts')).toMatch(/30 Mar 1997 01:00 .*<b>bo.* 4 cores.* 72 h .* 96 h.* 1 h/);
    expect(await page.locator('b').count()).toBe(0);
  });

  it('draws no empty chart of a run in which nothing starts', async () => {
    const page = await opened(await reportOf(await saveCase(scratchFolder(), 'queue-rotation', 'faulty')));
    expect(await page.$$eval('figure', (figures) => figures.map(({ id }) => id))).toEqual(['states']);
    await page.fill('#task', 'small-7');
    await page.keyboard.press('Enter');
    expect(await page.textContent('#story h2')).toBe('Task small-7: READY after 0 attempts');
  });

  it("keeps a sweep's labels apart, and gives each of its series a shape and named columns", async () => {
    const cwd = scratchFolder();
    const axes = ['scheduler.queue=fifo,conservative,greedy,easy,fair', 'scheduler.placement=first-fit,random'];
    const words = ['--set', 'workload.0.bag.count=4', ...axes.flatMap((axis) => ['--vary', axis])];
    expect(clustersim(['sweep', 'bag', ...words, '--jobs', '1', '--out', '.'], { cwd })).toMatchObject({
      status: 0,
      stderr: expect.not.stringContaining('WARN'),
    });
    const page = await open(await reportOf(cwd), { viewport: NARROWEST });
    await expectFitForAll(page);
    const shapes = await page.$$eval('#makespanSeconds .narrow .role-legend-symbol path', (marks) =>
      marks.map((mark) => mark.getAttribute('d')),
    );
    expect(new Set(shapes).size).toBe(2);
    await exportFigures(
      { folders: [cwd], out: join(cwd, 'paper'), format: 'vega-lite', charts: ['makespanSeconds'], isTitled: true },
      () => {},
    );
    const columns = Object.keys(readCsv(cwd, 'paper/makespanSeconds.one-column.csv')[0]);
    expect(columns.slice(0, 5)).toEqual([
      'placement_policy',
      'queue_policy',
      'makespan_s',
      'makespan_s_low95',
      'makespan_s_high95',
    ]);
  });

  it("marks a plan's answer with no script, until its folder gets a newer one", async () => {
    const cwd = scratchFolder();
    const words = ['plan', 'bag', '--set', 'workload.0.bag.count=16', '--vary', 'cluster.workers.0.count=1,4'];
    const plan = (goal) => clustersim([...words, '--goal', goal, '--jobs', '1', '--out', '.'], { cwd });
    const { stdout } = plan('makespanSeconds<=1h');
    const file = await reportOf(cwd);
    const page = await open(file, { viewport: NARROWEST });
    expect(await page.textContent('.verdict')).toContain('count = 1 is the smallest that meets makespanSeconds<=1h');
    const inTerminal = stdout
      .split('\n')
      .filter((line) => /^ {2}\d/.test(line))
      .map((line) => line.trim().split(/ {2,}/));
    expect([await cellsOf(page, '.plan'), await texts(page, '.answer th')]).toEqual([inTerminal, ['1']]);
    expect(await page.locator('#plan svg:visible').count()).toBe(1);
    await expectFitForAll(page);
    plan('makespanSeconds<=2h');
    expect(existsSync(file)).toBe(false);
  });
});
