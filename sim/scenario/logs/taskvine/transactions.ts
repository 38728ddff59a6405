import { NONE } from '../../../../src/protocol/ids.js';
import { InputError } from '../../../input/input-error.js';
import type { LineInput } from '../../../input/line-input.js';
import { counted } from '../../../input/text/quantities.js';
import type { ImportReport } from '../../readers/job-log.js';
import type { History, LoggedTask } from '../history.js';
import { BadLine, CUT_LINE, parseObject, readLines } from '../line-reading.js';
import { type Holding, holdingOf, holdingsOf } from '../peak-use.js';
import { applyTaskGraph, notesOnMissingGraph } from './apply-graph.js';
import { OWN_COMMENT } from './fields.js';
import { shareLibraries } from './function-calls.js';
import { ManagerRun, TRANSACTIONS_FORMAT } from './manager-run.js';
import { sizeWorkers } from './size-workers.js';
import type { TaskGraph } from './task-graph.js';
import { UNSUBMITTED } from './task-line.js';

const WORK_QUEUE_FORMAT = 'Work Queue transactions';
const RECORD = /^\d+\s+\d+\s+(MANAGER|MASTER|WORKER|TASK|CATEGORY|LIBRARY)\s/;
const HEADER = /^#\s*time\s+(manager|master)_pid\s/;

export function isTransactionsLog(head: readonly string[]): boolean {
  return head.some((line) => RECORD.test(line.trimStart()) || HEADER.test(line));
}

/** Early versions queue a library like any other task. */
function libraryHoldings({ libraries, tasks }: ManagerRun): Holding[] {
  return [...libraries.ids].flatMap((id) => {
    const [stay, task] = [libraries.stayOf(id), tasks.byId.get(id)];
    return stay === undefined ? holdingsOf(task === undefined ? [] : [task]) : [holdingOf(stay, NONE)];
  });
}

/** Splits a log into the runs that were appended to it, and keeps the last that has tasks. */
class TransactionsReader {
  private run: ManagerRun | undefined;
  private earlierRun: ManagerRun | undefined;
  private runCount: number = 0;
  private recordCount: number = 0;
  /** An application's message may have any number of lines. */
  private isInMessage: boolean = false;
  private readonly strayLines: number[] = [];
  private readonly ownNames: Map<string, string> = new Map();
  private readonly originals: Map<string, string> = new Map();

  constructor(private readonly file: string) {}

  read(text: string, line: number): void {
    if (text.startsWith('#')) {
      this.readComment(text);
      return;
    }
    const [time = '', pid = '', ...words] = text.split(/\s+/);
    if (!/^\d/.test(time) || (this.isInMessage && !/^\d{7}/.test(time))) {
      this.strayLines.push(line);
      return;
    }
    const epochUs = Number(time);
    this.isInMessage = words[0] === 'APPLICATION';
    const hasEvent = words.length >= 2 || this.isInMessage;
    if (!/^\d+$/.test(time) || !Number.isSafeInteger(epochUs) || !/^\d+$/.test(pid) || !hasEvent) {
      throw new BadLine('a record needs a time in microseconds, a process id and an event');
    }
    if (this.run === undefined || (/^(MANAGER|MASTER)$/.test(words[0] as string) && words.includes('START'))) {
      this.earlierRun = this.lastRunWithTasks;
      this.run = new ManagerRun(this.file, epochUs);
      this.runCount += 1;
    }
    this.run.add(epochUs, words, line);
    this.recordCount += 1;
  }

