import type { WorkerId } from '../../src/protocol/ids.js';
import type { Sink } from '../../src/protocol/machine.js';
import type { WorkerInput, WorkerMachine, WorkerOutput } from '../../src/protocol/worker-io.js';
import { buildSeam } from '../../src/seams/context.js';
import { AttemptHolder } from '../../src/support/attempt-holder.js';
import { emitAll } from '../../src/support/output-list.js';
import { WorkerAgent } from '../../src/worker/agent.js';
import type { WorkerSetup } from '../../src/worker/state.js';
import { claimMemory } from '../input/memory.js';
import type { WorkerConfig } from '../scenario/scenario.js';
import { RecordKind, WORKER_EVENTS, type WorkerEvent } from '../trace/record.js';
import { Ailments } from './ailments.js';
import { Disk } from './disk.js';
import type { Process } from './processes.js';
import { TimerTable } from './timer-table.js';
import { applyWorkerOutput } from './worker-outputs.js';
import type { World } from './world.js';

type EndListener = (event: 'crashed' | 'exited', wasDraining: boolean) => void;

/** Its agent, and the manager's record of it. */
const STARTED_WORKER_BYTES = 2500;

const HEARTBEAT_DUE: WorkerInput = { kind: 'heartbeat-due' };

/** One machine of the cluster: the agent that runs on it, and the processes and files that it truly has. */
export class WorkerHost extends AttemptHolder<Process> implements Sink<WorkerOutput> {
  // The fields that every task touches come first, so that they share a cache line.
  private agent: WorkerMachine | undefined = undefined;
  /** While it is paused: how many faults pause it, and the inputs that wait. */
  private paused: { count: number; readonly inputs: WorkerInput[] } | undefined = undefined;
  /** Still set after an exception if it came from the world, and so is no fault of the agent. */
  private isApplying: boolean = false;
  /** Absent until a fault needs it. */
  knownAilments: Ailments | undefined = undefined;
  speed: number = 1;
  incarnation: number = -1;
  upSinceUs: number = 0;
  /** Whether its last end went unnoticed by the hosts that it was connected to. */
  endedSilently: boolean = false;
  isDraining: boolean = false;
  /** False for an elastic worker while the pool has no machine for it. Nothing can start it then. */
  isProvided: boolean = true;
  private isReachable: boolean = true;
  private maxIdleUs: number | undefined = undefined;
  /** The running tasks that span it and other workers. While there are any, it does not exit of its own accord. */
  private holdCount: number = 0;
  private endListeners: EndListener[] | undefined = undefined;
  private lazyDisk: Disk | undefined = undefined;
  private lazyTimers: TimerTable | undefined = undefined;

  constructor(
    protected readonly world: World,
    readonly id: WorkerId,
    readonly config: WorkerConfig,
  ) {
    super();
    this.speed = config.speed;
    this.isProvided = config.elasticity === undefined;
  }

  get nowUs(): number {
    return this.world.engine.nowUs;
  }

  get isUp(): boolean {
    return this.agent !== undefined;
  }

  /** Whether it can send and take in data now. */
  get isActive(): boolean {
    return this.isUp && this.paused === undefined;
  }

  get ailments(): Ailments {
    this.knownAilments ??= new Ailments();
    return this.knownAilments;
  }

  get disk(): Disk {
    this.lazyDisk ??= new Disk(this.world.trace, this.id);
    return this.lazyDisk;
  }

  get timers(): TimerTable {
    this.lazyTimers ??= new TimerTable(this.world.engine, (input) => this.receive(input));
    return this.lazyTimers;
  }

  /** Starts with an empty disk, and says hello to the manager. */
  start(): void {
    if (!this.isUp && this.isProvided) {
      this.boot();
      this.world.liveness.workerStarted(this);
      this.receive(HEARTBEAT_DUE);
      this.passOnIdleLimit();
    }
  }

  /** Ends the agent, its processes and its files. Unless it is silent, the hosts connected to it notice. */
  end(event: 'crashed' | 'exited', isSilent: boolean): void {
    const { processes, streams, liveness, endpoints } = this.world;
    const { isDraining: wasDraining, endListeners = [] } = this;
    liveness.workerEnding(this, isSilent);
    this.agent = undefined;
    this.paused = undefined;
    this.isDraining = false;
    this.endListeners = undefined;
    this.endedSilently = isSilent;
    this.record(event);
    this.lazyTimers?.cancelAll();
    for (const { id } of this.listAttempts()) {
      processes.stop(this, id, 'worker-lost');
    }
    this.lazyDisk?.wipe();
    streams.hostChanged(this.id);
    endpoints.workerEnded(this);
    for (const listener of endListeners) {
      listener(event, wasDraining);
    }
  }

