import { BoundedRecovery } from '../policies/bounded-recovery.js';
import { PLACEMENTS } from '../policies/placements.js';
import { QUEUES } from '../policies/queues.js';
import { RecentHistory } from '../policies/recent-history.js';
import type { TaskId } from '../protocol/ids.js';
import type { HeldSize } from '../protocol/machine.js';
import type { ManagerInput, ManagerMachine, ManagerOutput, ManagerSink } from '../protocol/manager-io.js';
import type { TaskState } from '../protocol/task-state.js';
import { buildSeam, type SeamContext, type SeamFactory } from '../seams/context.js';
import type { History } from '../seams/history.js';
import type { Placement } from '../seams/placement.js';
import type { Queue } from '../seams/queue.js';
import type { RecoveryPolicy } from '../seams/recovery.js';
import type { SchedulerSettings } from '../settings.js';
import type { Site } from '../slurm/site.js';
import { Outbox } from '../support/outbox.js';
import { ManagerOutputList } from '../support/output-list.js';
import { AttemptTable } from './attempt-table.js';
import { Dispatcher } from './dispatcher.js';
import { FailedAttempts } from './failed-attempts.js';
import { FileRecovery } from './file-recovery.js';
import type { JournalEntry } from './journal/entries.js';
import { boot } from './journal/restart.js';
import { Lifecycle } from './lifecycle.js';
import { Membership } from './membership.js';
import { Outcomes } from './outcomes.js';
import { ReadyTasks } from './ready-tasks.js';
import { ReplicaTable } from './replica-table.js';
import { replicateAfterFailure } from './replication.js';
import { SiteQueue } from './site-queue.js';
import { Speculation } from './speculation.js';
import type { ManagerState } from './state.js';
import { TaskTable } from './task-table.js';
import { Transfers } from './transfers.js';
import { WorkerPool } from './worker-pool.js';

export interface ManagerSeams {
  readonly queue?: SeamFactory<Queue>;
  readonly placement?: SeamFactory<Placement>;
  readonly recovery?: SeamFactory<RecoveryPolicy>;
  readonly history?: SeamFactory<History>;
}

export interface ManagerSetup {
  readonly settings: SchedulerSettings;
  /** Clients number their tasks below this; the manager numbers its recovery tasks from it. */
  readonly firstOwnTask: TaskId;
  /** With one, its controller takes the place of the queue and the placement. */
  readonly site?: Site | undefined;
  random(): number;
}

function newState(setup: ManagerSetup, seams: ManagerSeams, siteQueue: Queue | undefined): ManagerState {
  const settings = setup.settings;
  const outbox = new Outbox<ManagerOutput, ManagerSink>();
  const context: SeamContext = {
    settings,
    random: setup.random,
    countWork: (label, steps): void => outbox.sink.work(label, steps),
  };
  const tasks = new TaskTable(outbox, setup.firstOwnTask);
  const workers = new WorkerPool(outbox);
  const queue = siteQueue ?? buildSeam(seams.queue, context, () => QUEUES[settings.queue](context));
  return {
    settings,
    context,
    outbox,
    tasks,
    workers,
    ready: new ReadyTasks(queue, tasks, outbox),
    attempts: new AttemptTable(workers),
    replicas: new ReplicaTable(outbox),
    policy: buildSeam(seams.recovery, context, () => new BoundedRecovery(settings)),
    journal: undefined,
  };
}

/** The scheduler. It knows only what its inputs tell it, and acts only through its outputs. */
export class Manager implements ManagerMachine {
  readonly history: History;
  private readonly state: ManagerState;
  private readonly transfers: Transfers;
  private readonly failedAttempts: FailedAttempts;
  private readonly recovery: FileRecovery;
  private readonly speculation: Speculation | undefined;
  private readonly lifecycle: Lifecycle;
  private readonly outcomes: Outcomes;
  private readonly membership: Membership;
  private readonly dispatcher: Dispatcher;
  private readonly siteQueue: SiteQueue | undefined;

