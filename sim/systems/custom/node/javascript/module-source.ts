import { readFileSync } from 'node:fs';
import type * as Jiti from 'jiti';
import { requireLibrary } from '../../../../input/node/require-library.js';
import { errorCode } from '../../../../input/node/system-error.js';

/** What a system's process may send before an answer. Babel stays out of that process, where it would slow counting. */
export interface ModuleRequest {
  readonly kind: 'module';
  readonly id: string;
  readonly from: string;
}

export type ModuleAnswer =
  | { readonly path: string; readonly code: string }
  | { readonly problem: string; readonly errorCode?: string | undefined };

const TYPESCRIPT = /\.[cm]?ts$/;
const MAY_BE_ESM = /\b(import|export)\b/;
/** In place of code that does not parse, jiti gives an assignment of the error. */
const PARSE_FAILURE = 'exports.__JITI_ERROR__ = ';

function toCommonJs(jiti: Jiti.Jiti, path: string): ModuleAnswer {
  if (path.endsWith('.node')) {
    return { problem: `the native module ${path} cannot be simulated` };
  }
  const source = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  if (path.endsWith('.json')) {
    return { path, code: `module.exports = JSON.parse(${JSON.stringify(source)});` };
  }
  const ts = TYPESCRIPT.test(path);
  const code = ts || MAY_BE_ESM.test(source) ? jiti.transform({ source, filename: path, ts }) : source;
  if (!code.startsWith(PARSE_FAILURE)) {
    return { path, code };
  }
  const { line, message } = JSON.parse(code.slice(PARSE_FAILURE.length)) as { line: number; message: string };
  return { problem: `${path}:${line}: ${message.split('\n')[0]?.trim()}` };
}

/** Finds a module as Node or TypeScript would, and gives it as CommonJS with every line in its place. */
export function moduleSource({ id, from }: ModuleRequest): ModuleAnswer {
  const { createJiti } = requireLibrary('jiti') as typeof Jiti;
  const jiti = createJiti(from, { fsCache: false, interopDefault: true });
  try {
    return toCommonJs(jiti, jiti.resolve(id));
  } catch (thrown) {
    return { problem: String((thrown as Error).message.split('\n')[0]), errorCode: errorCode(thrown) };
  }
}
