import type { AttemptId, TaskId } from '../../src/protocol/ids.js';
import { type Dispatch, outputsOf } from '../../src/protocol/messages.js';
import type { ProcessExited } from '../../src/protocol/worker-io.js';
import { Assignment } from '../../src/support/assignment.js';
import { type EventHandle, NO_EVENT } from '../engine/engine.js';
import type { Strike } from '../faults/strike.js';
import type { WorkerHost } from './worker-host.js';
import type { World } from './world.js';

export class Process extends Assignment<Process> {
  startedUs: number = 0;
  /** From its start to its exit. It grows while the process is frozen or slowed. */
  lengthUs: number = 0;
  /** The fault that will make it fail. */
  doom: Strike | undefined = undefined;
  exitEvent: EventHandle = NO_EVENT;
}

function storeOutputs(host: WorkerHost, process: Process): void {
  for (const output of outputsOf(process)) {
    host.disk.store(output.id);
  }
}

/** Runs tasks' processes for their true durations, which the scheduler never sees. */
export class Processes {
  private readonly failedRuns: Map<TaskId, number> = new Map();
  /** The time that each frozen process still needs at speed 1. */
  private readonly frozenWorkUs: Map<Process, number> = new Map();
  private readonly spares: Process[] = [];

  constructor(private readonly world: World) {}

  readonly start = (host: WorkerHost, dispatch: Dispatch): void => {
    const { engine, recorder, scenario, overheads } = this.world;
    const workUs = scenario.workload.durationUs(dispatch.program);
    const fullUs = overheads.ofProcessUs(dispatch.spec) + Math.round(workUs / host.speed);
    const failure = host.knownAilments?.pickFailure();
    const lengthUs = failure === undefined ? fullUs : Math.min(fullUs, failure.afterUs);
    const process = this.spares.pop() ?? new Process(dispatch.spec);
    process.assign(dispatch);
    process.startedUs = engine.nowUs;
    process.lengthUs = lengthUs;
    process.doom = failure?.strike;
    process.exitEvent = engine.after(lengthUs, this.exit, process);
    host.addAttempt(process);
    recorder.processStarted(process);
  };

  stop(host: WorkerHost, attempt: AttemptId, reason: 'killed' | 'worker-lost'): void {
    const process = host.findAttempt(attempt);
    if (process !== undefined) {
      const { engine, recorder } = this.world;
      engine.cancel(process.exitEvent);
      this.frozenWorkUs.delete(process);
      host.removeAttempt(process);
      recorder.processEnded(process, reason, engine.nowUs - process.startedUs);
    }
  }

  freeze(host: WorkerHost): void {
    const engine = this.world.engine;
    for (const process of host.listAttempts().filter(({ exitEvent }) => exitEvent !== NO_EVENT)) {
      engine.cancel(process.exitEvent);
      process.exitEvent = NO_EVENT;
      this.frozenWorkUs.set(process, (process.startedUs + process.lengthUs - engine.nowUs) * host.speed);
    }
  }

  thaw(host: WorkerHost): void {
    const engine = this.world.engine;
    for (const process of host.listAttempts()) {
      const leftUs = Math.round((this.frozenWorkUs.get(process) as number) / host.speed);
      process.lengthUs = engine.nowUs - process.startedUs + leftUs;
      process.exitEvent = engine.after(leftUs, this.exit, process);
      this.frozenWorkUs.delete(process);
    }
  }

  /** Slows the worker's processes, running ones too, until the function that it returns is called. */
  slow(host: WorkerHost, factor: number): () => void {
    const slowdown = { factor };
    host.ailments.slowdowns.add(slowdown);
    this.changeSpeed(host);
    return (): void => {
      host.ailments.slowdowns.delete(slowdown);
      this.changeSpeed(host);
    };
  }

  private changeSpeed(host: WorkerHost): void {
    this.freeze(host);
    host.speed = host.config.speed / host.ailments.slowdown;
    if (host.isActive) {
      this.thaw(host);
    }
  }

  private readonly exit = (process: Process): void => {
    const host = this.world.worker(process.worker);
    const outcome = this.outcomeOf(host, process);
    host.removeAttempt(process);
    this.world.recorder.processEnded(process, outcome, process.lengthUs);
    if (outcome === 'success' && process.spec.outputs.length > 0) {
      storeOutputs(host, process);
    }
    this.spares.push(process);
    host.receive({ kind: 'process-exited', attempt: process.id, outcome });
  };

  private outcomeOf(host: WorkerHost, { task, program, rank, doom }: Process): ProcessExited['outcome'] {
    if (doom !== undefined) {
      doom.hit({ host: host.id, task });
      return 'task-failed';
    }
    if (host.knownAilments?.refusesWrite(host.id, task)) {
      return 'disk-full';
    }
    const failingRuns = this.world.scenario.workload.failingRuns(program);
    if (failingRuns === 0 || rank > 0) {
      return 'success';
    }
    const failedSoFar = this.failedRuns.get(program) ?? 0;
    this.failedRuns.set(program, failedSoFar + 1);
    return failedSoFar < failingRuns ? 'task-failed' : 'success';
  }
}