  constructor(setup: ManagerSetup, seams: ManagerSeams = {}) {
    this.siteQueue = setup.site && new SiteQueue(setup.site);
    const state = newState(setup, seams, this.siteQueue);
    const { context, settings } = state;
    this.state = state;
    this.history = buildSeam(seams.history, context, () => new RecentHistory(context));
    this.transfers = new Transfers(state);
    this.failedAttempts = new FailedAttempts(state, this.transfers);
    this.recovery = new FileRecovery(state, this.failedAttempts);
    this.lifecycle = new Lifecycle(state, this.history, (task, finalState) => this.taskEnded(task, finalState));
    const speculation = settings.speculation.slowdown === Infinity ? undefined : new Speculation(state);
    this.speculation = speculation;
    this.outcomes = new Outcomes(state, this.lifecycle, this.transfers, this.failedAttempts, speculation);
    this.membership = new Membership(state, this.outcomes, this.transfers, this.recovery);
    this.dispatcher = new Dispatcher(state, {
      placement: buildSeam(seams.placement, context, () => PLACEMENTS[settings.placement]),
      lifecycle: this.lifecycle,
      transfers: this.transfers,
      recovery: this.recovery,
      failedAttempts: this.failedAttempts,
      speculation,
    });
    this.siteQueue?.connect({ state, launcher: this.dispatcher.launcher, outcomes: this.outcomes });
  }

  step(input: ManagerInput, nowUs: number): readonly ManagerOutput[] {
    const list = new ManagerOutputList(nowUs);
    this.stepInto(list, input);
    return list.outputs;
  }

  stepInto(sink: ManagerSink, input: ManagerInput): void {
    const { state } = this;
    if (state.journal !== undefined) {
      state.journal.target = sink;
    }
    state.outbox.sink = state.journal ?? sink;
    this.handle(input);
    this.siteQueue?.schedule();
  }

  sizes(): readonly HeldSize[] {
    const { ready, attempts, outbox } = this.state;
    return [
      { label: 'queued tasks', size: ready.queuedCount },
      { label: 'live attempts', size: attempts.size },
      { label: 'retry records', size: this.failedAttempts.size },
      { label: 'timers', size: outbox.pendingTimers },
      ...(ready.queue.sizes?.() ?? []),
      ...(this.history.sizes?.() ?? []),
    ];
  }

  /** Attempt and transfer ids are never reused, so a message from an earlier incarnation matches nothing. */
  private handle(input: ManagerInput): void {
    switch (input.kind) {
      case 'pass':
        if (this.siteQueue === undefined) {
          this.dispatcher.pass();
        }
        break;
      case 'result':
        this.outcomes.result(input);
        break;
      case 'boot': {
        const { state, lifecycle, outcomes, transfers, failedAttempts, recovery, membership, speculation } = this;
        const parts = { state, lifecycle, outcomes, transfers, failedAttempts, recovery, membership, speculation };
        boot(parts, input.journal as readonly JournalEntry[], state.outbox.sink);
        break;
      }
      case 'submit':
        this.lifecycle.submit(input);
        break;
      case 'cancel':
        this.outcomes.cancel(input.task);
        break;
      case 'stored':
        this.transfers.stored(input);
        break;
      case 'fetch-failed':
        replicateAfterFailure(this.state, this.transfers, this.transfers.failed(input));
        break;
      case 'download':
        this.transfers.download(input);
        break;
      case 'stream-started':
        this.outcomes.retrievals.streamStarted(input);
        break;
      case 'stream-ended':
        this.outcomes.retrievals.streamEnded(input);
        break;
      case 'timer':
        this.state.outbox.fire(input.timer);
        break;
      case 'heartbeat':
        this.membership.heartbeat(input);
        break;
      default:
        this.membership.connectionChanged(input);
    }
  }

  private taskEnded(task: TaskId, finalState: TaskState): void {
    this.failedAttempts.forget(task);
    if (this.state.tasks.isCopy(task)) {
      this.recovery.copyEnded(task, finalState);
    }
  }
}
