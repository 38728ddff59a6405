import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../input-error.js';
import { HOST_TAG } from './host-tag.js';
import { errorCode } from './system-error.js';

/** Within a staging folder: where the earlier files wait while the new ones move in. */
const EARLIER = 'earlier';

type Move = readonly [from: string, to: string];

function isSwapping(stagingPath: string): boolean {
  return existsSync(join(stagingPath, EARLIER));
}

function isEmptyFolder(path: string): boolean {
  return existsSync(path) && readdirSync(path).length === 0;
}

/** Either makes all the moves or, after an error, takes back those that it made. */
function moveAll(moves: readonly Move[]): void {
  const made: Move[] = [];
  try {
    for (const move of moves) {
      renameSync(...move);
      made.push(move);
    }
  } catch (error) {
    for (const [from, to] of made.reverse()) {
      renameSync(to, from);
    }
    throw error;
  }
}

/** A hidden folder inside the target folder, and so on the same disk, where files grow until all are complete. */
export class StagingFolder {
  readonly path: string;
  private readonly prefix: string;
  /** The outermost folder that did not exist before. */
  private readonly firstCreated: string | undefined;

  /** `kind` is a word for what is written, such as "run". Writers of different kinds leave each other alone. */
  constructor(
    protected readonly folder: string,
    private readonly kind: string,
  ) {
    this.prefix = `.clustersim-partial-${kind}-${HOST_TAG}-`;
    this.firstCreated = mkdirSync(resolve(folder), { recursive: true });
    this.path = mkdtempSync(join(folder, `${this.prefix}${process.pid}-`));
    this.removeAbandoned((path) => !isSwapping(path));
  }

  /** Puts the one staged file over any of its name, in a single step. */
  replace(name: string): void {
    renameSync(join(this.path, name), join(this.folder, name));
    rmSync(this.path, { recursive: true });
  }

  /**
   * Moves the earlier files out and then the staged ones in, each in the order given, so that the folder never holds
   * some of both. `findLeaving` runs once no other writer can interfere, and may refuse.
   */
  swap(findLeaving: () => readonly string[], entering: readonly string[]): void {
    const { folder, path, kind } = this;
    mkdirSync(join(path, EARLIER));
    if (this.others().some((other) => isSwapping(other) && this.isAlive(other))) {
      const problem = `another ${kind} is writing to this folder`;
      throw new InputError(problem, `Give each ${kind} its own --out.`, { file: folder });
    }
    const leaving = findLeaving().filter((name) => existsSync(join(folder, name)));
    moveAll([
      ...leaving.map((name): Move => [join(folder, name), join(path, EARLIER, name)]),
      ...entering.map((name): Move => [join(path, name), join(folder, name)]),
    ]);
    rmSync(path, { recursive: true });
    this.removeAbandoned(() => true);
  }

  /** Leaves things as they were before. */
  discard(): void {
    const holdsEarlierFiles = isSwapping(this.path) && readdirSync(join(this.path, EARLIER)).length > 0;
    if (!holdsEarlierFiles) {
      rmSync(this.path, { recursive: true, force: true });
    }
    let folder = resolve(this.folder);
    while (this.firstCreated !== undefined && folder.startsWith(this.firstCreated) && isEmptyFolder(folder)) {
      rmdirSync(folder);
      folder = dirname(folder);
    }
  }

  private others(): string[] {
    const names = readdirSync(this.folder).filter((name) => name.startsWith(this.prefix));
    return names.map((name) => join(this.folder, name)).filter((path) => path !== this.path);
  }

  private isAlive(stagingPath: string): boolean {
    const pid = Number.parseInt(basename(stagingPath).slice(this.prefix.length), 10);
    try {
      return pid !== process.pid && process.kill(pid, 0);
    } catch (error) {
      return errorCode(error) !== 'ESRCH';
    }
  }

  /** A killed process cannot clear up after itself. */
  private removeAbandoned(mayRemove: (path: string) => boolean): void {
    for (const path of this.others()) {
      try {
        if (!this.isAlive(path) && mayRemove(path)) {
          rmSync(path, { recursive: true, force: true });
        }
      } catch {
        // It may be another user's, and it is not in this writer's way.
      }
    }
  }
}
