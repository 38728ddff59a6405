import type { AttemptId, TaskId } from '../../../../src/protocol/ids.js';
import { type Dispatch, inputsOf, outputsOf } from '../../../../src/protocol/messages.js';
import type { FileSpec } from '../../../../src/protocol/task.js';
import type { ProcessExited } from '../../../../src/protocol/worker-io.js';
import type { Strike } from '../../../faults/strike.js';
import type { TraceReason } from '../../../trace/record.js';
import { Process, type Processes } from '../../../world/processes.js';
import type { WorkerHost } from '../../../world/worker-host.js';
import type { Face } from '../../../world/world.js';
import type { NamedFile, Program } from '../protocol.js';
import type { LiveWorld } from './live-world.js';

/** Says what each attempt is to run, and keeps the record of the processes that workers report. */
export class LiveProcesses implements Face<Processes> {
  private readonly failedRuns: Map<TaskId, number> = new Map();
  private readonly dooms: Map<AttemptId, Strike> = new Map();

  constructor(private readonly world: LiveWorld) {}

  programFor(host: WorkerHost, dispatch: Dispatch): Program {
    const { workload } = this.world.scenario;
    const { program: task, attempt, rank } = dispatch;
    const named = ({ id, bytes }: FileSpec): NamedFile => ({ id, bytes, name: workload.fileName(id) });
    const failure = host.knownAilments?.pickFailure();
    const isFailingRun = rank === 0 && (this.failedRuns.get(task) ?? 0) < workload.failingRuns(task);
    if (failure !== undefined) {
      this.dooms.set(attempt, failure.strike);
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
    const { engine, recorder } = this.world;
    const process = new Process(dispatch.spec);
    process.assign(dispatch);
    process.startedUs = engine.nowUs;
    process.doom = this.dooms.get(dispatch.attempt);
    host.addAttempt(process);
    recorder.processStarted(process);
  }

  stop(host: WorkerHost, attempt: AttemptId, reason: 'killed' | 'worker-lost'): void {
    const process = host.findAttempt(attempt);
    if (process !== undefined) {
      this.remove(host, process, reason);
    }
  }

  exited(host: WorkerHost, { attempt, outcome }: ProcessExited): void {
    const process = host.findAttempt(attempt);
    if (process === undefined) {
      return;
    }
    const { task, program, rank, doom } = process;
    doom?.hit({ host: host.id, task });
    if (outcome !== 'success' && doom === undefined && rank === 0) {
      this.failedRuns.set(program, (this.failedRuns.get(program) ?? 0) + 1);
    }
    this.remove(host, process, outcome);
    for (const output of outcome === 'success' ? outputsOf(process) : []) {
      host.disk.store(output.id);
    }
  }

  freeze(host: WorkerHost): void {
    this.world.worker(host.id).process?.signal('SIGSTOP');
  }

  thaw(host: WorkerHost): void {
    const worker = this.world.worker(host.id);
    worker.process?.signal('SIGCONT');
    worker.release();
  }

  slow(): never {
    throw new Error('a live run cannot slow a process');
  }

  private remove(host: WorkerHost, process: Process, reason: TraceReason): void {
    const { engine, recorder } = this.world;
    host.removeAttempt(process);
    recorder.processEnded(process, reason, engine.nowUs - process.startedUs);
  }
}
