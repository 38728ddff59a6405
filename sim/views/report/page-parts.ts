import { shellQuote } from '../../input/text/escapes.js';
import { VERSION } from '../../version.js';
import { type Html, html } from './html.js';

export interface Page {
  readonly title: string;
  readonly body: string;
}

/** A command whose first argument is a path. */
export function commandText(command: string, path: string, ...rest: string[]): string {
  return ['clustersim', command, ...[path.startsWith('-') ? `./${path}` : path, ...rest].map(shellQuote)].join(' ');
}

export function commandBlock(lead: string, command: string): Html {
  return html`<p class="lead">${lead}</p><pre><code>${command}</code></pre>`;
}

export function pageOf(title: string, content: Html): Page {
  const footer = html`<footer>Made by clustersim ${VERSION}. This page is one file, and makes no request.</footer>`;
  return { title, body: html`<main><h1>${title}</h1>${content}${footer}</main>`.markup };
}
