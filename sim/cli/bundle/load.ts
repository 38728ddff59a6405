// Loads the scripts that bundle.config.mjs makes. Node 20 has no cache of compiled code for modules, hence `Script`.
// This file is itself built as CommonJS, which Node starts sooner than an ES module.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

/** The chart libraries are as large as all the rest, and most runs draw nothing. */
type ScriptName = 'core' | 'charts';

interface LoadedScript {
  readonly script: Script;
  /** Each runs an entry point's modules, unless they have run, and returns its exports. */
  readonly entryPoints: Readonly<Record<string, () => unknown>>;
}

const CHART_LIBRARIES: readonly string[] = ['vega', 'vega-lite'];

/** Many modules import these, but a small run calls none of them. */
const LOADED_ON_USE: readonly string[] = ['crypto', 'node:crypto', 'node:child_process', 'node:os', 'node:tty'];

/** What a script cannot require for itself, such as the vitest that is running. */
export const givenModules: Map<string, unknown> = new Map();

const loadedScripts: Map<ScriptName, LoadedScript> = new Map();

/** V8 checks only roughly that a cache is its own, so the name says whose it is. */
function codeCachePath(name: ScriptName): string {
  return join(__dirname, `${name}.${process.version}-${process.platform}-${process.arch}.cache`);
}

function readCodeCache(name: ScriptName): Buffer | undefined {
  try {
    return readFileSync(codeCachePath(name));
  } catch {
    // The package was built with another Node, and this one compiles the script itself.
    return undefined;
  }
}

function requireForScript(id: string): unknown {
  if (CHART_LIBRARIES.includes(id)) {
    return loadEntryPoint(id, 'charts');
  }
  if (LOADED_ON_USE.includes(id)) {
    return new Proxy({}, { get: (_, name) => require(id)[name] });
  }
  return givenModules.get(id) ?? require(id);
}

function loadScript(name: ScriptName): LoadedScript {
  const filename = join(__dirname, `${name}.js`);
  // The script is pure ASCII. Read as Latin-1 it needs no decoding, and stays outside the heap.
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readCodeCache(name) });
  const loaded = { script, entryPoints: script.runInThisContext()(requireForScript, pathToFileURL(filename).href) };
  loadedScripts.set(name, loaded);
  return loaded;
}

export function loadEntryPoint(entryPoint: string, name: ScriptName = 'core'): unknown {
  const { entryPoints } = loadedScripts.get(name) ?? loadScript(name);
  return entryPoints[entryPoint]?.();
}

/** Saves all that V8 has compiled of a script so far. Only the build calls this. */
export function writeCodeCache(name: ScriptName): void {
  const { script } = loadedScripts.get(name) ?? loadScript(name);
  writeFileSync(codeCachePath(name), script.createCachedData());
}
