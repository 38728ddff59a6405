import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import type { Queue } from '../seams/queue.js';
import { Controller } from '../slurm/controller.js';
import type { Site } from '../slurm/site.js';
import type { Launcher } from './launcher.js';
import type { Outcomes } from './outcomes.js';
import type { ManagerState } from './state.js';
import type { WorkerRecord } from './worker-record.js';

interface SiteQueueParts {
  readonly state: ManagerState;
  readonly launcher: Launcher;
  readonly outcomes: Outcomes;
}

/** Hands the ready tasks to a Slurm site's controller, which starts them on its own timers and takes no offers. */
export class SiteQueue implements Queue {
  private controller!: Controller;
  private state!: ManagerState;
  private seenWorkerChanges: number = 0;

  constructor(private readonly site: Site) {}

  connect({ state, launcher, outcomes }: SiteQueueParts): void {
    const { outbox, tasks, ready, workers } = state;
    this.state = state;
    this.controller = new Controller(this.site, {
      clock: outbox,
      random: state.context.random,
      launch: (task, shares): void => {
        ready.dequeued(task);
        launcher.launchShares(
          task,
          tasks.spec(task),
          shares.map(({ node, cores }) => ({ worker: workers.get(node) as WorkerRecord, cores })),
        );
      },
      evict: (task, reason, requeues): void => outcomes.evict(task, reason, requeues),
      reportReason: (task, reason): void => outbox.emit({ kind: 'held', task, reason, file: NONE, untilUs: NONE }),
    });
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    this.controller.submit(task, spec, order);
  }

  remove(task: TaskId): void {
    this.controller.remove(task);
  }

  stopped(task: TaskId): void {
    this.controller.remove(task);
  }

  adopt(task: TaskId, spec: TaskSpec, order: number): void {
    const parts = this.state.attempts.allOf(task);
    const shares = parts.map(({ worker, cores }) => ({
      node: worker.id,
      cores,
      memoryBytes: spec.memoryBytes + cores * (spec.site?.memoryPerCoreBytes ?? 0),
      gpus: spec.gpus,
    }));
    this.controller.adopt(task, spec, order, shares, parts[0]?.sentAtUs ?? this.state.outbox.nowUs);
  }

  /** Tells the controller which workers take tasks, if that has changed. */
  schedule(): void {
    const { workers } = this.state;
    if (workers.changeCount !== this.seenWorkerChanges) {
      this.seenWorkerChanges = workers.changeCount;
      this.controller.nodesChanged((node) => workers.get(node)?.takesTasks === true);
    }
  }
}
