import { basename } from 'node:path';
import { inspect } from 'node:util';

const FRAME = /^\s+at (?:async )?(?:(.+?) \()?(\/.+):(\d+):\d+\)?$/;
const PACKAGES = '/node_modules/';
const FRAMES_SHOWN = 12;

/** A trace must not depend on where it was made. A package's file keeps the package's name. */
export function shortPath(path: string): string {
  return path.includes(PACKAGES) ? path.slice(path.lastIndexOf(PACKAGES) + PACKAGES.length) : basename(path);
}

export interface DescribedError {
  readonly message: string;
  readonly place?: string | undefined;
  readonly traceback?: readonly string[];
}

/** The keys of the protocol's `error`. Installed packages count as the user's: the system under test may be one. */
export function describeError(thrown: unknown, isUsers: (path: string) => boolean): DescribedError {
  if (!(thrown instanceof Error)) {
    return { message: typeof thrown === 'string' ? thrown : inspect(thrown) };
  }
  const frames = String(thrown.stack)
    .split('\n')
    .flatMap((text) => {
      const [, name = '(anonymous)', path = '', line] = FRAME.exec(text) ?? [];
      return isUsers(path) ? [{ name, place: `${shortPath(path)}:${line}` }] : [];
    })
    .slice(0, FRAMES_SHOWN);
  const traceback = frames.map(({ name, place }) => `${place} in ${name}`).reverse();
  return { message: `${thrown.name}: ${thrown.message}`, place: frames[0]?.place, traceback };
}
