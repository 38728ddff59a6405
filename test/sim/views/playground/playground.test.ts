import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BUNDLED_PARTS } from '../../../../scenarios/parts.js';
import { InputError } from '../../../../sim/input/input-error.js';
import { bundledFiles } from '../../../../sim/scenario/node/bundled.js';
import { readLessonLink, readLink, writeLink } from '../../../../sim/views/playground/link.js';
import { readCatalog } from '../../../../sim/views/playground/node/read-catalog.js';
import { writePage } from '../../../../sim/views/playground/node/write-page.js';
import { playToEnd } from '../../../../sim/views/playground/play.js';
import { pageEnvironment, resolveSetup } from '../../../../sim/views/playground/resolve-setup.js';
import { ScenarioText } from '../../../../sim/views/playground/scenario-text.js';
import { readPresentation } from '../../../../sim/views/playground/sliders.js';
import { scratchFolder } from '../../../support/cli.js';

const catalog = readCatalog();
const { entries } = catalog;
const bag = entries.find(({ name }) => name === 'bag');
const resolve = (text) => resolveSetup({ name: 'x', text }, pageEnvironment(BUNDLED_PARTS, catalog.profiles));
const packed = (bytes) => deflateSync(bytes).toString('base64url');

describe('the catalog', () => {
  it('has every case, and no example that reads a file', () => {
    const cases = bundledFiles().filter(({ kind }) => kind === 'case');
    const names = entries.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining([...cases.map(({ name }) => name), 'bag', 'crash']));
    expect(names).not.toContain('workflow');
  });

  it.each(entries)('gives $name sliders whose ends are valid scenarios', ({ text, sliders }) => {
    expect(sliders.length).toBeGreaterThanOrEqual(2);
    for (const { path, min, max, unit } of sliders) {
      for (const value of [`${min}${unit}`, `${max}${unit}`]) {
        const moved = new ScenarioText(text).withValue(path, value);
        expect(new ScenarioText(moved).valueAt(path)).toBe(value);
        expect(() => resolve(moved), `${path}=${value}`).not.toThrow();
      }
    }
  });

  it('says of every case what its fix changes', () => {
    expect(entries.filter(({ kind, fix }) => kind === 'case' && fix === undefined)).toEqual([]);
  });

  it('refuses a slider for a value that the scenario lacks', () => {
    const data = { version: 1, sliders: [{ label: 'Copies', path: 'scheduler.replicas', min: 1, max: 3 }] };
    const document = { data, locate: () => ({ file: 'playground.yaml' }) };
    expect(() => readPresentation(document, new ScenarioText(bag.text))).toThrow(/no number from 1 to 3/);
  });
});

describe('a link', () => {
  it('gives back any setup', async () => {
    const text = fc.string({ unit: 'binary' });
    const setups = fc.record({ name: fc.constant('bag'), text, variant: text, seed: fc.maxSafeNat() });
    const property = fc.asyncProperty(setups, async (setup) => {
      const address = new URL(`file:///index.html#${await writeLink(setup, bag)}`);
      expect(await readLink(address.hash.slice(1), entries)).toEqual(setup);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('is refused wherever it is cut', async () => {
    const link = await writeLink({ name: 'bag', text: `${bag.text}# mine`, variant: 'arrivals', seed: 123 }, bag);
    for (let length = 1; length < link.length; length++) {
      await expect(readLink(link.slice(0, length), entries)).rejects.toThrow(InputError);
    }
  });

  it.each([
    ['a changed character', `scenario=${packed(bag.text).replace(/(?<=^.{60})./, 'A')}&case=bag`, /damaged/],
    ['no base64', 'scenario=%%%&case=bag', /damaged/],
    ['no text', `scenario=${packed(Buffer.from([255, 254]))}&case=bag`, /damaged/],
    ['40 MB in 52 kB', `scenario=${packed(Buffer.alloc(4e7, 32))}&case=bag`, /limit of 50,000 bytes/],
    ['too many characters', `scenario=${'A'.repeat(70_000)}&case=bag`, /limit of 70,000 characters/],
    ['a newer version', 'v=2&case=bag', /newer playground/],
    ['a bad seed', 'seed=1e3&case=bag', /not a whole number/],
    ['a repeated key', 'seed=1&seed=2&case=bag', /twice/],
    ['an unknown key', 'sead=1&case=bag', /Did you mean "seed"/],
    ['an unknown case', 'case=pool-leek', /Did you mean "pool-leak"/],
  ])('is refused for %s', (_, link, message) => expect(readLink(link, entries)).rejects.toThrow(message));
});

it.each([
  ['lesson=backfiling', /Did you mean "backfilling"/],
  ['exercise=9&lesson=backfilling', /1 to 3/],
])('refuses the link %s', (link, message) => expect(() => readLessonLink(link, catalog.lessons)).toThrow(message));

describe('a scenario in the playground', () => {
  const start = 'version: 1\ncluster: { workers: [{}] }\n';
  const work = 'workload: [{ bag: { count: 1, duration: 1 } }]\n';

  it.each([
    [`${work}parts: { queue: ./mine.ts }`, /scenario.yaml:4:10: ".\/mine.ts" is a file/],
    [`${work}parts: { manager: command }`, /scenario.yaml:4:10: .* starts no programs/],
    [`${work}parts: { manager: { use: command } }`, /starts no programs/],
    [`${work}parts: { queue: constructor }`, /no bundled part/],
    [`${work}profile: ./site.yaml`, /reads no files/],
    [`${work}profile: constructor`, /no bundled profile/],
    ['workload: [{ file: jobs.swf }]', /reads no files/],
    [`${work}#${'\u00e9'.repeat(25_000)}`, /limit of 50,000 bytes/],
  ])('is refused for what only the command line can do (%#)', (rest, message) => {
    expect(() => resolve(start + rest)).toThrow(message);
  });

  it('takes a bundled profile by name', () => {
    expect(resolve(`${start}${work}profile: slurm-builtin`).scheduler.arraysYield).toBe(true);
  });

  it('is refused when it runs past the limit on events', () => {
    const endless = {
      eventCount: 0,
      advance(events) {
        this.eventCount += events;
        return true;
      },
    };
    expect(() => playToEnd(endless)).toThrow(/limit of 10,000,000 events/);
  });
});

it("replaces an earlier page, but not someone's own index.html", async () => {
  const folder = join(scratchFolder(), 'site');
  await writePage(folder, catalog);
  const path = await writePage(folder, catalog);
  writeFileSync(path, 'mine');
  await expect(writePage(folder, catalog)).rejects.toThrow(/will not overwrite/);
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['index.html'], 'mine']);
});
