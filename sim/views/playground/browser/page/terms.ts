import { firstTerms } from '../../glossary.js';
import { element } from './dom.js';

function shownText(block: HTMLElement | null | undefined): string {
  // biome-ignore lint/performance/useDomNodeTextContent: What is hidden has not appeared yet.
  return block?.innerText.trim() ?? '';
}

/**
 * Below each block that is marked `data-terms`, explains the terms that appear there first. The mark's value names
 * those that come and go as a film plays. Call it after any change.
 */
export function explainTerms(): void {
  const blocks = [...document.querySelectorAll<HTMLElement>('[data-terms]')];
  const oldLists = blocks.map((block) => block.querySelector<HTMLElement>(':scope > .terms'));
  const texts = blocks.map((block, position) =>
    block.checkVisibility()
      ? `${shownText(block).replace(shownText(oldLists[position]), '')} ${block.dataset.terms}`
      : '',
  );
  for (const [position, terms] of firstTerms(texts).entries()) {
    const lines = terms.map(({ name, meaning }) => element('li', {}, element('dfn', {}, name), ` ${meaning}`));
    oldLists[position]?.remove();
    if (lines.length > 0) {
      blocks[position]?.append(element('ul', { class: 'terms', 'aria-label': 'Terms' }, ...lines));
    }
  }
}
