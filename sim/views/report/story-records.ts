import { NONE } from '../../../src/protocol/ids.js';
import { append } from '../../../src/support/maps.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { decodeRecord } from '../../trace/decode-record.js';
import { RecordKind, type TraceRecord } from '../../trace/record.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import type { Subject } from '../explain/subject.js';
import { RecordStore } from './record-store.js';

/** Up to the first count all records are kept; up to the second, those that bear on the followed subjects. */
const MOST_RECORDS = { ofAll: 200_000, ofFollowed: 1_200_000 };

const UNTOLD_KINDS: readonly RecordKind[] = [
  RecordKind.Work,
  RecordKind.WorkTime,
  RecordKind.Size,
  RecordKind.Gauge,
  RecordKind.Sample,
];
/** News of hosts, of the batch client and of the run may bear on any task. */
const GENERAL_KINDS: ReadonlySet<RecordKind> = new Set([
  RecordKind.Worker,
  RecordKind.WorkerBelief,
  RecordKind.Fault,
  RecordKind.Recovery,
  RecordKind.Threw,
  RecordKind.End,
]);

function tasksOf({ task, prerequisites, partOf }: Subject): string[] {
  return [task, ...prerequisites, ...(partOf === undefined ? [] : [partOf])];
}

/** Remembers which numbers stand for one of some names, so that no name is made twice. */
function isAmong(names: ReadonlySet<string>, nameOf: (id: number) => string): (id: number) => boolean {
  const answers: Map<number, boolean> = new Map();
  return (id): boolean => {
    if (names.size === 0 || id === NONE) {
      return false;
    }
    if (!answers.has(id)) {
      answers.set(id, names.has(nameOf(id)));
    }
    return answers.get(id) === true;
  };
}

/** Keeps the records that stories are told from, by task and by file, so that each story reads only its own. */
export class StoryRecords {
  /** Whether it has the records of every task, of the followed subjects only, or not even those. */
  coverage: 'all' | 'followed' | 'none' = 'all';
  private readonly store: RecordStore = new RecordStore();
  private readonly general: number[] = [];
  private readonly byTask: Map<string, number[]> = new Map();
  private readonly byFile: Map<string, number[]> = new Map();
  private readonly entries: Map<number, TraceEntry> = new Map();
  private readonly isFollowedTask: (task: number) => boolean;
  private readonly isFollowedFile: (file: number) => boolean;

  constructor(
    private readonly run: WatchedRun,
    followed: readonly Subject[],
  ) {
    this.isFollowedTask = isAmong(new Set(followed.flatMap(tasksOf)), (task) => run.names.task(task));
    this.isFollowedFile = isAmong(new Set(followed.flatMap(({ inputs }) => inputs)), (file) => run.names.file(file));
    for (let kind = 0; kind <= RecordKind.End; kind++) {
      if (!UNTOLD_KINDS.includes(kind)) {
        run.trace.on(kind, (record) => this.add(record));
      }
    }
  }

  /** In the order of the trace: all that a `StoryCollector` could want for the subject, and some more. */
  entriesFor(subject: Subject): TraceEntry[] {
    const news = this.general.map((position) => this.entryAt(position));
    const inputs = new Set<string | undefined>(subject.inputs);
    const copies = news
      .filter(({ kind, original, file }) => kind === 'recovery' && (original === subject.task || inputs.has(file)))
      .map(({ task = '' }) => task);
    const positions = [
      this.general,
      ...[...tasksOf(subject), ...copies].map((task) => this.byTask.get(task) ?? []),
      ...subject.inputs.map((file) => this.byFile.get(file) ?? []),
    ];
    return Array.from(Int32Array.from(new Set(positions.flat())).sort(), (position) => this.entryAt(position));
  }

  /** The tasks that it has records of, in the order of their first. */
  tasks(): Iterable<string> {
    return this.byTask.keys();
  }

  private entryAt(position: number): TraceEntry {
    let entry = this.entries.get(position);
    if (entry === undefined) {
      entry = decodeRecord(this.store.get(position), this.run.names);
      this.entries.set(position, entry);
    }
    return entry;
  }

  private add(record: TraceRecord): void {
    const { kind, task, file } = record;
    const isGeneral =
      task === NONE ? kind === RecordKind.Batch || GENERAL_KINDS.has(kind) : kind === RecordKind.Recovery;
    if (this.coverage === 'none' || (!isGeneral && task === NONE && file === NONE)) {
      return;
    }
    const isFollowed =
      isGeneral ||
      task >= this.run.taskCount ||
      (task === NONE ? this.isFollowedFile(file) : this.isFollowedTask(task));
    if (this.coverage === 'followed' && !isFollowed) {
      return;
    }
    const position = this.store.add(record);
    if (isGeneral) {
      this.general.push(position);
    } else if (task === NONE) {
      append(this.byFile, this.run.names.file(file), position);
    } else {
      append(this.byTask, this.run.names.task(task), position);
    }
    if (position >= MOST_RECORDS.ofAll) {
      this.coverage = position >= MOST_RECORDS.ofFollowed ? 'none' : 'followed';
    }
  }
}