  history(hasCutLine: boolean, graph: TaskGraph | undefined): History {
    const run = this.lastRunWithTasks;
    if (run === undefined) {
      throw this.noTasks();
    }
    const { tasks, workers, files, hasEnded, nowUs } = run;
    const haveAllLeft = workers.all.every(({ leaveUs }) => leaveUs !== NONE);
    const shutdownUs = workers.undoShutdown(nowUs, hasEnded);
    if (shutdownUs !== NONE) {
      tasks.undoRequeuesFrom(shutdownUs);
    }
    const notes = this.notesOn(run);
    if (!run.isWorkQueue) {
      notes.push(...(graph === undefined ? notesOnMissingGraph(files) : applyTaskGraph(graph, tasks.byId, files)));
    }
    const all = this.namedTasks(run);
    if (all.length === 0) {
      throw this.noTasks();
    }
    const libraries = libraryHoldings(run);
    if (libraries.length > 0) {
      shareLibraries(libraries, all);
    }
    notes.push(...sizeWorkers(workers.all, all, libraries));
    return {
      file: this.file,
      tasks: all.filter((task) => task.original === undefined),
      recoveryTasks: all.filter((task) => task.original !== undefined),
      workers: workers.all,
      files: [...files.byName.values()],
      transfers: files.transfers(),
      endUs: shutdownUs === NONE ? nowUs : shutdownUs,
      isCutOff: !hasEnded && !(haveAllLeft && shutdownUs !== NONE),
      hasRequests: true,
      report: this.report(run, hasCutLine),
      notes,
    };
  }

  private get lastRunWithTasks(): ManagerRun | undefined {
    return this.run !== undefined && this.run.tasks.byId.size > 0 ? this.run : this.earlierRun;
  }

  private noTasks(): InputError {
    return new InputError('the log has no task', 'Check that it was copied in full.', { file: this.file });
  }

  private readComment(text: string): void {
    if (!text.startsWith(`${OWN_COMMENT} {`)) {
      return;
    }
    const { task, worker, name, recovers } = parseObject(text.slice(OWN_COMMENT.length + 1));
    if (typeof name === 'string' && typeof worker === 'string') {
      this.run?.workers.ownNames.set(worker, name);
    } else if (typeof name === 'string' && typeof task === 'number') {
      this.ownNames.set(`${this.runCount} ${task}`, name);
    }
    if (typeof task === 'number' && typeof recovers === 'number') {
      this.originals.set(`${this.runCount} ${task}`, String(recovers));
    }
  }

  /** Leaves out libraries, which serve other tasks and never end by themselves. */
  private namedTasks(run: ManagerRun): LoggedTask[] {
    const byId = run.tasks.byId;
    const kept = new Set<LoggedTask>();
    for (const [id, task] of byId) {
      const key = run === this.run ? `${this.runCount} ${id}` : '';
      const original = task.original ?? byId.get(this.originals.get(key) ?? '');
      task.id = this.ownNames.get(key) ?? id;
      task.original = original !== undefined && kept.has(original) ? (original.original ?? original) : undefined;
      if (!run.libraries.ids.has(id) || task.outputs.length > 0) {
        kept.add(task);
      }
    }
    return [...kept];
  }

  private notesOn({ libraries }: ManagerRun): string[] {
    const notes: string[] = [];
    if (this.runCount > 1) {
      notes.push(`The log holds ${counted(this.runCount, 'run')}. Only the last that has tasks is used.`);
    }
    if (this.strayLines.length > 0) {
      notes.push(
        `Passed over ${counted(this.strayLines.length, 'line')} of other text, from line ${this.strayLines[0]}.`,
      );
    }
    if (libraries.ids.size > 0) {
      notes.push(
        `Left out ${counted(libraries.ids.size, 'library task')}. Function calls count for their share of a library.`,
      );
    }
    return notes;
  }

  private report({ tally, isWorkQueue, libraries }: ManagerRun, hasCutLine: boolean): ImportReport {
    const drops = [
      ['is of another run', this.recordCount - tally.report().read],
      ['is not a record', this.strayLines.length],
      [CUT_LINE, Number(hasCutLine)],
    ] as const;
    for (const [reason, count] of drops) {
      for (let dropped = 0; dropped < count; dropped++) {
        tally.drop(reason);
      }
    }
    const report = { ...tally.report(), format: isWorkQueue ? WORK_QUEUE_FORMAT : TRANSACTIONS_FORMAT };
    const strays = libraries.strayRecordCount;
    const dropped = { ...report.dropped, [UNSUBMITTED]: (report.dropped[UNSUBMITTED] ?? 0) + strays };
    return strays === 0 ? report : { ...report, kept: report.kept - strays, dropped };
  }
}

/** Reads the transactions log of TaskVine or of Work Queue. */
export function readTransactions(input: LineInput, graph?: TaskGraph): History {
  const reader = new TransactionsReader(input.file);
  const hasCutLine = readLines(input, (text, line) => reader.read(text, line));
  return reader.history(hasCutLine, graph);
}
