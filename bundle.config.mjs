// Bundles the command line and the library into one script, and caches its compiled code. Loading a few hundred
// modules one by one costs several times what a small run does, and without the cache that run takes two thirds more.
import { execFileSync } from 'node:child_process';
import { realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundlePages } from './bundle-pages.mjs';

export const ROOT = fileURLToPath(new URL('.', import.meta.url));

const BIN = 'dist/sim/bin';

/** Each gets a launcher, dist/sim/bin/NAME.js, with its default export. A script cannot `await` at its top level. */
const PROGRAMS = {
  clustersim: './sim/cli/main.ts',
  'explore-thread': './sim/experiments/explore/node/thread.ts',
  'live-janitor': './sim/run/node/live/machine/janitor.ts',
  'live-worker': './sim/run/node/live/worker/main.ts',
  'sweep-thread': './sim/experiments/sweep/node/thread.ts',
};
const ENTRY_POINTS = { ...PROGRAMS, index: './sim/index.ts', matchers: './sim/views/explain/matchers.ts' };

const COMMON_OPTIONS = { absWorkingDir: ROOT, bundle: true, format: 'cjs', platform: 'node', logLevel: 'warning' };

/** The script is one function, which sim/cli/bundle/load.ts calls. It returns a function for each entry point. */
function buildScript(outfile, plugins) {
  const loaders = Object.entries(ENTRY_POINTS).map(([name, path]) => `'${name}': () => require('${path}')`);
  return build({
    ...COMMON_OPTIONS,
    stdin: { contents: `module.exports = { ${loaders.join(', ')} };`, resolveDir: ROOT },
    outfile,
    banner: { js: "(function (require, scriptUrl) { 'use strict'; const module = {};" },
    footer: { js: 'return module.exports; })' },
    define: { 'import.meta.url': 'scriptUrl' },
    supported: { 'dynamic-import': false },
    // jsonc-parser's `main` cannot be bundled.
    mainFields: ['module', 'main'],
    external: ['@stdlib/*', 'cli-progress', 'piscina', 'vega', 'vega-lite'],
    // This inlines constants. Names and lines are kept, for stack traces and profiles.
    minifySyntax: true,
    plugins,
  });
}

/** The chart libraries are nearly as large as all the rest, and most runs draw nothing. */
function buildCharts(outfile) {
  return build({
    ...COMMON_OPTIONS,
    stdin: { contents: "export * as vega from 'vega'; export * as 'vega-lite' from 'vega-lite';", resolveDir: ROOT },
    outfile,
    // Vega's build for Node awaits an optional canvas, which CommonJS cannot do and SVG does not need.
    platform: 'browser',
  });
}

/** Writes the programs into the package at `packageRoot`. */
export async function bundlePrograms(packageRoot, plugins = []) {
  const bin = join(packageRoot, BIN);
  await Promise.all([
    build({ ...COMMON_OPTIONS, bundle: false, entryPoints: ['sim/cli/bundle/load.ts'], outdir: bin }),
    buildScript(join(bin, 'core.js'), plugins),
    buildCharts(join(bin, 'charts.js')),
  ]);
  writeFileSync(join(bin, 'package.json'), '{ "type": "commonjs" }\n');
  for (const name of Object.keys(PROGRAMS)) {
    // Under `node --import`, Node's module loader fails on undefined exports.
    const launcher = `#!/usr/bin/env node\nmodule.exports = require('./load.js').entryPoints['${name}']().default ?? {};\n`;
    writeFileSync(join(bin, `${name}.js`), launcher, { mode: 0o755 });
  }
}

function writeLibrary(bin) {
  const names = Object.keys(createRequire(import.meta.url)(join(bin, 'load.js')).entryPoints.index());
  const start = "import bundle from './load.js';\n";
  writeFileSync(join(bin, 'index.mjs'), `${start}export const { ${names.join(', ')} } = bundle.entryPoints.index();\n`);
  writeFileSync(
    join(bin, 'vitest.mjs'),
    `${start}import { expect } from 'vitest';\nexpect.extend(bundle.entryPoints.matchers().MATCHERS);\n`,
  );
}

/** V8 compiles a function when it is first called, so the cache is saved at the end of a small run. */
function cacheCode(bin) {
  const program = "process.on('exit', require('./load.js').writeCodeCache); require('./clustersim.js');";
  const words = ['run', join(ROOT, 'sim/cli/bundle/warm-up.yaml')];
  // A cache holds only under the V8 flags that it was made with.
  const env = { ...process.env, NODE_OPTIONS: '' };
  execFileSync(process.execPath, ['--eval', program, 'clustersim', ...words], { cwd: bin, env });
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await Promise.all([bundlePrograms(ROOT), bundlePages(ROOT)]);
  writeLibrary(join(ROOT, BIN));
  cacheCode(join(ROOT, BIN));
}
