import { byId } from '../../playground/browser/page/dom.js';
import type { PageData } from '../reported-run.js';
import { ReportPage } from './report-page.js';

/** The data is JSON, compressed with gzip and written in base64. */
function readData(): Promise<PageData> {
  const text = atob(JSON.parse(byId('report').textContent ?? ''));
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

void readData().then((data) => new ReportPage(data));
