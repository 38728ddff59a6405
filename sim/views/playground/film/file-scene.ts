import type { FileId, TaskId } from '../../../../src/protocol/ids.js';
import { isFinal } from '../../../../src/protocol/task-state.js';
import { ByteColumn } from '../../../../src/support/columns.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import type { WatchedRun } from '../../../run/observed-run.js';
import type { Workload } from '../../../scenario/workload/workload.js';
import { messageCode, RecordKind, type TraceRecord, WORKER_EVENTS } from '../../../trace/record.js';
import { Copy, FileLedger } from '../../../verdict/ledger/file-ledger.js';
import type { TaskLedger } from '../../../verdict/ledger/task-ledger.js';
import type { Holding, Presence, Wire } from './film.js';
import { Holdings } from './holdings.js';

const MOST_ON_A_WORKER = 16;

/** Where the files that still matter are believed to be and truly are, and which are on their way. */
export class FileScene {
  readonly byWorker: readonly Holdings[];
  private readonly ledger: FileLedger;
  private readonly readersLeft: number[];
  private readonly hasEnded: ByteColumn = new ByteColumn(0);
  /** By destination and file. */
  private readonly fetches: Map<string, Wire> = new Map();
  private readonly arriving: readonly Set<FileId>[];
  /** Tasks that are alike share one list of inputs. */
  private readonly inputSets: Map<object, ReadonlySet<FileId>> = new Map();

  constructor(
    { trace, names }: WatchedRun,
    private readonly workload: Workload,
    private readonly tasks: TaskLedger,
    drawnWorkers: number,
    followedInputs: readonly FileId[],
  ) {
    this.ledger = new FileLedger(trace, workload.files);
    const followed = new Set(followedInputs);
    this.readersLeft = workload.files.map(({ readers }) => readers);
    const describe = (file: FileId): Pick<Holding, 'name' | 'cores' | 'isFollowed'> => {
      return { name: names.file(file), cores: 0, isFollowed: followed.has(file) };
    };
    this.byWorker = Array.from({ length: drawnWorkers }, () => new Holdings(describe, MOST_ON_A_WORKER));
    this.arriving = this.byWorker.map(() => new Set());
    for (const kind of [RecordKind.File, RecordKind.ReplicaBelief]) {
      trace.on(kind, ({ file, host, timeUs }) => this.refresh(file, host, timeUs));
    }
    const onMessage = (type: 'get' | 'evict' | 'fetch-failed', listener: (record: TraceRecord) => void): void =>
      trace.onCode(RecordKind.Message, messageCode(type), listener);
    onMessage('get', (record) => this.setFetch(record, record.host, { from: record.peer, kind: 'awaited' }));
    onMessage('fetch-failed', (record) => this.setFetch(record, record.host, undefined));
    onMessage('evict', (record) => this.dropAwaited((key) => key === `${record.peer} ${record.file}`));
    trace.on(RecordKind.TransferStarted, (record) =>
      this.setFetch(record, record.peer, { from: record.host, kind: 'transfer' }),
    );
    trace.on(RecordKind.TransferEnded, (record) => this.setFetch(record, record.peer, undefined));
    trace.on(RecordKind.Worker, ({ host, code }) => {
      if (WORKER_EVENTS[code] === 'crashed' || WORKER_EVENTS[code] === 'exited') {
        this.dropAwaited((key) => key.startsWith(`${host} `));
      }
    });
    trace.on(RecordKind.Recovery, ({ task, timeUs }) => this.addReader(task, 1, timeUs));
    trace.on(RecordKind.Move, ({ task, timeUs }) => {
      if (isFinal(tasks.state(task)) && this.hasEnded.get(task) === 0) {
        this.hasEnded.set(task, 1);
        this.addReader(task, -1, timeUs);
      }
    });
  }

  wires(): Iterable<Wire> {
    return this.fetches.values();
  }

  isReceivingFor(task: TaskId, worker: number): boolean {
    const arriving = this.arriving[worker];
    if (arriving === undefined || arriving.size === 0) {
      return false;
    }
    const { inputs } = this.workload.spec(this.tasks.program(task));
    const wanted = getOrCreate(this.inputSets, inputs, () => new Set(inputs.map(({ id }) => id)));
    for (const file of arriving) {
      if (wanted.has(file)) {
        return true;
      }
    }
    return false;
  }

  private setFetch({ file, timeUs }: TraceRecord, to: number, wire: Omit<Wire, 'to'> | undefined): void {
    if (wire === undefined) {
      this.fetches.delete(`${to} ${file}`);
    } else if (to < this.byWorker.length) {
      this.fetches.set(`${to} ${file}`, { ...wire, to });
    }
    this.arriving[to]?.[wire?.kind === 'transfer' ? 'add' : 'delete'](file);
    this.refresh(file, to, timeUs);
  }

  private dropAwaited(isMeant: (key: string) => boolean): void {
    for (const [key, { kind }] of this.fetches) {
      if (kind === 'awaited' && isMeant(key)) {
        this.fetches.delete(key);
      }
    }
  }

  private isWanted(file: FileId): boolean {
    return this.workload.files[file]?.readers === 0 || (this.readersLeft[file] ?? 0) > 0;
  }

  private addReader(task: TaskId, change: number, nowUs: number): void {
    for (const { id: file } of this.workload.spec(this.tasks.program(task)).inputs) {
      const wasWanted = this.isWanted(file);
      (this.readersLeft[file] as number) += change;
      if (wasWanted !== this.isWanted(file)) {
        for (const worker of this.byWorker.keys()) {
          this.refresh(file, worker, nowUs);
        }
      }
    }
  }

  private refresh(file: FileId, worker: number, nowUs: number): void {
    const presence = (isThere: boolean, isComing: boolean): Presence => {
      if (!this.isWanted(file) || !(isThere || isComing)) {
        return 'absent';
      }
      return isThere ? 'there' : 'coming';
    };
    const has = (part: Copy): boolean => this.ledger.hostsWith(file, part).includes(worker);
    this.byWorker[worker]?.update(
      file,
      {
        belief: presence(has(Copy.BelievedReady), has(Copy.BelievedPending)),
        truth: presence(has(Copy.TrulyThere), this.arriving[worker]?.has(file) === true),
      },
      nowUs,
    );
  }
}
