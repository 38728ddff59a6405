import { getOrCreate } from '../../../src/support/maps.js';
import { RECOVERY_MARK } from '../../trace/record.js';
import { isFinalMove, type TraceEntry } from '../../trace/trace-entry.js';
import type { Subject } from './subject.js';

/** The steps of a transfer that its other entries already tell. */
const ROUTINE_MESSAGES: ReadonlySet<string | undefined> = new Set(['stored', 'download', 'get']);
const HOST_KINDS: readonly string[] = ['worker', 'manager', 'worker-belief', 'fault', 'threw'];
const MAX_NAMES_IN_PATTERN = 200;

function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function namePattern(key: string, names: readonly string[]): string[] {
  if (names.length > MAX_NAMES_IN_PATTERN) {
    return [`"${key}":`];
  }
  return names.map((name) => `"${key}":${escapePattern(JSON.stringify(name))}`);
}

/** Matches every line of `trace.jsonl` that a story may need, so that a reader can leave most lines unparsed. */
export function relevantLines({ task, inputs, prerequisites, isComputation, partOf }: Subject): RegExp {
  const kinds = `"kind":"(?:${[...HOST_KINDS, ...(isComputation ? ['batch'] : []), 'end'].join('|')})"`;
  const tasks = namePattern('task', [task, ...prerequisites, ...(partOf === undefined ? [] : [partOf])]);
  return new RegExp([kinds, RECOVERY_MARK, ...tasks, ...namePattern('file', inputs)].join('|'));
}

/** The host that an entry about a file concerns: where the file is, or is meant to go. */
function destinationOf(entry: TraceEntry): string | undefined {
  return entry.type === 'fetch-failed' ? entry.from : (entry.host ?? entry.to);
}

function sourceOf(entry: TraceEntry): string | undefined {
  return entry.kind === 'message' ? entry.about : entry.from;
}

function isClientNews({ kind, message }: TraceEntry): boolean {
  return kind === 'batch' || message === 'channel';
}

/** The beginnings of the faults that have not ended by the last of these entries. */
function faultsInForce(entries: readonly TraceEntry[]): Set<TraceEntry> {
  const beginnings = new Map<string, TraceEntry>();
  for (const entry of entries.filter(({ kind }) => kind === 'fault')) {
    const key = JSON.stringify([entry.fault, entry.host]);
    if (entry.phase === 'began' && entry.type !== 'join') {
      beginnings.set(key, entry);
    } else if (entry.phase === 'ended') {
      beginnings.delete(key);
    }
  }
  return new Set(beginnings.values());
}

function reachAfter(managerChange: TraceEntry | undefined): string {
  return managerChange?.event === 'up' || managerChange?.event === 'resumed' ? 'reachable' : 'unreachable';
}

function hostOf(entry: TraceEntry): string | undefined {
  return entry.kind === 'manager' ? 'manager' : (entry.worker ?? entry.host);
}

function isRoutineJoin(entry: TraceEntry): boolean {
  return entry.event === 'up' || entry.belief === 'joined';
}

/** Takes a whole trace, entry by entry, and keeps what bears on one task. */
export class StoryCollector {
  readonly unfinishedPrerequisites: Set<string>;
  end: TraceEntry | undefined;
  private readonly inputs: ReadonlySet<string | undefined>;
  /** Those that recompute its outputs or its inputs. */
  private readonly recoveryTasks: Set<string | undefined> = new Set();
  private readonly troubledHosts: Set<string | undefined> = new Set();
  /** The tasks of its jobs, if it is a computation. */
  private readonly jobTasks: ReadonlySet<string | undefined>;
  /** Those that have been sent an attempt of it so far. */
  private readonly workers: Set<string | undefined> = new Set();
  private readonly candidates: TraceEntry[] = [];
  /** The manager's last crash, pause or return. */
  private managerChange: TraceEntry | undefined;
  private lastMove: TraceEntry | undefined;

  constructor(readonly subject: Subject) {
    this.inputs = new Set(subject.inputs);
    this.jobTasks = new Set(subject.isComputation ? subject.prerequisites : []);
    this.unfinishedPrerequisites = new Set(subject.prerequisites);
  }

  add(entry: TraceEntry): void {
    if (entry.kind === 'end') {
      this.end = entry;
    } else if (this.isCandidate(entry)) {
      this.candidates.push(entry);
    }
    if (entry.task !== undefined && isFinalMove(entry)) {
      this.unfinishedPrerequisites.delete(entry.task);
    }
  }

