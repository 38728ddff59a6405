import { type Catalog, type CatalogEntry, SCENARIO_FILE, type Setup } from '../../catalog.js';
import { parseSeed, readLink, writeLink } from '../../link.js';
import { ScenarioText } from '../../scenario-text.js';
import { Controls } from './controls.js';
import { byId, element } from './dom.js';
import { Editor } from './editor.js';
import { Runner } from './runner.js';
import { SliderPanel } from './slider-panel.js';

/** How long after the last key or movement a run starts. */
const TYPING_PAUSE_MS = 700;
const SLIDING_PAUSE_MS = 200;
const DEFAULT_SEED = 1;

/** Holds the setup, and keeps the controls, the address and the results in step with it. */
export class Playground {
  private readonly controls: Controls;
  private readonly editor: Editor = new Editor((text) => this.edit(text));
  private readonly sliders: SliderPanel = new SliderPanel((path, value) =>
    this.change({ text: this.scenario.withValue(path, value) }, SLIDING_PAUSE_MS),
  );
  private readonly runner: Runner;
  private setup: Setup;
  private scenario: ScenarioText = new ScenarioText('');
  /** The `seed` in the last text that could be read. */
  private writtenSeed: string | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly catalog: Catalog,
    workerSource: string,
  ) {
    this.runner = new Runner(workerSource, catalog.profiles, this.editor);
    this.controls = new Controls(catalog.entries, {
      choose: (name): void => this.change(this.bundled(name)),
      change: (change): void => this.change(change),
    });
    this.setup = this.bundled(undefined);
    this.show();
  }

  async openLink(fragment: string): Promise<void> {
    clearTimeout(this.timer);
    try {
      this.change(fragment === '' ? this.bundled(undefined) : await readLink(fragment, this.catalog.entries));
    } catch (thrown) {
      this.runner.refuse(thrown);
    }
  }

  rerun(): void {
    this.change({});
  }

  reset(): void {
    this.change(this.bundled(this.setup.name));
  }

  async copyLink(): Promise<void> {
    try {
      await this.writeAddress();
      await navigator.clipboard.writeText(location.href);
      byId('status').textContent = 'The link is copied.';
    } catch {
      const hasLink = location.hash !== '';
      byId('status').textContent = hasLink ? 'Copy the link from the address bar.' : 'This is too large for a link.';
    }
  }

  download(): void {
    const href = `data:text/yaml;charset=utf-8,${encodeURIComponent(this.setup.text)}`;
    element('a', { href, download: SCENARIO_FILE }).click();
  }

  private entry(name: string | undefined): CatalogEntry {
    const { entries } = this.catalog;
    return (
      entries.find((entry) => entry.name === name) ??
      entries.find(({ isFirst }) => isFirst) ??
      (entries[0] as CatalogEntry)
    );
  }

  private bundled(wanted: string | undefined): Setup {
    const { name, text } = this.entry(wanted);
    return { name, text, variant: undefined, seed: undefined };
  }

  /** A new `seed` in the text takes over from the control, and a variant that is gone gives way to the default. */
  private edit(text: string): void {
    this.scenario = new ScenarioText(text);
    const { isReadable, variants } = this.scenario;
    const { seed, variant = '' } = this.setup;
    const hasNewSeed = isReadable && this.scenario.valueAt('seed') !== this.writtenSeed;
    const hasLostVariant = isReadable && !variants.includes(variant);
    const change = { text, seed: hasNewSeed ? undefined : seed, ...(hasLostVariant ? { variant: undefined } : {}) };
    this.change(change, TYPING_PAUSE_MS);
  }

  private change(change: Partial<Setup>, pauseMs: number = 0): void {
    this.setup = { ...this.setup, ...change };
    this.show();
    this.runner.halt('waiting', '');
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      void this.runner.run(this.setup, this.isEdited ? SCENARIO_FILE : this.setup.name);
      // A scenario that is too large for a link is refused by the run, with the reason.
      this.writeAddress().catch(() => undefined);
    }, pauseMs);
  }

  private get isEdited(): boolean {
    return this.setup.text !== this.entry(this.setup.name).text;
  }

  /** Fills in what the setup leaves to the scenario, so that a link says all of it. */
  private show(): void {
    const { name, text, variant, seed } = this.setup;
    if (text !== this.scenario.text) {
      this.scenario = new ScenarioText(text);
    }
    const { scenario } = this;
    this.writtenSeed = scenario.isReadable ? scenario.valueAt('seed') : this.writtenSeed;
    this.setup = {
      ...this.setup,
      variant: variant ?? scenario.variants.find((named) => named === scenario.valueAt('defaultVariant')),
      seed: seed ?? parseSeed(this.writtenSeed ?? String(DEFAULT_SEED)),
    };
    this.controls.show(this.setup, scenario);
    this.sliders.show(this.entry(name).sliders, scenario);
    this.editor.show(text);
    byId('edited').hidden = !this.isEdited;
  }

  /** The address never holds an earlier setup: if this one has no link, it holds none. */
  private async writeAddress(): Promise<void> {
    const { setup } = this;
    let fragment = '';
    try {
      fragment = await writeLink(setup, this.entry(setup.name));
    } finally {
      if (setup === this.setup) {
        history.replaceState(null, '', `#${fragment}`);
      }
    }
  }
}
