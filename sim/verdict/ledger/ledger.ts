import { CLIENT, MANAGER, NONE } from '../../../src/protocol/ids.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import { Computations } from '../../scenario/workload/computation-jobs.js';
import type { TraceNames } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import { Bill } from './bill.js';
import { Energy } from './energy.js';
import { Exclusions } from './exclusions.js';
import type { RunFacts } from './facts.js';
import { FileLedger } from './file-ledger.js';
import { LinkUse } from './link-use.js';
import { Occupancy } from './occupancy.js';
import { Period } from './period.js';
import { ResourceUse } from './resource-use.js';
import { SampleLedger } from './sample-ledger.js';
import { TaskLedger } from './task-ledger.js';
import { LastActivity } from './use-totals.js';
import { WorkerLedger } from './worker-ledger.js';

const OTHER_HOSTS: ReadonlyMap<number, string> = new Map([
  [MANAGER, 'manager'],
  [CLIENT, 'client'],
]);

/** The present state of a run, folded from its trace records: what is believed beside what is true. */
export class Ledger {
  readonly occupancy: Occupancy;
  readonly tasks: TaskLedger;
  readonly workers: WorkerLedger;
  readonly files: FileLedger;
  readonly samples: SampleLedger;
  readonly computations: Computations;
  readonly period: Period;
  readonly bill: Bill;
  readonly energy: Energy;
  readonly exclusions: Exclusions;
  readonly memory: ResourceUse;
  readonly gpus: ResourceUse;
  readonly links: LinkUse | undefined;
  readonly lastActivity: LastActivity;
  readonly names: TraceNames;
  private readonly workload: RunFacts['workload'];
  /** Many checks ask for the spec of each record's task. */
  private lastTask: number = NONE;
  private lastSpec: TaskSpec | undefined = undefined;

  constructor(
    readonly trace: Trace,
    readonly facts: RunFacts,
  ) {
    const { workload, workers, cluster, warmUpUs = 0 } = facts;
    this.workload = workload;
    this.occupancy = new Occupancy();
    this.lastActivity = new LastActivity(this);
    this.tasks = new TaskLedger(trace, workload.taskCount, this.occupancy, warmUpUs, workers.length);
    this.workers = new WorkerLedger(trace, facts, this.occupancy);
    this.files = new FileLedger(trace, workload.files);
    this.computations = new Computations(workload.plans);
    this.samples = new SampleLedger(trace, this.occupancy, () => ({
      operations: this.tasks.operations + this.files.transfersStarted,
      unfinishedTasks: this.tasks.openCount,
    }));
    this.period = new Period(this.tasks);
    this.bill = new Bill(trace, workers, this.period);
    this.energy = new Energy(this);
    this.exclusions = new Exclusions(trace, this.period);
    this.memory = new ResourceUse(this, 'memoryBytes');
    this.gpus = new ResourceUse(this, 'gpus');
    this.links = cluster === undefined ? undefined : new LinkUse(trace, cluster, this.period);
    this.names = {
      task: (task): string => this.taskName(task),
      host: (host): string => workers[host]?.name ?? OTHER_HOSTS.get(host) ?? `worker ${host}`,
      file: (file): string => workload.fileName(file),
      label: (label): string => trace.labels[label] ?? '',
    };
  }

  spec(task: number): TaskSpec {
    if (task >= this.tasks.count) {
      return this.workload.spec(this.tasks.program(task));
    }
    if (task !== this.lastTask || this.lastSpec === undefined) {
      this.lastTask = task;
      this.lastSpec = this.workload.spec(task);
    }
    return this.lastSpec;
  }

  private taskName(task: number): string {
    const name = this.workload.taskName(this.tasks.program(task));
    const copy = this.tasks.copies.get(task);
    return copy === undefined ? name : `${name}~recovery${copy.ordinal}`;
  }
}
