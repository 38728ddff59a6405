import { getSystemErrorMap } from 'node:util';
import { InputError } from '../input-error.js';

const HINTS: ReadonlyMap<string | undefined, string> = new Map([
  ['ENOSPC', 'Free some space, or choose a folder on another disk.'],
  ['EDQUOT', 'Free some space, or choose a folder on another disk.'],
  ['EFBIG', 'Raise the limit on the size of a file ("ulimit -f"), or choose another disk.'],
  ['EEXIST', 'A file has this name. Choose a folder.'],
  ['ENOTDIR', 'Part of this path is a file. Choose a folder.'],
]);

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** In the operating system's words, such as "permission denied". Undefined for an error that is not the system's. */
export function systemCause(error: unknown): string | undefined {
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  return errno === undefined ? undefined : (getSystemErrorMap().get(errno)?.[1] ?? errorCode(error));
}

/** A refusal by the operating system is the user's to fix, and becomes an `InputError`. Other errors stay. */
export function explainSystemError(error: unknown, action: string, path: string): unknown {
  const cause = systemCause(error);
  if (cause === undefined) {
    return error;
  }
  const hint = HINTS.get(errorCode(error)) ?? 'Check the path and its permissions.';
  return new InputError(`cannot ${action}: ${cause}`, hint, { file: path });
}
