import { type Dirent, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../input/input-error.js';
import { explainSystemError } from '../../input/node/system-error.js';

/** Where TaskVine puts its logs, seen from each of the folders that it makes. */
const TASKVINE_FOLDERS: readonly string[] = ['.', 'vine-logs', join('most-recent', 'vine-logs')];
/** A dump of Flux's store has `job/0000/1a2b/3c00/0000/eventlog`. */
const MAX_DEPTH = 6;
/** Holds a job's other eventlogs. */
const FLUX_GUEST_FOLDER = 'guest';
const EVENTLOG_ENDING = /(\.(eventlog|jsonl|ndjson|json|log|txt))?(\.gz)?$/i;

interface JobFile {
  readonly path: string;
  readonly job: string;
}

function statusOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    // Opening it will say what is wrong.
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statusOf(path)?.isDirectory() === true;
}

export function isEmptyFile(path: string): boolean {
  return statusOf(path)?.size === 0;
}

function findFile(folder: string, name: string): string | undefined {
  return [name, `${name}.gz`].map((candidate) => join(folder, candidate)).find((path) => statusOf(path)?.isFile());
}

export function findTransactions(folder: string): string | undefined {
  return TASKVINE_FOLDERS.map((inner) => findFile(join(folder, inner), 'transactions')).find(Boolean);
}

/** TaskVine buffers the graph, so it may still be empty. */
export function findTaskGraph(logPath: string): string | undefined {
  const path = findFile(dirname(logPath), 'taskgraph');
  return path === undefined || isEmptyFile(path) ? undefined : path;
}

function isNamedEventlog(name: string): boolean {
  return /^eventlog(\.gz)?$/.test(name);
}

/** A file that is only called `eventlog` takes its folder's name. */
export function jobNameOf(path: string): string {
  const name = basename(path);
  return (isNamedEventlog(name) ? basename(dirname(resolve(path))) : name.replace(EVENTLOG_ENDING, '')) || name;
}

function entriesOf(folder: string): Dirent[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw explainSystemError(error, 'list this folder', folder);
  }
}

/** What may be jobs' eventlogs: each file of the folder itself, and each one further down that is called `eventlog`. */
export function* jobFilesIn(folder: string, steps: readonly string[] = []): Generator<JobFile> {
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    const status = entry.isSymbolicLink() ? statusOf(path) : entry;
    if (entry.isDirectory() || (steps.length === 0 && status?.isDirectory())) {
      if (steps.length < MAX_DEPTH && entry.name !== FLUX_GUEST_FOLDER) {
        yield* jobFilesIn(path, [...steps, entry.name]);
      }
    } else if (status?.isFile() && steps.length === 0) {
      yield { path, job: jobNameOf(path) };
    } else if (status?.isFile() && isNamedEventlog(entry.name)) {
      yield { path, job: steps.join('.') };
    }
  }
}

export function noLogIn(folder: string): InputError {
  const hint = 'Give a folder with a "transactions" log, or with a Flux eventlog for each job.';
  return new InputError('this folder holds no log', hint, { file: folder });
}
