import type { FileId, TaskId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { FromClient } from '../../../../src/protocol/messages.js';
import type { Reason } from '../../../../src/protocol/reasons.js';
import type { Dependency, TaskSpec } from '../../../../src/protocol/task.js';
import { resolveDependency } from '../../../../src/protocol/task.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { Fifo } from '../../../../src/support/fifo.js';
import { append, getOrCreate, takeAll } from '../../../../src/support/maps.js';
import type { RecordFields } from '../../../trace/trace.js';
import type { DriverCommand } from '../driver-commands.js';
import { declaration, submission } from '../driver-commands.js';
import type { TaskMoves } from '../manager/task-moves.js';
import { DependencyWatch } from './dependency-watch.js';

/** A task that has been submitted and has not ended. */
interface OpenTask {
  readonly task: TaskId;
  readonly spec: TaskSpec;
  /** What must still happen before the manager gets it. */
  awaitedCount: number;
  /** Dependencies on temporary files, which the manager sees to, that do not hold yet. */
  unmadeCount: number;
  isWithManager: boolean;
  /** Whether the manager has taken it into its queue. */
  isQueued: boolean;
  triesLeft: number;
  /** Why the application has cancelled it. */
  givenUpFor: 'cancelled' | 'dependency-failed' | undefined;
}

/** The tasks of one array that the manager has, and those that wait for their turn. */
interface Throttle {
  withManager: number;
  readonly held: Fifo<OpenTask>;
}

interface ApplicationSurroundings {
  readonly moves: TaskMoves;
  readonly maxFailures: number;
  readonly urls: ReadonlySet<FileId>;
  command(command: DriverCommand): void;
  taskEnded(task: TaskId, state: TaskState, reason: Reason): void;
}

/**
 * What a user's program does around the manager. TaskVine knows no dependency but a temporary file, so the
 * application holds back the tasks that wait for anything else, and submits again those that exit with an error.
 */
export class Application {
  private readonly open: Map<TaskId, OpenTask> = new Map();
  private readonly dependencies: DependencyWatch = new DependencyWatch();
  private readonly declaredFiles: Set<FileId> = new Set();
  /** By the temporary file whose producer the manager must get first. */
  private readonly readers: Map<FileId, OpenTask[]> = new Map();
  private readonly throttles: Map<TaskId, Throttle> = new Map();
  /** Each step may lead to others, along a chain that is too long for recursion. */
  private readonly agenda: Fifo<() => void> = new Fifo();
  private isWorking: boolean = false;

  constructor(private readonly around: ApplicationSurroundings) {}

  receive(request: FromClient): void {
    if (request.kind === 'cancel') {
      this.schedule(() => this.giveUp(request.task, 'cancelled'));
      return;
    }
    for (let task = request.first; task < request.first + request.count; task++) {
      this.schedule(() => this.take(task, request.spec));
    }
  }

  triesLeft(task: TaskId): number {
    return this.open.get(task)?.triesLeft ?? NONE;
  }

  /** TaskVine calls every task in its queue READY. Its wait counts only from when its inputs are made. */
  queued(task: TaskId): void {
    const open = this.open.get(task) as OpenTask;
    open.isQueued = true;
    this.reviewQueued(open);
  }

  /** The manager has given the task back. */
  returned(task: TaskId, reason: Reason, where: RecordFields): void {
    const open = this.open.get(task) as OpenTask;
    const hasExitedBadly = reason === 'task-failed' || reason === 'disk-full';
    if (hasExitedBadly && open.givenUpFor === undefined && open.triesLeft-- > 0) {
      this.around.command(submission(task, open.spec));
    } else {
      this.schedule(() => this.end(open, reason === 'success' ? reason : (open.givenUpFor ?? reason), where));
    }
  }

  private schedule(step: () => void): void {
    this.agenda.push(step);
    if (!this.isWorking) {
      this.isWorking = true;
      while (this.agenda.size > 0) {
        this.agenda.shift()?.();
      }
      this.isWorking = false;
    }
  }

  private take(task: TaskId, spec: TaskSpec): void {
    const { maxFailures: triesLeft, moves } = this.around;
    const open: OpenTask = {
      task,
      spec,
      awaitedCount: 1,
      unmadeCount: 0,
      isWithManager: false,
      isQueued: false,
      triesLeft,
      givenUpFor: undefined,
    };
    const temporary = spec.inputs.filter(({ producer, returned }) => producer !== NONE && !returned);
    this.open.set(task, open);
    for (const { id } of temporary.filter(({ id }) => !this.declaredFiles.has(id))) {
      open.awaitedCount += 1;
      append(this.readers, id, open);
    }
    const producers = new Set(temporary.map(({ producer }) => producer));
    for (const { producer } of spec.inputs.filter(({ returned }) => returned)) {
      producers.delete(producer);
    }
    for (const declared of spec.after) {
      this.awaitDependency(open, resolveDependency(task, spec, declared), producers);
    }
    this.advance(open);
    if (!open.isWithManager) {
      moves.record(task, TaskState.WAITING, open.awaitedCount > 0 ? 'dependency' : 'throttle');
    }
  }

  private awaitDependency(open: OpenTask, dependency: Dependency, producers: ReadonlySet<TaskId>): void {
    const { first, count, on } = dependency;
    const isLeftToManager =
      on === 'success' &&
      count <= producers.size &&
      Array.from({ length: count }).every((_, index) => producers.has(first + index));
    open[isLeftToManager ? 'unmadeCount' : 'awaitedCount'] += 1;
    this.dependencies.watch(dependency, (holds) => {
      if (!holds) {
        this.schedule(() => this.giveUp(open.task, 'dependency-failed'));
      } else if (!isLeftToManager) {
        this.advance(open);
      } else {
        open.unmadeCount -= 1;
        this.reviewQueued(open);
      }
    });
  }

  private reviewQueued({ task, isQueued, unmadeCount }: OpenTask): void {
    const { moves } = this.around;
    const state = unmadeCount > 0 ? TaskState.WAITING : TaskState.READY;
    if (isQueued && moves.state(task) < state) {
      moves.record(task, state, unmadeCount > 0 ? 'dependency' : 'none');
    }
  }

  private advance(open: OpenTask): void {
    if (--open.awaitedCount === 0) {
      const throttle = this.throttleOf(open);
      throttle.held.push(open);
      this.handOverHeld(throttle, open.spec);
    }
  }

  private throttleOf({ spec: { array } }: OpenTask): Throttle {
    const key = array === undefined || array.throttle === Infinity ? NONE : array.first;
    return getOrCreate(this.throttles, key, () => ({ withManager: 0, held: new Fifo<OpenTask>() }));
  }

  private handOverHeld(throttle: Throttle, { array }: TaskSpec): void {
    while (throttle.held.size > 0 && throttle.withManager < (array?.throttle ?? Infinity)) {
      const open = throttle.held.shift() as OpenTask;
      if (this.open.has(open.task)) {
        throttle.withManager += 1;
        this.handOver(open);
      }
    }
  }

  private handOver(open: OpenTask): void {
    const { task, spec } = open;
    open.isWithManager = true;
    for (const file of [...spec.inputs, ...spec.outputs].filter(({ id }) => !this.declaredFiles.has(id))) {
      this.declaredFiles.add(file.id);
      this.around.command(declaration(file, this.around.urls.has(file.id)));
      for (const reader of takeAll(this.readers, file.id)) {
        this.schedule(() => this.advance(reader));
      }
    }
    this.around.command(submission(task, spec));
  }

  private giveUp(task: TaskId, cause: 'cancelled' | 'dependency-failed'): void {
    const open = this.open.get(task);
    if (open?.isWithManager === false) {
      this.end(open, cause, {});
    } else if (open !== undefined && open.givenUpFor === undefined) {
      open.givenUpFor = cause;
      this.around.command({ kind: 'cancel', task });
    }
  }

  private end(open: OpenTask, reason: Reason, where: RecordFields): void {
    const unsuccessful = reason === 'cancelled' ? TaskState.CANCELLED : TaskState.FAILED;
    const state = reason === 'success' ? TaskState.DONE : unsuccessful;
    this.open.delete(open.task);
    this.around.moves.record(open.task, state, reason, where);
    this.dependencies.taskEnded(open.task, state === TaskState.DONE);
    if (open.isWithManager) {
      const throttle = this.throttleOf(open);
      throttle.withManager -= 1;
      this.handOverHeld(throttle, open.spec);
    }
    this.around.taskEnded(open.task, state, reason);
  }
}
