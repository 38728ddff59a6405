import type { AttemptId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { Dispatch, Result } from '../../../../src/protocol/messages.js';
import type { FileSpec } from '../../../../src/protocol/task.js';
import type { Workload } from '../../../scenario/workload/workload.js';
import { reasonCode } from '../../../trace/record.js';
import type { RecordFields } from '../../../trace/trace.js';
import type { WorkerHost } from '../../../world/worker-host.js';
import type { Dialect } from '../dialect.js';
import type { Send, WireOrder, WireReport } from '../wire/messages.js';
import type { Order } from '../wire/orders.js';
import { resultLine } from '../wire/worker-lines.js';
import type { Agent } from './agent.js';
import type { WorkerFiles } from './worker-files.js';

interface HeldTask {
  readonly order: Order & { kind: 'task' };
  readonly dispatch: Dispatch;
  startUs: number;
}

interface TaskSurroundings {
  readonly dialect: Dialect;
  readonly workload: Workload;
  readonly clock: { readonly nowUs: number };
  readonly host: WorkerHost;
  readonly agent: Agent;
  readonly files: WorkerFiles;
  readonly send: Send<WireReport>;
}

interface UnsentResult {
  readonly message: WireReport;
  readonly about: RecordFields;
}

/** A worker's tasks, from the manager's `task` to its `kill`, and what the worker says of them. */
export class WorkerTasks {
  lastVineId: number = 0;
  private readonly byAttempt: Map<AttemptId, HeldTask> = new Map();
  private readonly unsent: Map<AttemptId, UnsentResult> = new Map();
  private hasAnnouncedResults: boolean = false;
  private hasStartedOrForsaken: boolean = false;

  constructor(private readonly around: TaskSurroundings) {}

  get isEmpty(): boolean {
    return this.byAttempt.size === 0;
  }

  take(order: Order & { kind: 'task' }, { task, program, attempt }: WireOrder): void {
    const { workload, files, agent } = this.around;
    const spec = workload.spec(program);
    const promised = spec.inputs.map(({ id }) => id).filter((file) => files.status(file) === 'pending');
    const dispatch: Dispatch = {
      kind: 'dispatch',
      ...agent.address,
      task,
      attempt,
      rank: 0,
      program,
      spec,
      cores: spec.cores,
      promised,
    };
    this.lastVineId = order.vineId;
    this.byAttempt.set(attempt, { order, dispatch, startUs: NONE });
    agent.receive(dispatch);
  }

  kill({ task, attempt }: WireOrder): void {
    const { agent } = this.around;
    this.unsent.delete(attempt);
    if (this.byAttempt.delete(attempt)) {
      agent.receive({ kind: 'kill', ...agent.address, task, attempt });
    }
  }

  started(attempt: AttemptId): void {
    (this.byAttempt.get(attempt) as HeldTask).startUs = this.around.clock.nowUs;
    this.hasStartedOrForsaken = true;
  }

  ended({ task, attempt, outcome, file }: Result): void {
    const held = this.byAttempt.get(attempt);
    if (held === undefined) {
      return;
    }
    const { dialect, clock, files } = this.around;
    const { vineId, outputs } = held.order;
    const span = { startUs: held.startUs === NONE ? clock.nowUs : held.startUs, endUs: clock.nowUs };
    for (const [position, { name }] of outcome === 'success' ? outputs.entries() : []) {
      files.made(held.dispatch.spec.outputs[position] as FileSpec, name, span);
    }
    this.hasStartedOrForsaken ||= held.startUs === NONE;
    this.unsent.set(attempt, {
      message: { text: resultLine(vineId, outcome, span, dialect), result: { vineId, outcome } },
      about: { task, id: attempt, file, reason: reasonCode(outcome) },
    });
  }

  /** Says what a real worker does at the end of a pass of its loop. */
  report(): void {
    const { dialect, host, send } = this.around;
    const hasNews = this.hasStartedOrForsaken && !this.hasAnnouncedResults;
    this.hasStartedOrForsaken = false;
    if (!dialect.holdsResults) {
      this.sendResults();
    } else if (this.unsent.size > 0 && !this.hasAnnouncedResults) {
      this.hasAnnouncedResults = true;
      send('available-results', { text: 'available_results\n' });
    }
    if (hasNews) {
      send('info', { text: `info tasks_running ${host.processes.size}\n` });
    }
  }

  answerRequestForResults(): void {
    this.sendResults();
    this.hasAnnouncedResults = false;
    this.around.send('info', { text: 'end\n' });
  }

  private sendResults(): void {
    for (const { message, about } of this.unsent.values()) {
      this.around.send('result', message, about);
    }
    this.unsent.clear();
  }
}
