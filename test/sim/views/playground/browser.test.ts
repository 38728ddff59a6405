import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { writeLink } from '../../../../sim/views/playground/link.js';
import { readCatalog } from '../../../../sim/views/playground/node/read-catalog.js';
import { ScenarioText } from '../../../../sim/views/playground/scenario-text.js';
import { describeInBrowser, PHONE, sidewaysOverflow } from '../../../support/browser.js';
import { clustersim, folderWith } from '../../../support/cli.js';

const { entries, profiles } = readCatalog();
const digestInNode = (target, overrides) => new Simulation(loadScenario(target, overrides).scenario).result().digest;
const linkTo = async (data) =>
  `#${await writeLink({ name: 'bag', text: JSON.stringify({ version: 1, ...data }) }, {})}`;

/** Waits until the verdict, the charts and the story are those of the present setup. */
async function settled(page) {
  await page.waitForSelector('[data-state=done] #story[aria-busy=false]', { timeout: 120_000 });
  return { verdict: await page.textContent('#verdict'), digest: await page.textContent('[data-of=Digest]') };
}

async function refusal(page, selector) {
  await page.waitForSelector('[data-state=refused]');
  return page.textContent(selector);
}

describeInBrowser('the playground', (open) => {
  let folder = '';
  let file = '';
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'clustersim-test-'));
    file = JSON.parse(clustersim(['playground', '--out', folder, '--json']).stdout).file;
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it('lets a class choose, switch, slide, edit, rerun and share', async () => {
    const page = await open(file);
    expect((await settled(page)).verdict).toBe('livelock');
    expect(await page.textContent('#findings')).toMatch(/circle READY/);
    await page.click('.tasks button >> nth=1');
    await settled(page);
    expect(await page.textContent('#story h3')).toContain(await page.textContent('.tasks button >> nth=1'));
    const widths = await page.$$eval('#figures img', (images) => images.map((image) => image.naturalWidth));
    expect(widths.filter((width) => width > 0).length).toBeGreaterThanOrEqual(2);

    await page.selectOption('#case', 'excluded-everywhere');
    expect((await settled(page)).verdict).toBe('stall');
    await page.getByLabel('Apply the fix').check();
    expect((await settled(page)).verdict).toBe('ok');
    await page.getByLabel('Apply the fix').uncheck();
    await page.getByLabel('Workers').fill('3');
    await page.click('#next-seed');
    const digest = digestInNode('excluded-everywhere', { seed: 2, set: ['cluster.workers.0.count=3'] });
    expect(await settled(page)).toEqual({ verdict: 'ok', digest });

    const text = await page.inputValue('#text');
    await page.fill('#text', text.replace('cores', 'coers'));
    expect(await refusal(page, '#text-error')).toMatch(/^Line 8, column 35: .*Did you mean "cores"\?/);
    await page.click('text=Go there');
    expect(await page.$eval('#text', (area) => area.value.slice(area.selectionStart))).toMatch(/^coers/);
    await page.fill('#text', text);
    await page.click('#run');
    expect((await settled(page)).digest).toBe(digest);
    expect(await page.textContent('#text-error')).toBe('');
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    expect(readFileSync(await download.path(), 'utf8')).toBe(text);

    const shared = await open(file, { hash: new URL(page.url()).hash });
    expect((await settled(shared)).digest).toBe(digest);
    expect([await shared.inputValue('#text'), await shared.inputValue('#seed')]).toEqual([text, '2']);
  });

  it("works by keyboard at a phone's width, and shows markup as text", async () => {
    const page = await open(file, { viewport: PHONE, hash: '#case=repeated-release' });
    expect((await settled(page)).verdict).toBe('violation');
    for (const key of ['Tab', 'Tab', 'Space']) {
      await page.keyboard.press(key);
    }
    expect((await settled(page)).verdict).toBe('ok');
    for (const key of ['Tab', 'Tab', 'Tab', 'ArrowRight']) {
      await page.keyboard.press(key);
    }
    expect(await page.inputValue('#text')).toContain('by: 1.5s }');

    const name = '</script><img src=x onerror=alert(1)>';
    const hash = await linkTo({
      name,
      description: name,
      cluster: { workers: [{ name }] },
      workload: [{ tasks: [{ id: name, duration: 5 }] }],
      faults: [{ kind: 'crash', worker: 'all', at: 1 }],
      defaultVariant: name,
      variants: { [name]: {} },
    });
    await page.evaluate((fragment) => location.assign(fragment), hash);
    await page.waitForSelector('#verdict:text("blocked")');
    await settled(page);
    for (const selector of ['#description', '#variant', '#run-title', '#findings', '#story h3']) {
      expect(await page.textContent(selector)).toContain(name);
    }
    expect(await page.locator('img:not([src^="blob:"])').count()).toBe(0);
    expect(await sidewaysOverflow(page)).toBe(0);
  });

  it('refuses what it cannot run, and shows and stops a long run', async () => {
    const page = await open(file, { hash: '#v=1&seed=1&scenario=eJxL' });
    expect(await refusal(page, '#refusal')).toMatch(/The link is damaged/);
    const edit = async (count) => {
      await page.fill(
        '#text',
        `version: 1\ncluster: { workers: [{}] }\nworkload: [{ bag: { count: ${count}, duration: 1 } }]`,
      );
      await page.keyboard.press('Control+Enter');
    };
    await edit(40_000_000);
    expect(await refusal(page, '#text-error')).toMatch(/^Line 3.*200,000/);

    await page.fill('#text', JSON.stringify(LONG_RUN));
    await page.waitForSelector('#progress-text:text("of 200,000 tasks have ended")');
    await page.click('#stop');
    expect(await page.textContent('#status')).toBe('Stopped.');
    await edit(3);
    expect((await settled(page)).verdict).toBe('ok');
  });

  it('gives the digests that Node gives, for every variant of everything and for random draws', async () => {
    const setups = entries.flatMap(({ name, text }) => {
      const { variants } = new ScenarioText(text);
      const hasDefault = text.includes('defaultVariant');
      return [...(hasDefault ? [] : [undefined]), ...variants].map((variant) => ({ name, text, variant }));
    });
    // Durations so long that the last bits of a logarithm or a cosine reach whole microseconds.
    const durations = [{ exponential: '100d' }, { lognormal: { median: '100d', sigma: 0.5 } }];
    const draws = {
      cluster: { workers: [{ cores: 4000 }] },
      workload: durations.map((duration) => ({ bag: { count: 2000, duration } })),
    };
    setups.push({ name: join(folderWith(draws), 's.json'), text: JSON.stringify({ version: 1, ...draws }) });

    const page = await open(file, { hash: '#case=none' });
    const inBrowser = page.evaluate(digestsInWorker, { setups, profiles });
    const inNode = setups.map(({ name, variant }) => digestInNode(name, { variant }));
    expect(await inBrowser).toEqual(inNode);
  });
});

const LONG_RUN = {
  version: 1,
  cluster: { workers: [{ count: 100 }] },
  scheduler: { retry: { maxFailures: 100 } },
  workload: [{ bag: { count: 200_000, duration: 1, fails: 50 } }],
};

/** Runs in the page. It asks the page's own worker directly, which saves drawing forty runs. */
async function digestsInWorker({ setups, profiles }) {
  const source = JSON.parse(document.getElementById('worker-source').textContent);
  const worker = new Worker(URL.createObjectURL(new Blob([source])));
  const digests = [];
  for (const setup of setups) {
    const reply = await new Promise((resolve) => {
      worker.onmessage = ({ data }) => data.progress ?? resolve(data);
      worker.postMessage({ kind: 'run', setup, profiles });
    });
    digests.push(reply.answer?.result.digest ?? reply.refusal.problem);
  }
  return digests;
}
