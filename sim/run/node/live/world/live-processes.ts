import type { AttemptId, TaskId } from '../../../../../src/protocol/ids.js';
import { type Dispatch, inputsOf, outputsOf } from '../../../../../src/protocol/messages.js';
import type { FileSpec } from '../../../../../src/protocol/task.js';
import type { ProcessExited } from '../../../../../src/protocol/worker-io.js';
import type { Injection } from '../../../../world/faults/injection.js';
import type { HostEvent } from '../../../../world/host.js';
import { Process } from '../../../../world/process.js';
import type { Processes } from '../../../../world/processes.js';
import type { PublicPart } from '../../../../world/services.js';
import type { WorkerHost } from '../../../../world/worker-host.js';
import type { NamedFile, Program } from '../protocol.js';
import type { LiveWorld } from './live-world.js';

/** Says what each attempt is to run, and keeps the record of the processes that workers report. */
export class LiveProcesses implements PublicPart<Processes> {
  private readonly failedRuns: Map<TaskId, number> = new Map();
  private readonly failuresByAttempt: Map<AttemptId, Injection> = new Map();

  constructor(private readonly world: LiveWorld) {}

  programFor(host: WorkerHost, dispatch: Dispatch): Program {
    const { workload } = this.world.scenario;
    const { program: task, attempt, rank } = dispatch;
    const named = ({ id, bytes }: FileSpec): NamedFile => ({ id, bytes, name: workload.fileName(id) });
    const failure = host.faults?.pickFailure();
    const isFailingRun = rank === 0 && (this.failedRuns.get(task) ?? 0) < workload.failingRuns(task);
    if (failure !== undefined) {
      this.failuresByAttempt.set(attempt, failure.injection);
    }
    return {
      taskName: workload.taskName(task),
      command: workload.command(task),
      sleepUs: Math.round(workload.durationUs(task) / host.speed),
      inputs: inputsOf(dispatch).map(named),
      outputs: outputsOf(dispatch).map(named),
      fails: isFailingRun || failure !== undefined,
      killAfterUs: failure?.afterUs ?? Infinity,
    };
  }

  start(host: WorkerHost, dispatch: Dispatch): void {
    const { engine, trace } = this.world;
    new Process(host, dispatch, engine.nowUs, this.failuresByAttempt.get(dispatch.attempt)).begin(trace);
  }

  kill(host: WorkerHost, attempt: AttemptId): void {
    host.processes.find(attempt)?.end(this.world.trace, 'killed');
  }

  exited(host: WorkerHost, { attempt, outcome }: ProcessExited): void {
    const process = host.processes.find(attempt);
    if (process === undefined) {
      return;
    }
    const { task, program, rank } = process.dispatch;
    process.failsBy?.hit({ host: host.id, task });
    if (outcome !== 'success' && process.failsBy === undefined && rank === 0) {
      this.failedRuns.set(program, (this.failedRuns.get(program) ?? 0) + 1);
    }
    process.end(this.world.trace, outcome);
  }

  workerChanged(host: WorkerHost, event: HostEvent): void {
    if (event === 'paused' || event === 'resumed') {
      this.world.worker(host.id).process?.signal(event === 'paused' ? 'SIGSTOP' : 'SIGCONT');
      return;
    }
    for (const process of host.processes.list()) {
      process.end(this.world.trace, 'worker-lost');
    }
  }

  slowdownChanged(): never {
    throw new Error('a live run cannot slow a process');
  }
}
