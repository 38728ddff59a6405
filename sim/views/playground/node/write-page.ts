import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { EXPORT_MARK } from '../../../input/file-marks.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { builtForBrowser as built, writeOfflinePage } from '../../node/offline-page.js';
import type { Catalog } from '../catalog.js';

/** Writes the page whole or not at all, and over nothing but an earlier one. Returns its path. */
export async function writePage(folder: string, catalog: Catalog): Promise<string> {
  const page = {
    mark: `${EXPORT_MARK} ${catalog.version}`,
    title: 'clustersim playground',
    style: built('style.css'),
    body: built('body.html'),
    data: { catalog, 'licence-texts': built('licences.txt'), 'worker-source': built('worker.js') },
    script: built('script.js'),
    // Chromium writes a style attribute of its own when a user types over a selection in the editor.
    allowed: ['worker-src blob:', "style-src-attr 'unsafe-inline'"],
  };
  const path = join(folder, 'index.html');
  try {
    mkdirSync(folder, { recursive: true });
    await writeOfflinePage(path, page);
    return path;
  } catch (error) {
    throw explainSystemError(error, 'write the playground', folder);
  }
}