  /** Which hosts matter is known only at the end, so this is where the candidates are sifted. */
  entries(): TraceEntry[] {
    const own = this.candidates.filter((entry) => entry.task === this.subject.task);
    const finalMove = own.find(isFinalMove);
    const finalIndex = finalMove === undefined ? Infinity : this.candidates.indexOf(finalMove);
    const whileUnfinished = this.candidates.filter((_, index) => index <= finalIndex);
    const workers = new Set(own.map((entry) => (entry.type === 'dispatch' ? entry.to : entry.worker)));
    workers.delete(undefined);

    const aboutJobs = this.candidates.filter(
      (entry) => this.jobTasks.has(entry.task) || isClientNews(entry) || this.isOfItsComputation(entry),
    );
    const kept = new Set([...own, ...aboutJobs, ...this.fileEntries(whileUnfinished, workers)]);
    for (const entry of this.recoveryEntries(finalIndex)) {
      kept.add(entry);
    }
    const hosts = new Set([...kept].flatMap((entry) => [entry.worker, entry.host, entry.about]));
    const concerned = new Set([...workers, ...hosts, 'manager']);
    concerned.delete(undefined);
    const firstIndex = this.candidates.findIndex((entry) => kept.has(entry));
    const lastIndex = finalMove === undefined ? Infinity : this.candidates.findLastIndex((entry) => kept.has(entry));
    const inForce = faultsInForce(this.candidates.slice(0, Math.max(0, firstIndex)));
    return this.candidates.filter((entry, index) => {
      const isAtFarEnd = entry.peer !== 'manager' && concerned.has(entry.peer);
      const isHostNews = HOST_KINDS.includes(entry.kind) && (concerned.has(hostOf(entry)) || isAtFarEnd);
      const isMeanwhile = firstIndex >= 0 && index > firstIndex && index < lastIndex;
      return kept.has(entry) || (isHostNews && (isMeanwhile || inForce.has(entry)));
    });
  }

  private isCandidate(entry: TraceEntry): boolean {
    const { kind, task, file } = entry;
    if (task === this.subject.task) {
      this.lastMove = kind === 'move' ? entry : this.lastMove;
      if (entry.type === 'dispatch') {
        this.workers.add(entry.to);
      }
      return true;
    }
    if (this.isOfItsJobs(entry) || this.isOfItsComputation(entry)) {
      return true;
    }
    if (kind === 'recovery' && (entry.original === this.subject.task || this.inputs.has(file))) {
      this.recoveryTasks.add(task);
      return true;
    }
    if (task !== undefined) {
      return this.recoveryTasks.has(task) && kind === 'move';
    }
    if (entry.phase === 'hit') {
      return this.isUnderWay && (this.workers.has(entry.host) || this.workers.has(entry.peer));
    }
    if (HOST_KINDS.includes(kind)) {
      return this.isHostNews(entry);
    }
    return this.inputs.has(file) && !ROUTINE_MESSAGES.has(entry.type);
  }

  private get isUnderWay(): boolean {
    return this.lastMove !== undefined && !isFinalMove(this.lastMove);
  }

  /** For a computation: how its jobs' tasks ended, their flags, and what its client does for all computations. */
  private isOfItsJobs(entry: TraceEntry): boolean {
    if (entry.task === undefined) {
      return isClientNews(entry) && this.subject.isComputation === true && this.isUnderWay;
    }
    return this.jobTasks.has(entry.task) && (entry.kind === 'batch' || entry.kind === 'fault' || isFinalMove(entry));
  }

  /** For a job's task: what could have stopped it. */
  private isOfItsComputation(entry: TraceEntry): boolean {
    const isAboutItsEnd = entry.kind === 'cancel-requested' || entry.event === 'scancel' || isFinalMove(entry);
    return isAboutItsEnd && entry.task !== undefined && entry.task === this.subject.partOf;
  }

  /** A worker's arrival is news only after trouble, and its exclusion only while it has the task. */
  private isHostNews(entry: TraceEntry): boolean {
    if (entry.kind === 'manager') {
      this.managerChange = entry;
      return true;
    }
    // Every worker loses and regains its reach with the manager, but no link is cut.
    if (entry.event === reachAfter(this.managerChange) && entry.timeUs === this.managerChange?.timeUs) {
      return false;
    }
    if (entry.belief === 'excluded' || entry.belief === 'readmitted') {
      return this.lastMove?.to === 'RUNNING' && this.lastMove.worker === entry.worker;
    }
    if (isRoutineJoin(entry)) {
      return this.troubledHosts.has(entry.worker);
    }
    this.troubledHosts.add(entry.worker);
    return true;
  }

  /** An input's entries on the task's workers and on their sources; all of them if the input was ever lost. */
  private fileEntries(entries: readonly TraceEntry[], workers: ReadonlySet<string | undefined>): TraceEntry[] {
    const losses = entries.filter((entry) => entry.kind === 'held' || entry.kind === 'recovery');
    const lost = new Set(losses.map((entry) => entry.file));
    const aboutFiles = entries.filter((entry) => entry.task === undefined && entry.file !== undefined);
    const sources = new Map<string | undefined, Set<string | undefined>>();
    for (const entry of aboutFiles) {
      if (workers.has(destinationOf(entry))) {
        getOrCreate(sources, entry.file, () => new Set()).add(sourceOf(entry));
      }
    }
    return aboutFiles.filter((entry) => {
      const isOnSource = entry.host !== undefined && sources.get(entry.file)?.has(entry.host) === true;
      return isOnSource || workers.has(destinationOf(entry)) || lost.has(entry.file);
    });
  }

  /** Once the task has ended, only the recomputing of its own outputs is still its story. */
  private recoveryEntries(finalIndex: number): TraceEntry[] {
    const followed = new Set<string | undefined>();
    return this.candidates.filter((entry, index) => {
      if (entry.kind === 'recovery' && (entry.original === this.subject.task || index <= finalIndex)) {
        followed.add(entry.task);
      }
      return followed.has(entry.task);
    });
  }
}
