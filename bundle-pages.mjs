// Bundles the scripts and styles that `clustersim playground` and `clustersim report` each put into one file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/pages';

/** The page is made to be published, and the libraries in it ask that their notices go along. */
function licences(root, inputs) {
  const folders = inputs.map((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? '.');
  const namesByText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const read = (file) => readFileSync(join(root, folder, file), 'utf8');
    const { name, license } = JSON.parse(read('package.json'));
    const file = readdirSync(join(root, folder)).find((candidate) => /^licen[cs]e/i.test(candidate));
    const text = file === undefined ? `Licence: ${license}` : read(file).trim();
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  return [...namesByText].map(([text, names]) => `== ${names.join(', ')} ==\n\n${text}`).join('\n\n');
}

async function bundle(root, outdir, entryPoints) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    minify: true,
    metafile: true,
    loader: { '.html': 'copy' },
    // Its usual build needs Node's Buffer.
    alias: { 'csv-parse/sync': 'csv-parse/browser/esm/sync' },
    target: 'es2023',
    logLevel: 'warning',
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  writeFileSync(
    join(root, outdir, 'licences.txt'),
    licences(
      root,
      inputs.filter((input) => !input.startsWith('(')),
    ),
  );
}

export async function bundlePages(root) {
  await Promise.all([
    bundle(root, OUT, {
      script: 'sim/views/playground/browser/page/main.ts',
      style: 'sim/views/playground/browser/page/page.css',
      body: 'sim/views/playground/browser/page/page.html',
      worker: 'sim/views/playground/browser/worker/main.ts',
    }),
    bundle(root, `${OUT}/report`, {
      script: 'sim/views/report/browser/main.ts',
      style: 'sim/views/report/browser/report.css',
    }),
  ]);
}
