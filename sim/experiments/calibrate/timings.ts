import type { Scenario } from '../../scenario/scenario.js';
import { isFinalMove, type TraceEntry } from '../../trace/trace-entry.js';

/** The time of a larger file says more about the network than about setting a transfer up. */
export const LARGEST_TIMED_FILE_BYTES = 10_000_000;

/** The kinds of record that `Stopwatch` reads. */
export const TIMED_KINDS: readonly string[] = [
  'submitted',
  'move',
  'held',
  'worker-belief',
  'process-started',
  'process-ended',
  'transfer-started',
  'transfer-ended',
];

/** By how much a process outlasted its task's stated duration. */
export interface Overrun {
  readonly timeUs: number;
  readonly outputs: number;
}

/** Where the time of one run went. The latencies and bandwidth that its scenario states are taken off. */
export interface Timings {
  /** From the first submit to the last final state. */
  makespanUs: number;
  /** Recovery tasks do not count. */
  doneTasks: number;
  /** How long the first task to be sent waited, with a worker there and nothing else happening. */
  firstWaitUs: number | undefined;
  /** From the end of the manager's last piece of work, or from a result's arrival, to the end of this one. */
  readonly dispatchesUs: number[];
  readonly resultsUs: number[];
  /** From the arrival of a task that has no inputs to the start of its process. */
  readonly launchesUs: number[];
  /** Empty unless the durations are stated, and not taken from the run itself. */
  readonly overruns: Overrun[];
  readonly transfersUs: number[];
}

export interface TimedScenario {
  readonly scenario: Scenario;
  readonly hasStatedDurations: boolean;
  /** The scenario's number for a task of the trace. Undefined for a recovery task. */
  findTask(name: string): number | undefined;
}

/** Reads the timings off a run's trace, whether it is simulated, live or from a log. */
export class Stopwatch {
  readonly timings: Timings = {
    makespanUs: 0,
    doneTasks: 0,
    firstWaitUs: undefined,
    dispatchesUs: [],
    resultsUs: [],
    launchesUs: [],
    overruns: [],
    transfersUs: [],
  };
  private readonly speeds: ReadonlyMap<string | undefined, number>;
  private readonly latencyUs: number;
  private readonly bytesPerUs: number;
  /** By attempt: when its dispatch, and later its result, was on the way. */
  private readonly messagesUs: Map<number | undefined, number> = new Map();
  private readonly transferStartsUs: Map<number | undefined, number> = new Map();
  private firstSubmitUs: number | undefined = undefined;
  /** When the manager last sent or finished a task, and when it last got any other cause to schedule. */
  private servedUs: number | undefined = undefined;
  private lastActivityUs: number = 0;

  constructor(private readonly run: TimedScenario) {
    const { workers, managerLink } = run.scenario.cluster;
    const link = workers[0]?.link ?? managerLink;
    this.speeds = new Map(workers.map(({ name, speed }) => [name, speed]));
    this.latencyUs = managerLink.latencyUs + link.latencyUs;
    this.bytesPerUs = link.bytesPerSecond / 1e6;
  }

  readonly read = (entry: TraceEntry): void => {
    switch (entry.kind) {
      case 'submitted':
        this.firstSubmitUs ??= entry.timeUs;
        this.lastActivityUs = entry.timeUs;
        break;
      case 'held':
      case 'worker-belief':
        this.lastActivityUs = entry.timeUs;
        break;
      case 'move':
        this.moved(entry);
        break;
      case 'process-started':
        this.processStarted(entry);
        break;
      case 'process-ended':
        this.processEnded(entry);
        break;
      case 'transfer-started':
        this.transferStartsUs.set(entry.transfer, entry.timeUs);
        break;
      case 'transfer-ended':
        this.transferEnded(entry);
    }
  };

  private moved(entry: TraceEntry): void {
    const { timeUs, to, attempt } = entry;
    if (isFinalMove(entry)) {
      this.timings.makespanUs = timeUs - (this.firstSubmitUs ?? 0);
    }
    if (to === 'RUNNING') {
      this.dispatched(timeUs);
      this.messagesUs.set(attempt, timeUs);
    } else if (to === 'DONE') {
      this.collected(entry);
    } else {
      return;
    }
    this.servedUs = timeUs;
  }

  private dispatched(timeUs: number): void {
    if (this.servedUs === undefined) {
      this.timings.firstWaitUs = timeUs - this.lastActivityUs;
    } else if (this.servedUs >= this.lastActivityUs) {
      this.timings.dispatchesUs.push(timeUs - this.servedUs);
    }
  }

  private collected(entry: TraceEntry): void {
    const sentUs = this.messagesUs.get(entry.attempt);
    const task = this.run.findTask(entry.task ?? '');
    this.messagesUs.delete(entry.attempt);
    this.timings.doneTasks += Number(task !== undefined && isFinalMove(entry));
    if (sentUs === undefined || task === undefined) {
      return;
    }
    if (!this.run.scenario.workload.spec(task).outputs.some(({ returned }) => returned)) {
      this.timings.resultsUs.push(entry.timeUs - Math.max(sentUs + this.latencyUs, this.servedUs ?? 0));
    }
  }

  private processStarted({ timeUs, task: name = '', attempt }: TraceEntry): void {
    const sentUs = this.messagesUs.get(attempt);
    const task = this.run.findTask(name);
    this.messagesUs.delete(attempt);
    if (sentUs !== undefined && task !== undefined && this.run.scenario.workload.spec(task).inputs.length === 0) {
      this.timings.launchesUs.push(timeUs - sentUs - this.latencyUs);
    }
  }

  private processEnded({ timeUs, task: name = '', attempt, worker, reason, ranUs = 0 }: TraceEntry): void {
    const { workload } = this.run.scenario;
    const task = this.run.findTask(name);
    if (reason !== 'success' || task === undefined) {
      return;
    }
    if (workload.spec(task).workers === 1) {
      this.messagesUs.set(attempt, timeUs);
    }
    if (this.run.hasStatedDurations) {
      const statedUs = workload.durationUs(task) / (this.speeds.get(worker) ?? 1);
      this.timings.overruns.push({ timeUs: ranUs - statedUs, outputs: workload.spec(task).outputs.length });
    }
  }

  private transferEnded({ timeUs, transfer, reason, bytes = 0 }: TraceEntry): void {
    const startUs = this.transferStartsUs.get(transfer);
    this.transferStartsUs.delete(transfer);
    if (startUs !== undefined && reason === 'success' && bytes <= LARGEST_TIMED_FILE_BYTES) {
      this.timings.transfersUs.push(timeUs - startUs - this.latencyUs - bytes / this.bytesPerUs);
    }
  }
}
