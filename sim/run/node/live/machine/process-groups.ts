import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../../../input/node/system-error.js';

/** A group that has ended already needs no signal. On macOS, one that holds only zombies gives EPERM. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') {
      throw error;
    }
  }
}

function groupsIn(folder: string): number[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  // To `kill`, the groups 0 and 1 mean the caller's own and everyone's.
  return names.map(Number).filter((group) => Number.isInteger(group) && group > 1);
}

/**
 * The process groups of one worker and its tasks, as empty files that are named by their ids.
 * They are on disk so that any process of the run can end them, whichever others have died.
 */
export class ProcessGroups {
  readonly folder: string;
  private readonly closedFolder: string;

  constructor(workerFolder: string) {
    this.folder = join(workerFolder, 'groups');
    this.closedFolder = join(workerFolder, 'groups-closed');
  }

  open(): void {
    mkdirSync(this.folder, { recursive: true });
  }

  add(group: number): void {
    writeFileSync(join(this.folder, String(group)), '');
  }

  kill(group: number): void {
    signalProcess(-group, 'SIGKILL');
    this.forget(group);
  }

  /** For a group that is over, since its id may be given to another. */
  forget(group: number): void {
    rmSync(join(this.folder, String(group)), { force: true });
  }

  list(): number[] {
    return groupsIn(this.folder);
  }

  /** A task enters itself before it does anything, and exits if it cannot. So none escapes by being just born. */
  killAll(): void {
    if (existsSync(this.folder)) {
      renameSync(this.folder, this.closedFolder);
    }
    for (const group of groupsIn(this.closedFolder)) {
      signalProcess(-group, 'SIGKILL');
    }
    rmSync(this.closedFolder, { recursive: true, force: true });
  }
}
