import { createHash, type Hash } from 'node:crypto';
import { basename, extname } from 'node:path';
import { InputError } from '../../input/input-error.js';
import { type OpenText, openLines } from '../../input/node/open-lines.js';
import { printable } from '../../input/quote.js';
import { counted, listSome } from '../../input/text/quantities.js';
import { asWorkload, isFluxEventlog, isTransactionsLog, type LogWorkload } from '../logs/as-workload.js';
import { FluxEventlogs } from '../logs/flux/eventlogs.js';
import type { History } from '../logs/history.js';
import { readTaskGraph } from '../logs/taskvine/task-graph.js';
import { readTransactions } from '../logs/taskvine/transactions.js';
import { findJobLogReader } from '../readers/readers.js';
import {
  findTaskGraph,
  findTransactions,
  isEmptyFile,
  isFolder,
  jobFilesIn,
  jobNameOf,
  noLogIn,
} from './log-folder.js';

/** A folder in which none of the first so many files is an eventlog is not taken for a folder of them. */
const FILES_TO_TRY = 20;

export interface LoadedLog {
  readonly history: History;
  /** Of all the files that were read. */
  readonly sha256: string;
  /** False for a pipe. */
  readonly canBeReopened: boolean;
}

function readAndHash<Contents>(text: OpenText, hash: Hash, read: (text: OpenText) => Contents): Contents {
  try {
    const contents = read(text);
    hash.update(text.sha256());
    return contents;
  } finally {
    text.close();
  }
}

/** Undefined for a file that is something else, or is empty or not text. */
function openEventlog(path: string): OpenText | undefined {
  try {
    const text = openLines(path);
    if (isFluxEventlog(text.head)) {
      return text;
    }
    text.close();
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
  }
  return undefined;
}

function readEventlogFolder(folder: string, hash: Hash): History {
  const eventlogs = new FluxEventlogs();
  const jobs = new Set<string>();
  const others: string[] = [];
  const endings = new Set<string>();
  const emptyEndings: string[] = [];
  for (const { path, job } of jobFilesIn(folder)) {
    const text = openEventlog(path);
    if (text === undefined) {
      others.push(printable(path));
      emptyEndings.push(...(isEmptyFile(path) ? [extname(path)] : []));
      continue;
    }
    const id = jobs.has(job) ? basename(path) : job;
    if (jobs.has(id)) {
      throw new InputError(`two eventlogs are of the job ${printable(id)}`, 'Remove one.', { file: text.file });
    }
    jobs.add(id);
    endings.add(extname(path));
    readAndHash(text, hash.update(id), () => eventlogs.add(id, text));
  }
  if (jobs.size === 0) {
    throw noLogIn(printable(folder));
  }
  const passedOver = `Passed over ${counted(others.length, 'file')} with no readable eventlog: ${listSome(others, 3)}.`;
  const history = eventlogs.history(printable(folder), others.length === 0 ? [] : [passedOver]);
  // An empty file that is named like the eventlogs is a job's, cut off before its first line.
  return emptyEndings.some((ending) => endings.has(ending)) ? { ...history, isCutOff: true } : history;
}

function notALog({ head, file }: OpenText): InputError {
  const format = findJobLogReader(head)?.format;
  const isDocument = head.some((line) => /"(workflow|schemaVersion|workload)"|^workload:/.test(line));
  if (format !== undefined || isDocument) {
    const what = format === undefined ? 'a workflow or a scenario' : `a list of jobs (${format})`;
    return new InputError(`this is ${what}, not a log of events`, 'Use "clustersim run" to simulate it.', { file });
  }
  if (head.some((line) => line.includes('"timestamp"'))) {
    const problem = 'this has events, but does not start with one';
    return new InputError(problem, 'A Flux eventlog has one JSON object to a line, and nothing else.', { file });
  }
  const hint =
    'Give a transactions log of TaskVine or Work Queue, or Flux eventlogs. For a workload, use "clustersim run".';
  return new InputError('this is not a log in a known format', hint, { file });
}

function readLogFile(path: string, text: OpenText, hash: Hash): History {
  if (isFluxEventlog(text.head)) {
    const eventlogs = new FluxEventlogs();
    eventlogs.add(text.canBeReopened ? jobNameOf(path) : 'job', text);
    return eventlogs.history(text.file, []);
  }
  if (!isTransactionsLog(text.head)) {
    throw notALog(text);
  }
  const graphPath = text.canBeReopened ? findTaskGraph(path) : undefined;
  const graph = graphPath === undefined ? undefined : readAndHash(openLines(graphPath), hash, readTaskGraph);
  return readTransactions(text, graph);
}

/** Reads a log's file or folder. A caller that has already opened the file passes it on, as a pipe is read only once. */
export function loadLog(path: string, opened?: OpenText): LoadedLog {
  const hash = createHash('sha256');
  const filePath = opened === undefined && isFolder(path) ? findTransactions(path) : path;
  if (filePath === undefined) {
    return { history: readEventlogFolder(path, hash), sha256: hash.digest('hex'), canBeReopened: true };
  }
  const text = opened ?? openLines(filePath);
  const history = readAndHash(text, hash, () => readLogFile(filePath, text, hash));
  return { history, sha256: hash.digest('hex'), canBeReopened: text.canBeReopened };
}

export function isLogFolder(path: string): boolean {
  if (!isFolder(path)) {
    return false;
  }
  if (findTransactions(path) !== undefined) {
    return true;
  }
  let tried = 0;
  for (const file of jobFilesIn(path)) {
    const text = openEventlog(file.path);
    text?.close();
    if (text !== undefined || ++tried === FILES_TO_TRY) {
      return text !== undefined;
    }
  }
  return false;
}

export function loadLogAsWorkload(path: string, opened?: OpenText): LogWorkload & { readonly sha256: string } {
  const { history, sha256 } = loadLog(path, opened);
  return { ...asWorkload(history), sha256 };
}
