import type { TaskId, WorkerId } from '../../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import type { Dependency, FileSpec, TaskSpec } from '../../../../src/protocol/task.js';
import { resolveDependency } from '../../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../../src/protocol/task-state.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import { messageCode, RecordKind } from '../../../trace/record.js';
import { Copy } from '../../ledger/file-ledger.js';
import type { Ledger } from '../../ledger/ledger.js';
import { Conditions } from '../conditions.js';
import type { SentAttempts } from '../sent-attempts.js';
import type { Troubles } from '../troubles.js';

/** Tasks with one spec that wait for nothing but a worker, as far as the records show. */
export interface Waiting {
  readonly spec: TaskSpec;
  /** The one that has been due for longest. */
  task: TaskId;
  /** Since when no hold, rest or missing input accounts for its wait. It may lie ahead, or be Infinity. */
  dueUs: number;
  count: number;
  /** The workers that it may be keeping off, because it was sent there before. */
  readonly tried: readonly WorkerId[] | undefined;
}

/** Lists the tasks that a scheduler could be starting, with what it has declared of their waits. */
export class WaitingTasks {
  /** How many tasks and dependencies all the listings have looked at. */
  steps: number = 0;
  private firstOpen: TaskId = 0;
  private lastSubmitted: TaskId = NONE;
  private readonly openCopies: Set<TaskId> = new Set();
  private readonly holdEndsUs: Map<TaskId, number> = new Map();
  private readonly tried: Map<TaskId, Set<WorkerId>> = new Map();
  /** The last order or news about any file, or the last end of a recovery task. */
  private fileNewsUs: number = -Infinity;

  constructor(
    private readonly ledger: Ledger,
    attempts: SentAttempts,
    private readonly troubles: Troubles,
    private readonly restUs: () => number,
  ) {
    const { trace } = ledger;
    trace.on(RecordKind.Submitted, ({ task }) => {
      this.lastSubmitted = Math.max(this.lastSubmitted, task);
    });
    trace.on(RecordKind.Recovery, ({ task }) => this.openCopies.add(task));
    trace.on(RecordKind.Held, ({ task, value: untilUs }) =>
      this.holdEndsUs.set(task, untilUs === NONE ? Infinity : untilUs),
    );
    trace.onCode(RecordKind.Message, messageCode('fetch'), ({ timeUs }) => {
      this.fileNewsUs = timeUs;
    });
    trace.onCode(RecordKind.Move, TaskState.RUNNING, ({ task }) => {
      if (this.holdEndsUs.size > 0) {
        this.holdEndsUs.delete(task);
      }
    });
    trace.onCode(RecordKind.Move, TaskState.READY, ({ task, detail: from }) => {
      for (const attempt of from >= TaskState.RUNNING ? attempts.roundOf(task) : []) {
        getOrCreate(this.tried, task, () => new Set<WorkerId>()).add(attempts.workers.get(attempt));
      }
    });
  }

  list(): Waiting[] {
    const { tasks } = this.ledger;
    const conditions = new Conditions(this.ledger, true);
    const lastEndsUs = new Map<Dependency, number>();
    const groups = new Map<TaskSpec | TaskId, Waiting>();
    const copies = this.copiesUnderWay();
    while (this.firstOpen <= this.lastSubmitted && isFinal(tasks.state(this.firstOpen))) {
      this.firstOpen += 1;
    }
    for (let task = this.firstOpen; task <= this.lastSubmitted; task++) {
      const state = tasks.state(task);
      // A scheduler need not report that a task is ready.
      if (state === TaskState.READY) {
        this.add(groups, task, tasks.readySinceUs(task));
      } else if (state === TaskState.WAITING && this.isFreeToGo(task, conditions)) {
        this.add(groups, task, this.freeSinceUs(task, lastEndsUs));
      }
    }
    // A recovery task may keep off any worker that could not serve its file.
    for (const copy of copies.filter((task) => tasks.state(task) < TaskState.RUNNING)) {
      this.add(groups, copy, Infinity);
    }
    this.steps += this.lastSubmitted - this.firstOpen + copies.length;
    return [...groups.values()];
  }

  private copiesUnderWay(): TaskId[] {
    const { tasks } = this.ledger;
    for (const copy of this.openCopies) {
      this.fileNewsUs = Math.max(this.fileNewsUs, tasks.lastActivityUs);
      if (isFinal(tasks.state(copy))) {
        this.openCopies.delete(copy);
      }
    }
    return [...this.openCopies];
  }

  private isFreeToGo(task: TaskId, conditions: Conditions): boolean {
    this.steps += this.ledger.spec(task).after.length;
    return (
      this.ledger.computations.jobsOf(task) === undefined &&
      conditions.find(task, (condition) => condition !== 'holds') === undefined
    );
  }

  private freeSinceUs(task: TaskId, lastEndsUs: Map<Dependency, number>): number {
    const { tasks } = this.ledger;
    const spec = this.ledger.spec(task);
    const lastEndUs = ({ first, count }: Dependency): number => {
      let lastUs = 0;
      for (let parent = first; parent < first + count; parent++) {
        lastUs = Math.max(lastUs, tasks.endUs.get(parent));
      }
      return lastUs;
    };
    return spec.after
      .map((declared) => resolveDependency(task, spec, declared))
      .reduce(
        (lastUs, range) =>
          Math.max(
            lastUs,
            getOrCreate(lastEndsUs, range, () => lastEndUs(range)),
          ),
        tasks.submitUs.get(task),
      );
  }

  private add(groups: Map<TaskSpec | TaskId, Waiting>, task: TaskId, readyUs: number): void {
    const spec = this.ledger.spec(task);
    const tried = this.tried.get(task);
    const holdEndUs = this.holdEndsUs.get(task);
    const isThrottled = (spec.array?.throttle ?? Infinity) !== Infinity;
    const dueUs = Math.max(
      isThrottled ? Infinity : readyUs,
      holdEndUs ?? (tried === undefined ? 0 : readyUs + this.restUs()),
      this.inputsDueUs(spec),
    );
    const key = tried === undefined && holdEndUs === undefined ? spec : task;
    const group = getOrCreate(groups, key, () => ({ spec, task, dueUs, count: 0, tried: tried && [...tried] }));
    group.count += 1;
    if (dueUs < group.dueUs) {
      Object.assign(group, { task, dueUs });
    }
  }

  /** A scheduler may stage inputs, or wait for a source or for a fetch to time out, before it sends the task. */
  private inputsDueUs({ inputs }: TaskSpec): number {
    const { files, facts } = this.ledger;
    if (inputs.length === 0) {
      return 0;
    }
    const isAtHand = ({ id }: FileSpec): boolean =>
      files.hostsWith(id, Copy.TrulyThere).some((host) => host === MANAGER || this.troubles.isSound(host));
    this.steps += inputs.length;
    return files.streamsSinceUs.size > 0 || this.openCopies.size > 0 || !inputs.every(isAtHand)
      ? Infinity
      : Math.max(this.fileNewsUs, files.lastActivityUs, this.troubles.losses.anyUs + facts.stallThresholdUs);
  }
}
