import { printable } from '../../../../../input/quote.js';
import type { CatalogEntry, Setup } from '../../../catalog.js';
import { parseSeed } from '../../../link.js';
import type { ScenarioText } from '../../../scenario-text.js';
import { variantsToShow } from '../../../variants.js';
import { byId, element } from '../dom.js';

const GROUP_LABELS = { case: 'Bugs of real schedulers', example: 'Examples', lesson: 'From the lessons' } as const;

interface ControlListeners {
  choose(name: string): void;
  change(change: Partial<Setup>): void;
}

/** The choice of case, variant and seed. */
export class Controls {
  private readonly caseList: HTMLSelectElement = byId('case');
  private readonly variantList: HTMLSelectElement = byId('variant');
  private readonly seed: HTMLInputElement = byId('seed');
  private shownSeed = 0;

  constructor(entries: readonly CatalogEntry[], { choose, change }: ControlListeners) {
    for (const [kind, label] of Object.entries(GROUP_LABELS)) {
      const options = entries.filter((entry) => entry.kind === kind).map(({ name }) => element('option', {}, name));
      this.caseList.append(element('optgroup', { label }, ...options));
    }
    this.caseList.addEventListener('change', () => choose(this.caseList.value));
    this.variantList.addEventListener('change', () => change({ variant: this.variantList.value || undefined }));
    byId('next-seed').addEventListener('click', () => change({ seed: parseSeed(String(this.shownSeed + 1)) ?? 0 }));
    this.seed.addEventListener('change', () => {
      const seed = parseSeed(this.seed.value.trim());
      byId('seed-error').hidden = seed !== undefined;
      if (seed !== undefined) {
        change({ seed });
      }
    });
  }

  show({ name, variant, seed = 0 }: Setup, scenario: ScenarioText, fix: string | undefined): void {
    this.caseList.value = name;
    this.shownSeed = seed;
    this.seed.value = String(seed);
    byId('seed-error').hidden = true;
    // While the text is half typed, the rest stays as it was.
    if (scenario.isReadable) {
      byId('description').textContent = printable(scenario.valueAt('description') ?? '');
      byId('fix').textContent = fix ?? '';
      byId('fix-line').hidden = fix === undefined || !scenario.variants.includes('fixed');
      this.showVariants(variant, scenario);
    }
  }

  private showVariants(variant: string | undefined, scenario: ScenarioText): void {
    const { variants } = scenario;
    const hasDefault = scenario.valueAt('defaultVariant') !== undefined;
    byId('variant-field').hidden = variantsToShow(variant, variants).length >= variants.length + (hasDefault ? 0 : 1);
    this.variantList.replaceChildren(
      ...(hasDefault ? [] : [element('option', { value: '' }, '(none)')]),
      ...variants.map((name) => element('option', { value: name }, name)),
    );
    this.variantList.value = variant ?? '';
  }
}
