import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { InputError } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { parseTimeUs } from '../../input/units.js';
import type { Scenario } from '../../scenario/scenario.js';
import { decodeRecord } from '../../trace/decode-record.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import type { RunResult } from '../../verdict/result.js';
import { Simulation } from '../simulation.js';
import { type Invariant, Invariants } from './invariants.js';

/** How a task stands. What has not happened yet is undefined. */
export interface TaskStatus {
  /** As the manager believes it. */
  readonly state: keyof typeof TaskState;
  /** Why it failed or was cancelled, or why it last waited. */
  readonly reason: string | undefined;
  readonly attempts: number;
  /** Of its last attempt. */
  readonly worker: string | undefined;
  readonly submitUs: number | undefined;
  readonly startUs: number | undefined;
  readonly endUs: number | undefined;
}

/** A run that goes only as far as it is told. Stepping changes nothing in its result. */
export interface Run {
  /** The virtual time. */
  readonly nowUs: number;
  /** Whether every task has ended, or the run has stopped short. */
  readonly isOver: boolean;
  /** Runs to the next event that leaves records, and returns them. It returns none once the run has stopped. */
  step(): TraceEntry[];
  /** Runs every event up to and at a time, such as `'90s'`. A bare number is seconds. Returns their records. */
  runTo(time: string | number): TraceEntry[];
  /** Runs to the first event with a record that matches, and returns that record; or to the end, and returns none. */
  runUntil(matches: (record: TraceEntry) => boolean): TraceEntry | undefined;
  task(id: string): TaskStatus;
  /** Runs what is left, and judges the run. */
  result(): RunResult;
}

export interface RunSetup {
  readonly invariants?: Readonly<Record<string, Invariant>> | undefined;
  /** Wraps the simulation's `advance`, as in a watch for hangs. */
  readonly watch?: (simulation: Simulation) => (maxEvents: number) => boolean;
  readonly onRecord?: (record: TraceEntry) => void;
  /** Sees the result once, before it is handed out. */
  readonly onResult?: (result: RunResult) => void;
}

function unlessNone(value: number): number | undefined {
  return value === NONE ? undefined : value;
}

/** It touches no file, so it also runs in a browser. */
export class SteppedRun implements Run {
  private readonly simulation: Simulation;
  private readonly invariants: Invariants;
  private readonly advanceBy: (maxEvents: number) => boolean;
  private hasStopped: boolean = false;
  private isListening: boolean = false;
  private reachedUs: number = 0;
  /** Set only while a caller waits for records, so that a long run keeps none. */
  private collected: TraceEntry[] | undefined = undefined;
  private finalResult: RunResult | undefined = undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly setup: RunSetup = {},
  ) {
    this.invariants = new Invariants(setup.invariants ?? {});
    this.simulation = new Simulation(scenario);
    this.advanceBy = setup.watch?.(this.simulation) ?? ((maxEvents): boolean => this.simulation.advance(maxEvents));
    if (!this.invariants.isEmpty || setup.onRecord !== undefined) {
      this.listen();
    }
  }

  get nowUs(): number {
    return Math.max(this.simulation.nowUs, this.reachedUs);
  }

  get isOver(): boolean {
    return this.hasStopped || this.simulation.endedTasks === this.simulation.taskCount;
  }

  get hasAsyncWork(): boolean {
    return this.simulation.pluginCalls?.hasAsyncWork === true;
  }

  step(): TraceEntry[] {
    return this.collectWhile((records) => records.length === 0);
  }

  runTo(time: string | number): TraceEntry[] {
    const timeUs = parseTimeUs(time);
    const { simulation } = this;
    const isDrained = (): boolean => simulation.nextEventUs === Infinity && !this.isOver;
    const records = this.collectWhile(() => simulation.nextEventUs <= timeUs || isDrained());
    this.reachedUs = this.isOver ? this.reachedUs : Math.max(this.reachedUs, timeUs);
    return records;
  }

  runUntil(matches: (record: TraceEntry) => boolean): TraceEntry | undefined {
    let found: TraceEntry | undefined;
    while (found === undefined && !this.hasStopped) {
      found = this.step().find(matches);
    }
    return found;
  }

  task(id: string): TaskStatus {
    const { workload } = this.scenario;
    const task = workload.findTask(id);
    if (task === undefined) {
      const ids = Array.from({ length: workload.taskCount }, (_, each) => workload.taskName(each));
      throw new InputError(`this run has no task ${quote(id)}`, suggest(id, ids, 'tasks'));
    }
    const { state, reason, attempts, worker, submitUs, startUs, endUs } = this.simulation.taskSummary(task);
    return {
      state: TaskState[state] as TaskStatus['state'],
      reason: reason === 'none' ? undefined : reason,
      attempts,
      worker: worker === NONE ? undefined : this.simulation.names.host(worker),
      submitUs: unlessNone(submitUs),
      startUs: unlessNone(startUs),
      endUs: unlessNone(endUs),
    };
  }

  result(): RunResult {
    if (this.finalResult === undefined) {
      this.advance(Infinity);
      this.finalResult = this.invariants.judge(this.simulation.result(), this.scenario);
      this.setup.onResult?.(this.finalResult);
    }
    return this.finalResult;
  }

  /** Returns whether the run goes on. */
  advance(maxEvents: number): boolean {
    this.hasStopped ||= !this.advanceBy(maxEvents);
    return !this.hasStopped;
  }

  private collectWhile(goesOn: (records: readonly TraceEntry[]) => boolean): TraceEntry[] {
    const records: TraceEntry[] = [];
    this.listen();
    this.collected = records;
    // Starts the run, if this is the first call.
    this.advance(0);
    while (!this.hasStopped && goesOn(records)) {
      this.advance(1);
    }
    this.collected = undefined;
    return records;
  }

  /** Decoding records takes longer than the run, so it waits until somebody wants them. */
  private listen(): void {
    if (!this.isListening) {
      this.isListening = true;
      this.simulation.trace.onEvery((record) => {
        const entry = decodeRecord(record, this.simulation.names);
        this.collected?.push(entry);
        this.invariants.check(entry);
        this.setup.onRecord?.(entry);
      });
    }
  }
}
