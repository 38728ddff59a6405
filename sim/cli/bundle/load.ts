// Loads the script that bundle.config.mjs makes. Node 20 has no cache of compiled code for modules, hence `Script`.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

const filename = join(__dirname, 'core.js');
/** V8 checks only roughly that a cache is its own, so the name says whose it is. Another Node compiles the script. */
const cachePath = join(__dirname, `core.${process.version}-${process.platform}-${process.arch}.cache`);
const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });

function requireForScript(id: string): unknown {
  return id === 'vega' || id === 'vega-lite' ? require(join(__dirname, 'charts.js'))[id] : require(id);
}

/** Each runs an entry point's modules, unless they have run, and returns its exports. */
export const entryPoints: Readonly<Record<string, () => unknown>> = script.runInThisContext()(
  requireForScript,
  pathToFileURL(filename).href,
);

/** Saves all that V8 has compiled of the script so far. Only the build calls this. */
export function writeCodeCache(): void {
  writeFileSync(cachePath, script.createCachedData());
}
