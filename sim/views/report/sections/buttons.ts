import { type Html, html } from '../html.js';

/** The script finds the name in JSON, which keeps the characters that a page cannot show. */
export function taskButton(task: string): Html {
  return html`<button type="button" data-task="${JSON.stringify(task)}">${task}</button>`;
}

/** Zooms the charts to a moment. */
export function timeButton(timeUs: number, text: string): Html {
  return html`<button type="button" data-time="${String(timeUs)}" aria-label="Show the charts at ${text}">${text}</button>`;
}
