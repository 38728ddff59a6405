// Bundles the command line and the library into one script, and caches its compiled code. Loading a few hundred
// modules one by one, and compiling them, costs several times what a small run does.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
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
/** Each loads when it is first called, so that a user of `simulateFlows` does not wait for the simulator. */
const LIBRARY_FUNCTIONS = {
  simulate: './sim/run/api/node/simulate.ts',
  startRun: './sim/run/api/node/simulate.ts',
  simulateFlows: './sim/world/network/simulate-flows.ts',
  replayLive: './sim/run/node/live/replay.ts',
};
const LIBRARY_VALUES = { InputError: './sim/input/input-error.ts' };
const LIBRARY = {
  ...LIBRARY_FUNCTIONS,
  ...LIBRARY_VALUES,
  index: './sim/index.ts',
  vitest: './sim/vitest.ts',
};
const CHARTS = { vega: 'vega', 'vega-lite': 'vega-lite' };
/** Each file says what it spares every start. */
const YARGS_STAND_INS = {
  assert: './sim/cli/bundle/plain-assert.ts',
  'escalade/sync': './sim/cli/bundle/find-nothing.ts',
  'string-width': './sim/cli/bundle/ascii-width.ts',
};

const COMMON_OPTIONS = { absWorkingDir: ROOT, bundle: true, format: 'cjs', platform: 'node', logLevel: 'warning' };

/** Pure ASCII is much quicker to read. esbuild escapes strings, but not comments, patterns and tagged templates. */
function toAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** esbuild wraps each module in an object with the path as its key, and V8 makes a hidden class for every new key. */
function withOneModuleKey(code) {
  return code.replace(/(= __(?:esm|commonJS)\(\{\n {2})"[^"\n]+"\(/g, '$1load(');
}

/** A script is one function, which sim/cli/bundle/load.ts calls. It returns a function for each entry point. */
async function buildScript(outfile, entryPoints, options) {
  const loaders = Object.entries(entryPoints).map(([name, path]) => `'${name}': () => require('${path}')`);
  await build({
    ...COMMON_OPTIONS,
    stdin: { contents: `module.exports = { ${loaders.join(', ')} };`, resolveDir: ROOT },
    outfile,
    banner: { js: "(function (require, scriptUrl) { 'use strict'; const module = {};" },
    footer: { js: 'return module.exports; })' },
    define: { 'import.meta.url': 'scriptUrl' },
    supported: { 'dynamic-import': false },
    mainFields: ['module', 'main'],
    // This inlines constants. Names and lines are kept, for stack traces and profiles.
    minifySyntax: true,
    ...options,
  });
  writeFileSync(outfile, toAscii(withOneModuleKey(readFileSync(outfile, 'utf8'))));
}

/** Writes the programs into the package at `packageRoot`. */
export async function bundlePrograms(packageRoot, plugins = []) {
  const bin = join(packageRoot, BIN);
  await Promise.all([
    build({ ...COMMON_OPTIONS, entryPoints: ['sim/cli/bundle/load.ts'], outdir: bin }),
    buildScript(
      join(bin, 'core.js'),
      { ...PROGRAMS, ...LIBRARY },
      {
        external: [...Object.keys(CHARTS), 'cli-progress', 'piscina', 'vitest'],
        // yaml's other build is the same code as ES modules, of which less is bundled.
        alias: { ...YARGS_STAND_INS, yaml: './node_modules/yaml/browser/index.js' },
        plugins,
      },
    ),
    // Its other build awaits an optional canvas, which SVG does not need.
    buildScript(join(bin, 'charts.js'), CHARTS, {
      alias: { 'vega-canvas': './node_modules/vega-canvas/build/vega-canvas.browser.js' },
    }),
  ]);
  writeFileSync(join(bin, 'package.json'), '{ "type": "commonjs" }\n');
  for (const name of Object.keys(PROGRAMS)) {
    // Under `node --import`, Node's module loader fails on undefined exports.
    const launcher = `#!/usr/bin/env node\nmodule.exports = require('./load.js').loadEntryPoint('${name}').default ?? {};\n`;
    writeFileSync(join(bin, `${name}.js`), launcher, { mode: 0o755 });
  }
}

function writeModule(path, lines) {
  const start = [
    "import { createRequire } from 'node:module';",
    "const { givenModules, loadEntryPoint } = createRequire(import.meta.url)('./load.js');",
  ];
  writeFileSync(path, `${[...start, ...lines].join('\n')}\n`);
}

function writeLibrary(bin) {
  const { loadEntryPoint } = createRequire(import.meta.url)(join(bin, 'load.js'));
  const exportLines = Object.keys(loadEntryPoint('index')).map((name) => {
    if (!(name in LIBRARY)) {
      throw new Error(`sim/index.ts exports ${name}. Add it to LIBRARY_FUNCTIONS or LIBRARY_VALUES.`);
    }
    const value = `loadEntryPoint('${name}').${name}`;
    return `export const ${name} = ${name in LIBRARY_FUNCTIONS ? `(...given) => ${value}(...given)` : value};`;
  });
  writeModule(join(bin, 'index.mjs'), exportLines);
  writeModule(join(bin, 'vitest.mjs'), [
    "import * as vitest from 'vitest';",
    "givenModules.set('vitest', vitest);",
    "loadEntryPoint('vitest');",
  ]);
}

/** V8 compiles a function when it is first called, so a script's cache is saved at the end of a small run. */
function cacheCode(bin, script, flags) {
  const program = `process.on('exit', () => require('./load.js').writeCodeCache('${script}'));
    require('./clustersim.js');`;
  const words = ['run', join(ROOT, 'sim/cli/bundle/warm-up.yaml'), ...flags];
  // A cache holds only under the V8 flags that it was made with.
  const env = { ...process.env, NODE_OPTIONS: '' };
  execFileSync(process.execPath, ['--eval', program, 'clustersim', ...words], { cwd: bin, env });
}

async function bundlePackage() {
  const bin = join(ROOT, BIN);
  rmSync(bin, { recursive: true, force: true });
  await bundlePrograms(ROOT);
  writeLibrary(bin);
  const scratch = mkdtempSync(join(tmpdir(), 'clustersim-build-'));
  try {
    cacheCode(bin, 'core', []);
    cacheCode(bin, 'charts', ['--out', scratch]);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await Promise.all([bundlePackage(), bundlePages(ROOT)]);
}
