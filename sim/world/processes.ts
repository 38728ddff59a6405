import type { AttemptId, TaskId } from '../../src/protocol/ids.js';
import type { Dispatch } from '../../src/protocol/messages.js';
import type { ProcessExited } from '../../src/protocol/worker-io.js';
import { NO_EVENT } from '../engine/engine.js';
import type { HostEvent } from './host.js';
import { Process } from './process.js';
import type { Uses } from './services.js';
import type { WorkerHost } from './worker-host.js';

/** Runs tasks' processes for their true durations, which the scheduler never sees. */
export class Processes {
  private readonly failedRuns: Map<TaskId, number> = new Map();
  /** The time that each frozen process still needs at speed 1. */
  private readonly frozenWorkUs: Map<Process, number> = new Map();

  constructor(private readonly world: Uses<'engine' | 'trace' | 'scenario' | 'overheads'>) {}

  start(host: WorkerHost, dispatch: Dispatch): void {
    const { engine, trace, scenario, overheads } = this.world;
    const workUs = scenario.workload.durationUs(dispatch.program);
    const fullUs = overheads.ofProcessUs(dispatch.spec) + Math.round(workUs / host.speed);
    const failure = host.faults?.pickFailure();
    const process = new Process(host, dispatch, engine.nowUs, failure?.injection);
    process.lengthUs = failure === undefined ? fullUs : Math.min(fullUs, failure.afterUs);
    process.exitEvent = engine.after(process.lengthUs, this.exit, process);
    process.begin(trace);
  }

  kill(host: WorkerHost, attempt: AttemptId): void {
    const process = host.processes.find(attempt);
    if (process !== undefined) {
      this.stop(process, 'killed');
    }
  }

  workerChanged(host: WorkerHost, event: HostEvent): void {
    for (const process of host.processes.list()) {
      if (event === 'paused') {
        this.freeze(process);
      } else if (event === 'resumed') {
        this.thaw(process);
      } else {
        this.stop(process, 'worker-lost');
      }
    }
  }

  /** Running processes go on at the speed that the host's faults now allow. */
  slowdownChanged(host: WorkerHost): void {
    const running = host.isActive ? host.processes.list() : [];
    for (const process of running) {
      this.freeze(process);
    }
    host.speed = host.config.speed / host.openFaults().slowdown;
    for (const process of running) {
      this.thaw(process);
    }
  }

  private stop(process: Process, reason: 'killed' | 'worker-lost'): void {
    this.world.engine.cancel(process.exitEvent);
    this.frozenWorkUs.delete(process);
    process.end(this.world.trace, reason);
  }

  private freeze(process: Process): void {
    const { engine } = this.world;
    engine.cancel(process.exitEvent);
    process.exitEvent = NO_EVENT;
    this.frozenWorkUs.set(process, (process.startedUs + process.lengthUs - engine.nowUs) * process.host.speed);
  }

  private thaw(process: Process): void {
    const { engine } = this.world;
    const leftUs = Math.round((this.frozenWorkUs.get(process) as number) / process.host.speed);
    process.lengthUs = engine.nowUs - process.startedUs + leftUs;
    process.exitEvent = engine.after(leftUs, this.exit, process);
    this.frozenWorkUs.delete(process);
  }

  private readonly exit = (process: Process): void => {
    const outcome = this.outcomeOf(process);
    process.end(this.world.trace, outcome);
    process.host.receive<ProcessExited>({ kind: 'process-exited', attempt: process.id, outcome });
  };

  private outcomeOf({ host, dispatch: { task, program, rank }, failsBy }: Process): ProcessExited['outcome'] {
    if (failsBy !== undefined) {
      failsBy.hit({ host: host.id, task });
      return 'task-failed';
    }
    if (host.faults?.refusesWrite(host.id, task)) {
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
