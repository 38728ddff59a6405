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

export function button(label: string, act: () => void): HTMLButtonElement {
  const made = element('button', { type: 'button' }, label);
  made.addEventListener('click', act);
  return made;
}

/** As in `cluster.workers.0.count`, where a capital would name another key. */
const STARTS_WITH_PATH = /^\w+(?:[.:]|[A-Z])/;

/** The problem as a sentence, and its hint below. */
export function refusalLines({ problem, hint }: Refusal, lead: string = ''): HTMLElement[] {
  const sentence = `${lead}${problem}.`;
  return [
    element('p', { class: 'problem' }, STARTS_WITH_PATH.test(sentence) ? sentence : capitalized(sentence)),
    ...(hint === undefined ? [] : [element('p', {}, hint)]),
  ];
}

export function onPress(id: string, act: () => void): void {
  byId(id).addEventListener('click', act);
}

/** It scrolls by itself, also by keyboard, where it is wider than the page. The first cell heads its row. */
export function tableView(title: string, header: readonly string[], rows: readonly (readonly string[])[]): HTMLElement {
  const head = element('tr', {}, ...header.map((cell) => element('th', { scope: 'col' }, cell)));
  const body = rows.map(([first = '', ...rest]) =>
    element('tr', {}, element('th', { scope: 'row' }, first), ...rest.map((cell) => element('td', {}, cell))),
  );
  const table = element('table', {}, element('thead', {}, head), element('tbody', {}, ...body));
  return element('div', { class: 'table', role: 'group', tabindex: '0', 'aria-label': title }, table);
}

/** Text of several lines. */
export function preformatted(text: string, attributes: Readonly<Record<string, string>> = {}): HTMLElement {
  const made = element('pre', attributes);
  made.textContent = text.split('\n').map(escapeControls).join('\n');
  return made;
}
