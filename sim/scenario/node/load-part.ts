import { join } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import type * as Jiti from 'jiti';
import { isDataObject, type Place } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { PACKAGE_ROOT } from '../../input/node/package-root.js';
import { requireLibrary } from '../../input/node/require-library.js';
import { callWatched, TIMED_OUT } from '../../input/node/watchdog.js';
import { printable, quote } from '../../input/quote.js';
import { DEFAULT_TIMEOUT_MS } from '../part.js';
import { describeSchedulerError } from '../part-error.js';

/** jiti ends the message of a syntax error with its place, on a line of its own. Columns count from 0. */
const SYNTAX_ERROR = /^ParseError: (.*?)\s*\n\s*(.+):(\d+):(\d+)\s*$/s;

/** A part gets the copy of the library that is running, even in a folder where the package is not installed. */
const OWN_MODULES = {
  get clustersim(): unknown {
    return requireLibrary(join(PACKAGE_ROOT, 'dist/sim/bin/load.js')).entryPoints.index();
  },
};

/** The files of the parts that this thread has loaded. */
export const loadedPartPaths: Set<string> = new Set();

type Compiled = Map<string, { readonly source: string; readonly code: string }>;

const COMPILED_KEY = 'clustersim compiled parts';

/** Threads that start later get a copy, and so need not load the compiler, which costs as much as a hundred small runs. */
function compile(compiler: Jiti.Jiti, options: Jiti.TransformOptions, isRewritten: boolean): string {
  const compiled = (getEnvironmentData(COMPILED_KEY) as Compiled | undefined) ?? (new Map() as Compiled);
  const key = `${isRewritten} ${options.async} ${options.filename}`;
  const known = compiled.get(key);
  if (known?.source === options.source) {
    return known.code;
  }
  // Without `interopDefault`, the default import of a CommonJS or built-in module is undefined.
  const code = compiler.transform({ ...options, interopDefault: true });
  setEnvironmentData(COMPILED_KEY, compiled.set(key, { source: options.source, code }));
  return code;
}

function loadError(thrown: unknown, path: string, place: Place): InputError {
  const [, problem, file, line, column] = SYNTAX_ERROR.exec(thrown instanceof Error ? thrown.message : '') ?? [];
  if (problem !== undefined && file !== undefined) {
    const location = { file: printable(file), line: Number(line), column: Number(column) + 1 };
    return new InputError(`the part failed to load: ${printable(problem)}`, 'Fix the syntax there.', location);
  }
  const hint = 'Fix the module. It is loaded synchronously, so it cannot use "await" at its top level.';
  return place.error(`the part ${quote(path)} failed to load: ${printable(describeSchedulerError(thrown))}`, hint);
}

/** Runs a user's TypeScript or JavaScript module, and returns its default export. */
export function loadDefaultExport(path: string, place: Place, callTimeoutMs: number, babelPlugin?: object): unknown {
  const timeoutMs = Math.max(callTimeoutMs, DEFAULT_TIMEOUT_MS);
  const { createJiti } = requireLibrary('jiti') as typeof Jiti;
  const compiler = createJiti(import.meta.url, { fsCache: false });
  const load = createJiti(import.meta.url, {
    // The default wraps exports in a proxy, which slows every call into the part.
    interopDefault: false,
    transform: (options) => ({ code: compile(compiler, options, babelPlugin !== undefined) }),
    fsCache: false,
    moduleCache: false,
    virtualModules: OWN_MODULES,
    transformOptions: babelPlugin && { babel: { plugins: [babelPlugin] } },
  });
  loadedPartPaths.add(path);
  let exported: unknown;
  try {
    exported = callWatched(timeoutMs, () => load(path));
  } catch (thrown) {
    throw loadError(thrown, path, place);
  }
  if (exported === TIMED_OUT) {
    const hint = 'Fix the loop at its top level. If it is only slow, raise --scheduler-timeout.';
    throw place.error(`the part ${quote(path)} did not load in ${timeoutMs / 1000} s`, hint);
  }
  return isDataObject(exported) && 'default' in exported ? exported.default : exported;
}
