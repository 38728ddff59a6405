import { statSync } from 'node:fs';
import { join } from 'node:path';
import { RUN_FILES } from './file-names.js';

/** Whether this is a folder's trace, and the user has put a named pipe in its place. A run writes into it, and leaves it. */
export function isPipedTrace(folder: string, name: string = RUN_FILES.trace): boolean {
  try {
    return name === RUN_FILES.trace && statSync(join(folder, name)).isFIFO();
  } catch {
    return false;
  }
}
