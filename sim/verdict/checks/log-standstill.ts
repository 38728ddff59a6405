import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { fitsWithin, type Resources } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { NumberColumn } from '../../../src/support/columns.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { counted, formatDuration, listSome, toSeconds } from '../../input/text/quantities.js';
import { RecordKind, reasonCode, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { describeUnfinished } from './evidence.js';
import { type Ending, nameTasks } from './finding.js';

/** The quiet must last this many times the longest success. */
const LONGEST_SUCCESSES_TO_STALL = 10;
/** Four of TaskVine's backoffs. */
const LEAST_QUIET_US = 60_000_000;
const FORSAKEN = reasonCode('forsaken');

/** What the manager has not handed out of a worker. */
interface Room extends Resources {
  readonly isWholeWorker: boolean;
}

function isOnWorker(state: TaskState): boolean {
  return state === TaskState.RUNNING || state === TaskState.WAITING_RETRIEVAL;
}

function without(room: Room, share: Resources): Room {
  return {
    cores: room.cores - share.cores,
    memoryBytes: room.memoryBytes - share.memoryBytes,
    diskBytes: room.diskBytes - share.diskBytes,
    gpus: room.gpus - share.gpus,
    isWholeWorker: false,
  };
}

/** Judges a log that ends before its run does. With no truth to go by, it weighs the quiet against the successes. */
export class LogStandstillCheck {
  /** When each task entered the queue, or was sent to a worker. */
  private readonly sinceUs: NumberColumn = new NumberColumn();
  /** When each worker came, left, or last gained room. */
  private readonly workerChangedUs: NumberColumn = new NumberColumn();
  private lastWorkerChangeUs: number = 0;
  private longestSuccessUs: number = NONE;

  constructor(private readonly ledger: Ledger) {
    ledger.trace.on(RecordKind.Move, (record) => this.moved(record));
    ledger.trace.on(RecordKind.Worker, ({ host, timeUs }) => {
      this.workerChangedUs.set(host, timeUs);
      this.lastWorkerChangeUs = timeUs;
    });
  }

  /** For a log with no circling task. */
  finding(ending: Ending): Finding {
    const { tasks, occupancy } = this.ledger;
    const unfinished = tasks.unfinished();
    const quietFromUs = ending.nowUs - Math.max(LEAST_QUIET_US, LONGEST_SUCCESSES_TO_STALL * this.longestSuccessUs);
    // Before the first success, nothing says how long a task may take.
    const hasYardstick = this.longestSuccessUs !== NONE || !unfinished.some((task) => isOnWorker(tasks.state(task)));
    const isQuiet = hasYardstick && tasks.lastEndUs <= quietFromUs;
    const waiting = unfinished.filter(
      (task) => tasks.state(task) === TaskState.READY && this.sinceUs.get(task) <= quietFromUs,
    );
    if (isQuiet && waiting.length > 0 && occupancy.upCores === 0 && this.lastWorkerChangeUs <= quietFromUs) {
      return this.blocked(ending, waiting, unfinished);
    }
    const stalled = isQuiet ? this.withRoom(waiting, this.roomsSince(quietFromUs, unfinished)) : [];
    return stalled.length > 0 ? this.stall(ending, stalled, unfinished) : this.inconclusive(ending, unfinished);
  }

  private moved({ task, host, timeUs, detail: from, code: to, reason }: TraceRecord): void {
    if (to === TaskState.DONE && !isFinal(from)) {
      this.longestSuccessUs = Math.max(this.longestSuccessUs, timeUs - this.sinceUs.get(task));
    }
    // A forsaken attempt never ran, so giving it back changes nothing.
    if (reason === FORSAKEN) {
      return;
    }
    if (to === TaskState.READY || to === TaskState.RUNNING) {
      this.sinceUs.set(task, timeUs);
    }
    if (isOnWorker(from) && host !== NONE) {
      this.workerChangedUs.set(host, timeUs);
    }
  }

  /** The rooms that have been free at least since that time, with equal ones given once. */
  private roomsSince(timeUs: number, unfinished: readonly TaskId[]): Room[] {
    const { facts, tasks, workers } = this.ledger;
    const rooms = facts.workers.map(({ capacity }): Room => ({ ...capacity, isWholeWorker: true }));
    for (const task of unfinished.filter((task) => isOnWorker(tasks.state(task)))) {
      const worker = tasks.workers.get(task);
      rooms[worker] = without(rooms[worker] as Room, this.ledger.spec(task));
    }
    const free = rooms.filter(
      (room, worker) => room.cores > 0 && workers.isUp(worker) && this.workerChangedUs.get(worker) <= timeUs,
    );
    return [...new Map(free.map((room) => [JSON.stringify(room), room])).values()];
  }

  /** A task that names no cores may want a whole worker. */
  private withRoom(waiting: readonly TaskId[], rooms: readonly Room[]): TaskId[] {
    const answers = new Map<string, boolean>();
    return waiting.filter((task) => {
      const need = this.ledger.spec(task);
      return getOrCreate(answers, [need.cores, need.memoryBytes, need.diskBytes, need.gpus].join(), () =>
        rooms.some((room) => fitsWithin(need, room) && (need.cores > 0 || room.isWholeWorker)),
      );
    });
  }

  private describeQuiet(nowUs: number): string {
    const { lastEndUs, firstSubmitUs } = this.ledger.tasks;
    const quiet = `No task has ended in the last ${formatDuration(nowUs - Math.max(lastEndUs, firstSubmitUs))} of the log`;
    return this.longestSuccessUs === NONE
      ? `${quiet}, and none has succeeded at all.`
      : `${quiet}; the longest success took ${formatDuration(this.longestSuccessUs)}.`;
  }

  private stall({ nowUs }: Ending, stalled: readonly TaskId[], unfinished: readonly TaskId[]): Finding {
    const ledger = this.ledger;
    const tasks = nameTasks(ledger, stalled);
    const sent = unfinished.filter((task) => isOnWorker(ledger.tasks.state(task)));
    const freeCores = sent.reduce((cores, task) => cores - ledger.spec(task).cores, ledger.occupancy.upCores);
    return {
      kind: 'stall',
      message: `${counted(stalled.length, 'task is', 'tasks are')} ready and cores are free, but nothing gets done: ${listSome(tasks, 4, stalled.length)}.`,
      tasks,
      evidence: [
        this.describeQuiet(nowUs),
        `${counted(Math.max(1, freeCores), 'core is', 'cores are')} not given to any task.`,
        `Unfinished tasks: ${describeUnfinished(ledger, unfinished)}.`,
        'A log does not show whether a task waits for an input or for a feature of a worker.',
      ],
      details: {
        count: stalled.length,
        onWorkers: nameTasks(ledger, sent),
        longestSuccessSeconds: this.longestSuccessUs === NONE ? null : toSeconds(this.longestSuccessUs),
      },
    };
  }

  private blocked({ nowUs }: Ending, waiting: readonly TaskId[], unfinished: readonly TaskId[]): Finding {
    const tasks = nameTasks(this.ledger, waiting);
    return {
      kind: 'blocked',
      message: `No worker is connected to run ${listSome(tasks, 4, waiting.length)}.`,
      tasks,
      evidence: [
        `There has been no worker for the last ${formatDuration(nowUs - this.lastWorkerChangeUs)} of the log.`,
        `Unfinished tasks: ${describeUnfinished(this.ledger, unfinished)}.`,
      ],
      details: { 'no-worker': waiting.length },
    };
  }

  private inconclusive({ nowUs }: Ending, unfinished: readonly TaskId[]): Finding {
    const ledger = this.ledger;
    return {
      kind: 'inconclusive',
      message: `The log ends at ${formatDuration(nowUs)}, before the run does, and does not show that it was stuck.`,
      tasks: nameTasks(ledger, unfinished),
      evidence:
        unfinished.length === 0
          ? ['Every task so far has ended, but the log is cut off, so more may have followed.']
          : [`Unfinished tasks: ${describeUnfinished(ledger, unfinished)}.`, this.describeQuiet(nowUs)],
      details: { limit: 'log', atSeconds: toSeconds(nowUs) },
    };
  }
}
