import { escapeControls } from '../../../../input/quote.js';
import { capitalized } from '../../../../input/text/words.js';
import type { Refusal } from '../../messages.js';

/** An element of page.html. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (found === null) {
    throw new Error(`the page has no element "${id}"`);
  }
  return found as Found;
}

/** Text becomes text nodes. Nothing on the page is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children.map((child) => (typeof child === 'string' ? escapeControls(child) : child)));
  return made;
}

export function button(label: string, onPress: () => void): HTMLButtonElement {
  const made = element('button', { type: 'button' }, label);
  made.addEventListener('click', onPress);
  return made;
}

/** The problem as a sentence, and its hint below. */
export function refusalLines({ problem, hint }: Refusal, lead: string = ''): HTMLElement[] {
  const sentence = `${lead}${problem}.`;
  return [
    element('p', { class: 'problem' }, capitalized(sentence)),
    ...(hint === undefined ? [] : [element('p', {}, hint)]),
  ];
}
