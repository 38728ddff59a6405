import type { TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { FromClient } from '../../../src/protocol/messages.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import type { Host } from '../../world/host.js';
import type { Uses } from '../../world/services.js';
import { describeTask } from '../wire/describe-task.js';
import type { Attempts } from './attempts.js';
import type { HostNames } from './host-names.js';
import type { UserRequest } from './protocol.js';

/** Tells the programs what the user wants: the one on the client if there is one, and else every manager. */
export class UserRequests {
  /** Submitted and not ended, in order. */
  private readonly open: Set<TaskId> = new Set();
  private readonly cancelled: Set<TaskId> = new Set();
  private readonly released: Set<TaskId> = new Set();

  constructor(
    private readonly world: Uses<'engine' | 'scenario' | 'external'>,
    private readonly names: HostNames,
    private readonly attempts: Attempts,
    private readonly receivers: readonly Host[],
  ) {}

  receive(request: FromClient): void {
    if (request.kind === 'cancel') {
      this.cancelled.add(request.task);
      this.send({ kind: 'cancel', task: this.names.task(request.task) });
      return;
    }
    const { first, count, spec } = request;
    const tasks = Array.from({ length: count }, (_, index) => first + index);
    for (const task of tasks) {
      this.open.add(task);
      this.attempts.submitted(task, spec);
    }
    const isPaired = spec.after.some(({ paired }) => paired);
    for (const alike of isPaired ? tasks.map((task) => [task]) : [tasks]) {
      this.submit(alike, spec);
    }
  }

  ended(task: TaskId): void {
    this.open.delete(task);
  }

  /** Lets go of the task, or of all open ones for `NONE`, and asks for them again after the gap. */
  resubmit(task: TaskId, gapUs: number): void {
    const isWanted = (each: TaskId): boolean => this.open.has(each) && !this.cancelled.has(each);
    const tasks = (task === NONE ? [...this.open] : [task]).filter(
      (each) => isWanted(each) && !this.released.has(each),
    );
    if (tasks.length === 0) {
      return;
    }
    for (const each of tasks) {
      this.released.add(each);
    }
    this.send({ kind: 'release', tasks: tasks.map((each) => this.names.task(each)) });
    this.world.external.at(this.world.engine.nowUs + gapUs, () => {
      for (const each of tasks) {
        this.released.delete(each);
        if (isWanted(each)) {
          this.submit([each]);
        }
      }
    });
  }

  /** A manager that restarts may have missed anything. */
  repeatTo(host: Host): void {
    for (const task of this.receivers.includes(host) ? this.open : []) {
      if (!this.released.has(task) || this.cancelled.has(task)) {
        this.submit([task], undefined, [host]);
      }
      if (this.cancelled.has(task)) {
        this.send({ kind: 'cancel', task: this.names.task(task) }, [host]);
      }
    }
  }

  private submit(tasks: readonly TaskId[], spec?: TaskSpec, receivers: readonly Host[] = this.receivers): void {
    const first = tasks[0] as TaskId;
    const described = describeTask(first, spec ?? this.world.scenario.workload.spec(first), this.names);
    this.send(
      { kind: 'submit', tasks: tasks.map((task) => this.names.introduceTask(task)), spec: described },
      receivers,
    );
  }

  private send(request: UserRequest, receivers: readonly Host[] = this.receivers): void {
    for (const host of receivers) {
      host.receive({ kind: 'pass-on', input: structuredClone(request) });
    }
  }
}