  onNextEnd(listener: EndListener): void {
    this.endListeners = [...(this.endListeners ?? []), listener];
  }

  /** Freezes this incarnation until the function that it returns is called. */
  pause(): () => void {
    const { processes, streams, liveness } = this.world;
    const paused = this.paused ?? { count: 0, inputs: [] };
    this.paused = paused;
    if (paused.count++ === 0) {
      this.record('paused');
      processes.freeze(this);
      streams.hostChanged(this.id);
      liveness.watch(this);
    }
    return (): void => {
      if (this.paused === paused && --paused.count === 0) {
        this.resume(paused.inputs);
      }
    };
  }

  drain(): void {
    this.isDraining = true;
    this.record('draining');
    this.receive({ kind: 'drain' });
  }

  /** Holds for later incarnations too. Returns whether it is the first such order. */
  exitWhenIdle(idleUs: number): boolean {
    const isFirst = this.maxIdleUs === undefined;
    this.maxIdleUs = Math.min(idleUs, this.maxIdleUs ?? Infinity);
    this.passOnIdleLimit();
    return isFirst;
  }

  allocate(): void {
    this.holdCount += 1;
  }

  /** Its idle time counts from here. */
  deallocate(): void {
    if (--this.holdCount === 0) {
      this.passOnIdleLimit();
    }
  }

  exitUnlessHeld(): void {
    if (this.holdCount === 0) {
      this.end('exited', false);
    }
  }

  setReachable(isReachable: boolean): void {
    if (isReachable !== this.isReachable) {
      this.isReachable = isReachable;
      this.record(isReachable ? 'reachable' : 'unreachable');
    }
  }

  receive(input: WorkerInput): void {
    if (this.paused !== undefined) {
      this.paused.inputs.push(input);
      return;
    }
    const agent = this.agent;
    try {
      if (agent?.stepInto !== undefined) {
        agent.stepInto(this, input);
      } else {
        emitAll(this, agent?.step(input, this.nowUs) ?? []);
      }
    } catch (error) {
      if (this.isApplying) {
        throw error;
      }
      this.world.schedulerThrew(this.id, error);
    }
  }

  emit(output: WorkerOutput): void {
    if (this.isUp) {
      this.isApplying = true;
      applyWorkerOutput(this.world, this, output);
      this.isApplying = false;
    }
  }

  private resume(inputs: readonly WorkerInput[]): void {
    const { processes, streams, liveness } = this.world;
    this.paused = undefined;
    this.record('resumed');
    processes.thaw(this);
    for (const input of inputs) {
      this.receive(input);
    }
    streams.hostChanged(this.id);
    liveness.watch(this);
  }

  private passOnIdleLimit(): void {
    const idleUs = this.isDraining ? 0 : this.maxIdleUs;
    if (idleUs !== undefined) {
      this.receive({ kind: 'exit-when-idle', idleUs });
    }
  }

  private boot(): void {
    const { scheduler, costs } = this.world.scenario;
    claimMemory(STARTED_WORKER_BYTES);
    this.incarnation += 1;
    this.upSinceUs = this.world.engine.nowUs;
    this.record('up');
    const setup: WorkerSetup = {
      settings: scheduler,
      worker: this.id,
      incarnation: this.incarnation,
      capacity: this.config.capacity,
      features: this.config.features,
      startupUs: costs.taskStartUs,
      outputWriteUs: costs.outputWriteUs,
    };
    try {
      this.agent = this.buildAgent(setup);
    } catch (error) {
      this.world.schedulerThrew(this.id, error);
    }
  }

  protected buildAgent(setup: WorkerSetup): WorkerMachine {
    const { seams } = this.world.scenario;
    return buildSeam(seams.worker, setup, () => new WorkerAgent(setup, seams));
  }

  record(event: WorkerEvent): void {
    const record = this.world.trace.draft(RecordKind.Worker);
    record.host = this.id;
    record.code = WORKER_EVENTS.indexOf(event);
    this.world.trace.commit(record);
  }
}
