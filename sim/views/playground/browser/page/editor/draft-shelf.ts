import type { CatalogEntry } from '../../../catalog.js';
import { type Draft, firstNewLine, withEdit } from '../../../drafts.js';
import { button, byId, element } from '../dom.js';
import { Stored } from '../stored.js';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Every edited scenario, stored at each key press, until the user deletes it. */
export class DraftShelf {
  private readonly drafts: Stored<readonly Draft[]> = new Stored('localStorage', 'clustersim-drafts-1', []);

  constructor(
    private readonly entries: readonly CatalogEntry[],
    private readonly onOpen: (draft: Draft) => void,
  ) {
    addEventListener('storage', () => this.show());
    this.show();
  }

  keep(name: string, text: string, textBefore: string): void {
    this.drafts.set(withEdit(this.drafts.get(), { name, text, savedAtMs: Date.now() }, textBefore));
    this.show();
  }

  private delete({ name, text }: Draft): void {
    this.drafts.set(this.drafts.get().filter((draft) => draft.name !== name || draft.text !== text));
    this.show();
    (byId('drafts').querySelector('button') ?? byId('scenario').querySelector('summary'))?.focus();
  }

  private show(): void {
    const rows = this.drafts.get().flatMap((draft) => {
      const entry = this.entries.find(({ name }) => name === draft.name);
      return entry === undefined ? [] : [this.row(draft, entry)];
    });
    byId('drafts-card').hidden = rows.length === 0;
    byId('draft-count').textContent = `(${rows.length}, kept in this browser)`;
    byId('drafts').replaceChildren(...rows);
  }

  private row(draft: Draft, entry: CatalogEntry): HTMLElement {
    const about = element(
      'span',
      {},
      element('b', {}, draft.name),
      ` ${WHEN.format(draft.savedAtMs)}`,
      element('code', {}, firstNewLine(draft.text, entry.text) ?? ''),
    );
    const remove = button('Delete', () => {
      if (remove.textContent === 'Delete') {
        remove.textContent = 'For good?';
      } else {
        this.delete(draft);
      }
    });
    return element(
      'li',
      {},
      about,
      button('Open', () => this.onOpen(draft)),
      remove,
    );
  }
}
