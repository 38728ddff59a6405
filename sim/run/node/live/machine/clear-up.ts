import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { ProcessGroups, signalProcess } from './process-groups.js';

/** Each task inherits a file of its worker's folder under this descriptor, by which its descendants are known. */
export const MARK_DESCRIPTOR = 9;
export const MARK_FILE = 'clustersim-mark';

const MAX_SWEEPS = 20;

function isMarkIn(folder: string, path: string): boolean {
  return path.startsWith(folder + sep) && basename(path) === MARK_FILE;
}

function isMarked(pid: string, folder: string): boolean {
  try {
    return isMarkIn(folder, readlinkSync(`/proc/${pid}/fd/${MARK_DESCRIPTOR}`));
  } catch {
    return false;
  }
}

/** Finds those that have left their task's group, as `setsid` does. Only Linux can tell. */
function killMarked(folder: string): void {
  for (let sweep = 0; sweep < MAX_SWEEPS && existsSync('/proc/self/fd'); sweep++) {
    const marked = readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && isMarked(pid, folder));
    if (marked.length === 0) {
      return;
    }
    for (const pid of marked) {
      signalProcess(Number(pid), 'SIGKILL');
    }
  }
}

/** Ends one worker, its tasks and what they have forked, and removes its files. */
export function clearUpWorker(workerFolder: string): void {
  new ProcessGroups(workerFolder).killAll();
  killMarked(workerFolder);
  removeFolder(workerFolder);
}

export function removeFolder(folder: string): void {
  const options = { recursive: true, force: true, maxRetries: 5, retryDelay: 20 };
  try {
    rmSync(folder, options);
  } catch {
    // A task may have made folders that cannot be written to, or a dying one may have added a file.
    spawnSync('chmod', ['-R', 'u+rwX', folder], { stdio: 'ignore' });
    rmSync(folder, options);
  }
}

/** Ends every process of a run, and removes its working folder. */
export function clearUp(workingFolder: string): void {
  for (const name of existsSync(workingFolder) ? readdirSync(workingFolder) : []) {
    new ProcessGroups(join(workingFolder, name)).killAll();
  }
  killMarked(workingFolder);
  removeFolder(workingFolder);
}
