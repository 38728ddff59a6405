import type { Command, Reply, Sbatch } from '../../../../src/batch/commands.js';
import type { TaskId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { Reason } from '../../../../src/protocol/reasons.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import type { Computation, ComputationsPlan } from '../../../scenario/workload/workload.js';
import type { DriverSurroundings } from '../plan-driver.js';
import { FlagFolder } from './flag-folder.js';
import { JobTable } from './job-table.js';
import { recordBatch } from './record-batch.js';

const OK: Reply = { kind: 'ok' };
const FAILED: Reply = { kind: 'failed' };
const REFUSED: Reply = { kind: 'channel-refused' };

type Respond = (reply: Reply) => void;

/** How far one computation's submission has come. */
interface Submission {
  /** The steps that have no job, by their position. */
  readonly stepsLeft: Map<number, Computation['steps'][number]>;
  /** Those that have been sent, and have yet to take effect. */
  sbatchesOnTheirWay: number;
  isOver: boolean;
}

/** The cluster's login node: it runs a batch client's commands against the manager. */
export class FrontEnd {
  private readonly flags: FlagFolder;
  private readonly jobs: JobTable;
  private readonly submissions: Map<TaskId, Submission> = new Map();
  private readonly outwardUs: number;
  private readonly returnUs: number;

  constructor(
    private readonly world: Pick<DriverSurroundings, 'engine' | 'trace' | 'interference' | 'client'>,
    plan: ComputationsPlan,
  ) {
    this.flags = new FlagFolder(world);
    this.jobs = new JobTable(world, this.flags, plan.purgeAfterUs);
    this.outwardUs = Math.floor(plan.commandUs / 2);
    this.returnUs = plan.commandUs - this.outwardUs;
    for (const { task, steps } of plan.computations) {
      this.submissions.set(task, { stepsLeft: new Map(steps.entries()), sbatchesOnTheirWay: 0, isOver: false });
    }
  }

  /** `onReply` is called in a later event, even if commands take no time. */
  run(command: Command, onReply: Respond): void {
    const { engine, interference, trace } = this.world;
    const computation = this.computationOf(command);
    if (interference.swallows('channel', computation)) {
      recordBatch(trace, 'channel-refused', computation, 'job' in command ? command.job : NONE);
      engine.after(this.outwardUs + this.returnUs, onReply, REFUSED);
      return;
    }
    const submission = command.kind === 'sbatch' ? this.submissions.get(computation) : undefined;
    if (submission !== undefined) {
      submission.sbatchesOnTheirWay += 1;
    }
    const respond: Respond = (reply): void => {
      engine.after(this.returnUs, onReply, reply);
    };
    engine.after(this.outwardUs, () => this.execute(command, respond), undefined);
  }

  taskEnded(task: TaskId, state: TaskState, reason: Reason): void {
    const submission = this.submissions.get(task);
    if (submission === undefined) {
      this.jobs.taskEnded(task, state, reason);
    } else {
      submission.isOver = true;
      this.cancelStepsLeft(submission);
    }
  }

  private computationOf(command: Command): TaskId {
    if (command.kind === 'sbatch') {
      return command.computation;
    }
    return 'job' in command ? this.jobs.computationOf(command.job) : NONE;
  }

  private execute(command: Command, respond: Respond): void {
    if (command.kind === 'sbatch') {
      respond(this.sbatch(command));
      return;
    }
    recordBatch(this.world.trace, command.kind, this.computationOf(command), 'job' in command ? command.job : NONE);
    switch (command.kind) {
      case 'scancel':
        this.jobs.cancel(command.job, () => respond(OK));
        break;
      case 'show-job':
        respond({ kind: 'job-records', records: this.jobs.show(command.job) });
        break;
      case 'list-flags':
        respond({ kind: 'flags', flags: this.flags.list() });
        break;
      case 'remove-flags':
        this.flags.remove(command.flags);
        respond(OK);
        break;
      case 'remove-folder':
        this.flags.removeFolder();
        respond(OK);
    }
  }

  /** A step's tasks can run only once, so a part that submits one twice, or with another size, is refused. */
  private sbatch(order: Sbatch): Reply {
    const submission = this.submissions.get(order.computation);
    if (submission === undefined) {
      return FAILED;
    }
    const step = submission.stepsLeft.get(order.step);
    const job = step?.count === order.count ? this.jobs.create(order, step.first) : NONE;
    if (job !== NONE) {
      submission.stepsLeft.delete(order.step);
    }
    submission.sbatchesOnTheirWay -= 1;
    this.cancelStepsLeft(submission);
    return job === NONE ? FAILED : { kind: 'job-id', job };
  }

  /** Ends the tasks that can no longer be submitted, so that the run does not wait for them. */
  private cancelStepsLeft({ stepsLeft, sbatchesOnTheirWay, isOver }: Submission): void {
    if (!isOver || sbatchesOnTheirWay > 0) {
      return;
    }
    for (const { first, count } of stepsLeft.values()) {
      for (let task = first; task < first + count; task++) {
        this.world.client.move(task, TaskState.INITIAL, TaskState.CANCELLED, 'cancelled');
      }
    }
    stepsLeft.clear();
  }
}
