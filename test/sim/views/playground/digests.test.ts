import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { readCatalog } from '../../../../sim/views/playground/node/read-catalog.js';
import { ScenarioText } from '../../../../sim/views/playground/scenario-text.js';
import { describeInBrowser } from '../../../support/browser.js';
import { folderWith, ROOT, scratchFolder } from '../../../support/cli.js';
import { digestInNode, writtenPage } from './page.js';

const FIREFOX = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'firefox-esr'))
  .find(existsSync);

/** Beyond Puppeteer's own, which turn off updates, telemetry and safe browsing. No name is resolved at all. */
const NO_NETWORK = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'browser.region.network.url': '',
  'dom.push.connection.enabled': false,
  'media.gmp-manager.updateEnabled': false,
};

const { entries, profiles } = readCatalog();
const site = writtenPage();

/** Durations so long that the last bits of a logarithm or a cosine reach whole microseconds. */
const DRAWS = {
  version: 1,
  cluster: { workers: [{ cores: 4000 }] },
  workload: [{ exponential: '100d' }, { lognormal: { median: '100d', sigma: 0.5 } }].map((duration) => ({
    bag: { count: 2000, duration },
  })),
};

/** The large workloads do the same over and over, and a few hundred tasks of each show it all. */
function shrunk(text) {
  const { workload } = parse(text);
  return workload.flatMap((source, position) =>
    Object.entries(source).flatMap(([kind, { count, size }]) => [
      ...(count > 100 ? [`workload.${position}.${kind}.count=100`] : []),
      ...(size > 100 ? [`workload.${position}.${kind}.size=${Math.ceil(500 / count)}`] : []),
    ]),
  );
}

const RUNS = [
  ...entries.flatMap(({ name, kind, text }) => {
    const variants = [...(text.includes('defaultVariant') ? [] : [undefined]), ...new ScenarioText(text).variants];
    const target = kind === 'lesson' ? join(ROOT, `scenarios/lessons/${name}.yaml`) : name;
    return variants.map((variant) => ({ name, text, variant, target, set: shrunk(text) }));
  }),
  { name: 'draws', text: JSON.stringify(DRAWS) },
];

let expected = null;
function digestsInNode() {
  expected ??= RUNS.map(({ target = join(folderWith(DRAWS), 's.json'), variant, set }) =>
    digestInNode(target, { variant, set }),
  );
  return expected;
}

/** Runs in the page. It asks the page's own worker directly, which saves filming fifty runs. */
function digestsInWorker({ runs, profiles }) {
  const source = JSON.parse(document.getElementById('worker-source').textContent);
  const worker = new Worker(URL.createObjectURL(new Blob([source])));
  worker.postMessage({ kind: 'run', runs, profiles });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) =>
      data.progress ?? resolve(data.answer?.map(({ result }) => result.digest) ?? data.refusal);
  });
}

describeInBrowser('Chromium', (open) => {
  it('gives the digests that Node gives, for every variant of everything and for random draws', async () => {
    const page = await open(site.file, { hash: '#case=none' });
    const inBrowser = page.evaluate(digestsInWorker, { runs: RUNS, profiles });
    const inNode = digestsInNode();
    expect(await inBrowser).toEqual(inNode);
  });
});

describe.skipIf(FIREFOX === undefined && process.env.CI !== 'true')('Firefox, if `firefox-esr` is on the PATH', () => {
  it('shows a case, gives the same digests, and takes typing after Tab', async () => {
    expect(FIREFOX).toBeDefined();
    const browser = await launch({
      browser: 'firefox',
      executablePath: FIREFOX,
      extraPrefsFirefox: NO_NETWORK,
      defaultViewport: { width: 1280, height: 900 },
      env: { ...process.env, HOME: scratchFolder() },
      timeout: 120_000,
    });
    onTestFinished(() => browser.close());
    // In the first tab, the focus is on the address bar.
    const page = await browser.newPage();
    await page.bringToFront();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(`${pathToFileURL(site.file)}#case=repeated-release`);
    await page.waitForSelector('[data-state=done] .worker', { timeout: 120_000 });
    expect(await page.$$eval('.digest', (all) => all.map(({ textContent }) => textContent))).toEqual(
      ['faulty', 'fixed'].map((variant) => digestInNode('repeated-release', { variant })),
    );
    expect(await page.evaluate(digestsInWorker, { runs: RUNS, profiles })).toEqual(digestsInNode());
    await page.focus('#scenario summary');
    await page.keyboard.press('Tab');
    await page.keyboard.type('#');
    await page.waitForSelector('#edited:not([hidden])');
    expect(errors).toEqual([]);
  });
});
