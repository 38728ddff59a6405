import { readSync } from 'node:fs';
import { CLIENT, MANAGER, NONE } from '../../../../src/protocol/ids.js';
import { TraceLineParser } from '../../../trace/jsonl/line-parser.js';
import { NameBook } from '../../../trace/jsonl/name-book.js';
import type { TraceNames } from '../../../trace/record.js';
import { BUILTIN_MESSAGE_TYPES, RECOVERY_MARK } from '../../../trace/record.js';
import { Trace } from '../../../trace/trace.js';
import type { TaskCounts } from '../../../verdict/result.js';
import type { WatchedRun } from '../../observed-run.js';
import type { SavedFacts } from './read-facts.js';
import { MAX_LINE_LENGTH, parseEntry, readTrace, withTrace } from './read-trace.js';
import { damaged } from './refusals.js';

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 0x0a;

function workersInTrace(folder: string): string[] {
  const names = new Set<string | undefined>();
  readTrace(folder, /"kind":"worker/, ({ worker }) => names.add(worker));
  return [...names].filter((name) => name !== undefined);
}

/** Gives a file in pieces that each end with a line. */
function* wholeLines(descriptor: number, onTooLong: () => Error): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(MAX_LINE_LENGTH + CHUNK_BYTES + 1);
  let held = 0;
  for (let size = CHUNK_BYTES; size > 0; ) {
    size = readSync(descriptor, buffer, held, CHUNK_BYTES, null);
    held += size;
    if (size === 0) {
      buffer[held++] = NEWLINE;
    }
    const end = buffer.lastIndexOf(NEWLINE, held - 1) + 1;
    yield buffer.subarray(0, end);
    held = buffer.copy(buffer, 0, end, held);
    if (held > MAX_LINE_LENGTH) {
      throw onTooLong();
    }
  }
}

/** A folder's trace as a run that can be watched again. Add listeners to `trace`, and then call `play`. */
export class SavedTrace implements WatchedRun {
  nowUs: number = 0;
  readonly trace: Trace = new Trace(this);
  readonly names: TraceNames;
  readonly taskCount: number;
  readonly endedTasks: number;
  readonly workerCount: number;
  private readonly tasks: NameBook;
  private readonly parser: TraceLineParser;
  private recoveryCount: number = 0;

  constructor(
    private readonly folder: string,
    { total, unfinished }: TaskCounts,
    facts: SavedFacts | undefined,
  ) {
    const workload = facts?.workload;
    const workers = facts?.workers.map(({ name }) => name) ?? workersInTrace(folder);
    const hosts = new NameBook(workers.length, (worker) => workers[worker] ?? '');
    const files = new NameBook(workload?.files.length, (file) => workload?.fileName(file) ?? '');
    const labels = new NameBook(BUILTIN_MESSAGE_TYPES.length, (code) => BUILTIN_MESSAGE_TYPES[code] ?? '');
    const tasks = new NameBook(workload?.taskCount, (task) => workload?.taskName(task) ?? '');
    hosts.numberFor('manager', MANAGER);
    hosts.numberFor('client', CLIENT);
    this.tasks = tasks;
    this.taskCount = total;
    this.endedTasks = total - unfinished;
    this.workerCount = workers.length;
    this.names = {
      task: (task): string => tasks.nameOf(task),
      host: (host): string => hosts.nameOf(host),
      file: (file): string => files.nameOf(file),
      label: (label): string => labels.nameOf(label),
    };
    const task = { index: tasks.index, numberFor: (name: string): number => this.taskNumber(name) };
    this.parser = new TraceLineParser(this.trace, this, { task, host: hosts, file: files, label: labels });
  }

  /** Recovery tasks are numbered after the workload's, as in a run. */
  taskNumber(name: string): number {
    const isNewCopy = name.includes(RECOVERY_MARK) && this.tasks.index.numberOf(name) === NONE;
    return this.tasks.numberFor(name, isNewCopy ? this.taskCount + this.recoveryCount++ : undefined);
  }

  play(): void {
    withTrace(this.folder, (descriptor, file) => {
      let line = 1;
      const tooLong = (): Error => damaged('this line is far too long for a record', { file, line });
      for (const bytes of wholeLines(descriptor, tooLong)) {
        for (let start = 0; start < bytes.length; line++) {
          let next = this.parser.addBytes(bytes, start);
          if (next === NONE) {
            next = bytes.indexOf(NEWLINE, start) + 1;
            if (line > 1 && !this.addText(bytes.toString('utf8', start, next))) {
              throw damaged('this line is not a record of a trace, or is out of order', { file, line });
            }
          }
          start = next;
        }
      }
    });
  }

  private addText(text: string): boolean {
    const entry = parseEntry(text);
    return entry === undefined ? text.trim() === '' : this.parser.addEntry(entry);
  }
}
