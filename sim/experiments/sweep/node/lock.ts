import { randomInt } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../../input/input-error.js';
import { HOST_TAG } from '../../../input/node/host-tag.js';
import { errorCode } from '../../../input/node/system-error.js';
import { namesIn } from '../../../scenario/node/bundled.js';

const PREFIX = '.clustersim-lock-';
const TOUCH_MS = 5000;
const ABANDONED_AFTER_MS = 60_000;
const TRIES = 4;
const LONGEST_PAUSE_MS = 50;

let locksTaken = 0;

/** A killed process keeps its id until its parent asks after it, which in a container may be never. */
function isZombie(pid: number): boolean {
  const path = `/proc/${pid}/stat`;
  return existsSync(path) && /\) Z [^)]*$/.test(readFileSync(path, 'latin1'));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** On this host the process can be asked. One on another host shows that it lives by touching its lock. */
function isHeld(folder: string, name: string): boolean {
  const [host, pid] = name.slice(PREFIX.length).split('-');
  if (host === HOST_TAG) {
    return isRunning(Number(pid));
  }
  const touchedMs = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - touchedMs < ABANDONED_AFTER_MS;
}

export function isLocked(folder: string): boolean {
  return namesIn(folder).some((name) => name.startsWith(PREFIX) && isHeld(folder, name));
}

/** Clears away the locks of the dead, and gives one of the living. */
function findRival(folder: string, own: string): string | undefined {
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(PREFIX) && entry !== own)) {
    if (isHeld(folder, name)) {
      return name;
    }
    rmSync(join(folder, name), { force: true });
  }
  return undefined;
}

/**
 * Each contender leaves its own file and then looks for others', so at most one can find itself alone. Two that meet
 * both step back, and try again. Returns a function that unlocks.
 */
export async function lockFolder(folder: string, noun: string = 'sweep'): Promise<() => void> {
  const own = `${PREFIX}${HOST_TAG}-${process.pid}-${locksTaken++}`;
  const path = join(folder, own);
  for (let tries = 1; ; tries++) {
    writeFileSync(path, '');
    const rival = findRival(folder, own);
    if (rival === undefined) {
      const timer = setInterval(() => utimes(path, new Date(), new Date(), () => undefined), TOUCH_MS).unref();
      return (): void => {
        clearInterval(timer);
        rmSync(path, { force: true });
      };
    }
    rmSync(path);
    if (tries === TRIES) {
      const hint = `Wait for it, or choose another folder for --out. If none is running, remove ${rival} there.`;
      throw new InputError(`another ${noun} is writing to this folder`, hint, { file: folder });
    }
    await sleep(randomInt(LONGEST_PAUSE_MS));
  }
}
