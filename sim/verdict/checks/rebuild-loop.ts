import { type FileId, NONE, type TaskId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { counted, formatDuration, listSome, toSeconds } from '../../input/text/quantities.js';
import { FILE_EVENTS, RecordKind, type TraceRecord, WORKER_EVENTS } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { type Ending, nameTasks } from './finding.js';
import {
  CYCLES_OF_REST,
  CYCLES_TO_GIVE_UP,
  CYCLES_TO_JUDGE,
  CYCLES_TO_STOP,
  describePeriod,
  gapsUs,
  noteCycle,
} from './retry-cycles.js';

const DELETED = FILE_EVENTS.indexOf('deleted');
const NAMES_SHOWN = 4;

/** The recomputations of one task's outputs. */
interface Rebuilds {
  readonly producer: TaskId;
  file: FileId;
  fewestTriesLeft: number;
  /** Those that no budget counted, since the workload last advanced. */
  cycles: number;
  progressAtLastCycle: number;
  readonly timesUs: number[];
  lastLoss: string | undefined;
}

/** Finds files that are recomputed again and again, with nothing counting down, while no task gets to read them. */
export class RebuildLoopCheck {
  private readonly byProducer: Map<TaskId, Rebuilds> = new Map();
  private mostCycles: number = 0;
  private lastWorkerEvent: Pick<TraceRecord, 'host' | 'code' | 'timeUs'> | undefined = undefined;

  constructor(private readonly ledger: Ledger) {
    ledger.trace.on(RecordKind.Recovery, ({ detail: producer, file }) => {
      getOrCreate(this.byProducer, producer, () => newRebuilds(producer)).file = file;
    });
    ledger.trace.on(RecordKind.Worker, ({ host, code, timeUs }) => {
      this.lastWorkerEvent = { host, code, timeUs };
    });
    ledger.trace.on(RecordKind.File, (record) => {
      if (record.code === DELETED) {
        this.fileDeleted(record);
      }
    });
  }

  /** Takes a recovery task's first move to READY, which says how many more may follow it. */
  rebuildBegan({ task, timeUs, value: triesLeft }: TraceRecord): void {
    const rebuilds = this.byProducer.get(this.ledger.tasks.program(task));
    if (rebuilds === undefined) {
      return;
    }
    if (triesLeft !== NONE && triesLeft < rebuilds.fewestTriesLeft) {
      rebuilds.fewestTriesLeft = triesLeft;
      return;
    }
    if (rebuilds.progressAtLastCycle !== this.progress) {
      rebuilds.progressAtLastCycle = this.progress;
      rebuilds.cycles = 0;
      rebuilds.timesUs.length = 0;
    }
    rebuilds.cycles += 1;
    noteCycle(rebuilds, timeUs);
    this.mostCycles = Math.max(this.mostCycles, rebuilds.cycles);
  }

  /** `undisturbedUs` is how long no task has ended and nothing has been due from outside. */
  isHopeless(nowUs: number, undisturbedUs: number): boolean {
    const worst = this.mostCycles < CYCLES_TO_STOP ? undefined : this.looping(nowUs)[0];
    if (worst === undefined || worst.cycles < CYCLES_TO_STOP) {
      return false;
    }
    // A rebuild may take longer than any timeout.
    const stallThresholdUs = Math.max(this.ledger.facts.stallThresholdUs, CYCLES_TO_JUDGE * Math.max(...gapsUs(worst)));
    return worst.cycles >= CYCLES_TO_GIVE_UP || (undisturbedUs >= stallThresholdUs && !this.isWorkloadRunning());
  }

  finding({ stoppedBy, nowUs }: Ending): Finding | undefined {
    const looping = stoppedBy === 'drained' ? [] : this.looping(nowUs);
    const worst = looping[0];
    if (worst === undefined) {
      return undefined;
    }
    const { names } = this.ledger;
    const readers = this.waitingReaders(looping);
    const tasks = nameTasks(this.ledger, readers);
    const files = looping.slice(0, NAMES_SHOWN).map(({ file }) => names.file(file));
    const waiting = readers.length === 0 ? '' : ` Waiting: ${listSome(tasks, NAMES_SHOWN, readers.length)}.`;
    return {
      kind: 'livelock',
      message: `${counted(looping.length, 'file is', 'files are')} rebuilt again and again, and lost before use: ${listSome(files, NAMES_SHOWN, looping.length)}.${waiting}`,
      tasks,
      evidence: [
        ...looping.slice(0, NAMES_SHOWN).map((rebuilds) => this.describe(rebuilds)),
        'No limit counts these rebuilds. Meanwhile no task of the workload was dispatched, and none ended.',
      ],
      details: {
        count: looping.length,
        rebuilt: looping.slice(0, NAMES_SHOWN).map((rebuilds) => ({
          file: names.file(rebuilds.file),
          producer: names.task(rebuilds.producer),
          laps: rebuilds.cycles,
          lastLapSeconds: gapsUs(rebuilds).map(toSeconds),
        })),
      },
    };
  }

  /** Rises whenever a task of the workload is dispatched or ends. Recovery tasks do not count. */
  private get progress(): number {
    return this.ledger.tasks.attemptCount + this.ledger.tasks.endedCount;
  }

  /** Most cycles first. */
  private looping(nowUs: number): Rebuilds[] {
    const isLooping = (rebuilds: Rebuilds): boolean =>
      rebuilds.cycles >= CYCLES_TO_JUDGE &&
      rebuilds.progressAtLastCycle === this.progress &&
      nowUs - (rebuilds.timesUs.at(-1) as number) <= CYCLES_OF_REST * Math.max(...gapsUs(rebuilds));
    return [...this.byProducer.values()]
      .filter(isLooping)
      .sort((a, b) => b.cycles - a.cycles || a.producer - b.producer);
  }

  private isWorkloadRunning(): boolean {
    const { tasks } = this.ledger;
    let rebuilding = 0;
    for (const copy of tasks.copies.keys()) {
      rebuilding += tasks.processCounts.get(copy);
    }
    return tasks.runningProcesses > rebuilding;
  }

  /** The tasks that read these files, or wait for a lost one that is made from them. */
  private waitingReaders(looping: readonly Rebuilds[]): TaskId[] {
    const { tasks } = this.ledger;
    const producers = new Set(looping.map(({ producer }) => producer));
    const waits = (task: TaskId): boolean =>
      tasks.reason(task) === 'input-lost' ||
      this.ledger.spec(task).inputs.some((input) => producers.has(input.producer));
    return tasks.unfinished().filter((task) => task < tasks.count && waits(task));
  }

  private fileDeleted({ file, host, timeUs }: TraceRecord): void {
    const { facts, names, workers } = this.ledger;
    const rebuilds = this.byProducer.get(facts.workload.files[file]?.producer ?? NONE);
    if (rebuilds?.file !== file) {
      return;
    }
    const event = this.lastWorkerEvent;
    const wentWithWorker = !workers.isUp(host) && event?.host === host;
    const cause = wentWithWorker ? WORKER_EVENTS[event.code] : 'deleted it';
    rebuilds.lastLoss = `at ${formatDuration(timeUs)}, when ${names.host(host)} ${cause}`;
  }

  private describe(rebuilds: Rebuilds): string {
    const { file, cycles, lastLoss } = rebuilds;
    const loss = lastLoss === undefined ? '' : ` It was last lost ${lastLoss}.`;
    return `${this.ledger.names.file(file)} has been rebuilt ${counted(cycles, 'time')}, every ${describePeriod(rebuilds)}.${loss}`;
  }
}

function newRebuilds(producer: TaskId): Rebuilds {
  return {
    producer,
    file: NONE,
    fewestTriesLeft: Infinity,
    cycles: 0,
    progressAtLastCycle: NONE,
    timesUs: [],
    lastLoss: undefined,
  };
}
