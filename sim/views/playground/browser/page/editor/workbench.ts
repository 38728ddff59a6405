import { type Catalog, type CatalogEntry, isKnownByName, SCENARIO_FILE, type Setup } from '../../../catalog.js';
import { parseSeed, readLink, writeLink } from '../../../link.js';
import type { Remark } from '../../../review.js';
import { ScenarioText } from '../../../scenario-text.js';
import { byId, element, onPress, refusalLines } from '../dom.js';
import type { Runner } from '../results/runner.js';
import { Stored } from '../stored.js';
import { explainTerms } from '../terms.js';
import { Controls } from './controls.js';
import { DraftShelf } from './draft-shelf.js';
import { Editor } from './editor.js';
import { SliderPanel } from './slider-panel.js';

/** How long after the last key or movement a run starts. */
const TYPING_PAUSE_MS = 700;
const SLIDING_PAUSE_MS = 200;
const DEFAULT_SEED = 1;

/** What a tab had open. The address lags behind the typing, so a reload reads this instead. */
interface Session {
  readonly fragment: string;
  /** The last of each case, the present one first. */
  readonly setups: readonly Setup[];
}

/** Holds the setup, and keeps the controls, the address and the results in step with it. */
export class Workbench {
  private readonly controls: Controls;
  private readonly editor: Editor = new Editor((text) => this.edit(text));
  private readonly sliders: SliderPanel = new SliderPanel((path, value) => {
    this.editor.rewrite(this.scenario.withValue(path, value), path);
    this.runAfter(SLIDING_PAUSE_MS);
  });
  private readonly shelf: DraftShelf;
  private readonly session: Stored<Session> = new Stored(
    'sessionStorage',
    `clustersim-session-1 ${location.pathname}`,
    {
      fragment: '',
      setups: [],
    },
  );
  private setup: Setup;
  private scenario: ScenarioText = new ScenarioText('');
  /** The `seed` in the last text that could be read. */
  private writtenSeed: string | undefined;
  private firstRemark: Remark | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly catalog: Catalog,
    private readonly runner: Runner,
  ) {
    this.controls = new Controls(catalog.entries, {
      choose: (name): void => this.resume(name),
      change: (change): void => this.change(change),
    });
    this.shelf = new DraftShelf(catalog.entries, ({ name, text }) => this.open({ ...this.bundled(name), text }));
    this.setup = this.session.get().setups[0] ?? this.bundled(undefined);
    this.editor.open(this.setup.name, this.setup.text);
    this.show();
    onPress('run', () => this.change({}));
    onPress('reset', () => this.reset());
    onPress('download', () => this.download());
    onPress('share', () => this.copyLink());
    onPress('go-to-remark', () => this.firstRemark && this.editor.goTo(this.firstRemark));
  }

  async openLink(fragment: string): Promise<void> {
    const isWhereItWas = fragment === '' || fragment === this.session.get().fragment;
    this.open(isWhereItWas ? this.setup : await readLink(fragment, this.catalog.entries));
  }

  /** Opens a case as this tab last had it. */
  resume(name: string = this.setup.name): void {
    this.open(this.session.get().setups.find((setup) => setup.name === name) ?? this.bundled(name));
  }

  /** From now on the address and the results are another's. */
  leave(): void {
    clearTimeout(this.timer);
    byId('go-to-remark').hidden = true;
  }

  private open(setup: Setup): void {
    this.editor.open(setup.name, setup.text);
    this.runner.startAfresh();
    this.change(setup);
  }

  private reset(): void {
    const bundled = this.bundled(this.setup.name);
    this.editor.rewrite(bundled.text, 'reset');
    this.change(bundled);
  }

  private async copyLink(): Promise<void> {
    try {
      await this.writeAddress();
      await navigator.clipboard.writeText(location.href);
      byId('status').textContent = 'The link is copied.';
    } catch {
      const hasLink = location.hash !== '';
      byId('status').textContent = hasLink ? 'Copy the link from the address bar.' : 'This is too large for a link.';
    }
  }

  /** The file takes the seed and the variant of the controls, so that it gives the run that is shown. */
  private download(): void {
    const { seed = DEFAULT_SEED, variant } = this.setup;
    let file = this.scenario;
    if (String(seed) !== (file.valueAt('seed') ?? String(DEFAULT_SEED))) {
      file = file.withKey('seed', seed);
    }
    if (variant !== undefined && variant !== file.valueAt('defaultVariant')) {
      file = file.withKey('defaultVariant', variant);
    }
    const href = `data:text/yaml;charset=utf-8,${encodeURIComponent(file.text)}`;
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

  /** A new `seed` or `defaultVariant` in the text takes over from its control, as does the default of a lost variant. */
  private edit(text: string): void {
    const { name, seed, variant = '' } = this.setup;
    if (text !== this.entry(name).text) {
      this.shelf.keep(name, text, this.setup.text);
    }
    const defaultBefore = this.scenario.valueAt('defaultVariant');
    this.scenario = new ScenarioText(text);
    const { isReadable, variants } = this.scenario;
    const hasNewSeed = isReadable && this.scenario.valueAt('seed') !== this.writtenSeed;
    const hasNewDefault = defaultBefore !== undefined && this.scenario.valueAt('defaultVariant') !== defaultBefore;
    const losesVariant = isReadable && (hasNewDefault || !variants.includes(variant));
    const change = { text, seed: hasNewSeed ? undefined : seed, ...(losesVariant ? { variant: undefined } : {}) };
    this.change(change, TYPING_PAUSE_MS);
  }

  private change(change: Partial<Setup>, pauseMs: number = 0): void {
    this.setup = { ...this.setup, ...change };
    this.show();
    this.saveSession();
    this.runner.halt('waiting', '');
    this.runAfter(pauseMs);
  }

  private saveSession(): void {
    const others = this.session.get().setups.filter(({ name }) => name !== this.setup.name);
    this.session.set({ fragment: location.hash.slice(1), setups: [this.setup, ...others] });
  }

  private runAfter(pauseMs: number): void {
    this.leave();
    this.timer = setTimeout(() => {
      void this.runner.attempt(() => this.run());
      // A scenario that is too large for a link is refused by the run, with the reason.
      this.writeAddress().catch(() => undefined);
    }, pauseMs);
  }

  private async run(): Promise<void> {
    const { setup } = this;
    const entry = this.entry(setup.name);
    const { remarks, variants } = await this.runner.client.ask('review', { setup, bundledText: entry.text });
    const inText = remarks.filter(({ location }) => location?.file === SCENARIO_FILE && location.line !== undefined);
    this.editor.mark(inText);
    [this.firstRemark] = inText;
    const [shown] = remarks;
    if (variants.length === 0) {
      this.runner.halt('refused', 'Nothing was run.');
    }
    const line = this.firstRemark?.location?.line;
    byId('go-to-remark').hidden = line === undefined;
    byId('go-to-remark').textContent = `Go to line ${line}`;
    const lead = shown !== undefined && inText.includes(shown) ? `Line ${line}: ` : '';
    byId('refusal').replaceChildren(...(shown === undefined ? [] : refusalLines(shown, lead)));
    if (variants.length > 0) {
      const common = { ...setup, isKnownByName: isKnownByName(entry, setup.text) };
      await this.runner.show(variants.map((variant) => ({ ...common, variant, label: variant ?? setup.name })));
    }
  }

  /** Fills in what the setup leaves to the scenario, so that a link says all of it. */
  private show(): void {
    const { name, text, variant, seed } = this.setup;
    if (text !== this.scenario.text) {
      this.scenario = new ScenarioText(text);
    }
    const { scenario } = this;
    const entry = this.entry(name);
    this.writtenSeed = scenario.isReadable ? scenario.valueAt('seed') : this.writtenSeed;
    this.setup = {
      ...this.setup,
      variant: variant ?? scenario.variants.find((named) => named === scenario.valueAt('defaultVariant')),
      seed: seed ?? parseSeed(this.writtenSeed ?? String(DEFAULT_SEED)),
    };
    this.controls.show(this.setup, scenario, entry.fix);
    this.sliders.show(entry.sliders, scenario);
    byId('edited').hidden = text === entry.text;
    explainTerms();
  }

  /** The address never holds an earlier setup: if this one has no link, it holds none. */
  private async writeAddress(): Promise<void> {
    const { setup } = this;
    const { hash } = location;
    let fragment = '';
    try {
      fragment = await writeLink(setup, this.entry(setup.name));
    } finally {
      if (setup === this.setup && hash === location.hash) {
        history.replaceState(null, '', `#${fragment}`);
        this.saveSession();
      }
    }
  }
}
