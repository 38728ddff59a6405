import { escapeControls } from '../../input/quote.js';

/** Markup that is safe to put into a page. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | false | readonly Part[];

function markupOf(part: Part): string {
  if (part instanceof Html) {
    return part.markup;
  }
  if (typeof part === 'string') {
    return escapeControls(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return part === false ? '' : part.map(markupOf).join('');
}

/** A template in which every string is text, be it in an element or in a quoted attribute. */
export function html(pieces: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Html(pieces.map((piece, position) => piece + markupOf(parts[position] ?? false)).join(''));
}

/** A long key may wrap after a dot, or where a capital begins a word. */
function breakable(key: string): Html[] {
  return key
    .split(/(?<=\.)|(?<=[a-z])(?=[A-Z])/)
    .map((piece, position) => html`${position > 0 && html`<wbr>`}${piece}`);
}

/** Each row begins with its heading. A wide table scrolls by itself, so it takes the keyboard's focus. */
export function htmlTable(
  caption: string,
  header: readonly string[],
  rows: readonly (readonly (Html | string)[])[],
  markedRow: number = -1,
): Html {
  const head =
    header.length > 0 &&
    html`<thead><tr>${header.map((cell) => html`<th scope="col">${breakable(cell)}</th>`)}</tr></thead>`;
  const body = rows.map(
    ([first = '', ...rest], row) =>
      html`<tr${row === markedRow && html` class="answer" aria-current="true"`}><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  );
  return html`<div class="table" role="region" aria-label="${caption}" tabindex="0"><table>${head}<tbody>${body}</tbody></table></div>`;
}

export function htmlList(items: readonly string[]): Html {
  return html`${items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`}`;
}
