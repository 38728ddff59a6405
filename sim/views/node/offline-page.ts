import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../input/node/package-root.js';
import { ExportFile } from '../export/node/export-file.js';
import { html } from '../report/html.js';

/** A page that is one file, and that the browser itself keeps from making any request. */
export interface OfflinePage {
  /** Stands in a comment at its start, and begins with `EXPORT_MARK`. */
  readonly mark: string;
  readonly title: string;
  readonly style: string;
  readonly body: string;
  /** Each becomes a JSON element with this id. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly script?: string;
  /** Further directives for its content security policy. */
  readonly allowed?: readonly string[];
}

/** What the build made of sim/views/playground/browser/. */
export function builtForBrowser(name: string): string {
  return readFileSync(join(PACKAGE_ROOT, 'dist/pages', name), 'utf8');
}

/** With no `<` in it, no text can end the element. */
function dataElement([id, data]: [string, unknown]): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

function pageLines({ mark, title, style, body, data, script, allowed = [] }: OfflinePage): string[] {
  const policy = [
    "default-src 'none'",
    // Vega compiles its expressions, so it needs eval.
    ...(script === undefined ? [] : [`script-src ${hashSource(script)} 'unsafe-eval'`]),
    `style-src ${hashSource(style)}`,
    'img-src blob: data:',
    ...allowed,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return [
    `<!doctype html><!-- ${mark} -->`,
    '<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    html`<title>${title}</title>`.markup,
    // Without an icon, a browser asks the host for one.
    '<link rel="icon" href="data:,">',
    `<style>${style}</style></head><body>`,
    body,
    ...Object.entries(data).map(dataElement),
    `${script === undefined ? '' : `<script>${script}</script>`}</body></html>`,
  ];
}

/** Writes the page whole or not at all, and over nothing but an earlier one. */
export async function writeOfflinePage(path: string, page: OfflinePage): Promise<void> {
  const lines = pageLines(page);
  const file = new ExportFile(path);
  try {
    lines.forEach(file.writeLine);
    await file.deliver();
  } finally {
    file.close();
  }
}
