import type { TaskId } from '../../../src/protocol/ids.js';
import type { Dependency, TaskSpec } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import type { TraceRecord } from '../../trace/record.js';
import { RecordKind } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { Conditions } from './conditions.js';
import { describeFile } from './evidence.js';
import type { Violations } from './violations.js';

/** A task starts only after its dependencies and with its inputs, ends once, and is done only if it succeeded. */
export class OrderRules {
  private readonly conditions: Conditions;

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    this.conditions = new Conditions(ledger, false);
    ledger.trace.on(RecordKind.ProcessStarted, (record) => this.processStarted(record));
    ledger.trace.onCode(RecordKind.Move, TaskState.DONE, (record) => this.countedDone(record));
    ledger.tasks.onMoveAfterEnd = (record): void => reportEndedTwice(ledger, violations, record);
  }

  private processStarted(record: TraceRecord): void {
    const spec = this.ledger.spec(record.task);
    if ((spec.after.length > 0 || spec.inputs.length > 0) && record.detail <= 0) {
      this.checkPrerequisites(record, spec);
    }
  }

  private countedDone(record: TraceRecord): void {
    const { tasks, computations } = this.ledger;
    const jobs = computations.jobsOf(record.task);
    if (jobs !== undefined) {
      this.checkJobs(record, jobs);
    } else if (tasks.hasSucceeded.get(record.task) === 0) {
      this.reportUnearned(record, 'none of its processes has');
    }
  }

  private checkPrerequisites({ task, host, timeUs }: TraceRecord, spec: TaskSpec): void {
    const { names, files } = this.ledger;
    const unmet = this.conditions.find(task, (condition) => condition !== 'holds');
    if (unmet !== undefined && !this.isExcused(unmet)) {
      const parents = `${names.task(unmet.first)}${unmet.count > 1 ? ' and the tasks after it' : ''}`;
      const message = `${names.task(task)} started before the ${unmet.on} of ${parents}, on which it depends.`;
      this.violations.report('started-early', task, timeUs, message, { after: names.task(unmet.first), on: unmet.on });
    }
    const missing = spec.inputs.find((input) => !files.isTrulyOn(input.id, host));
    if (missing !== undefined) {
      const message = `${names.task(task)} started on ${names.host(host)} without its input ${names.file(missing.id)}.`;
      const details = { worker: names.host(host), input: names.file(missing.id) };
      this.violations.report('started-early', task, timeUs, message, details, describeFile(this.ledger, missing.id));
    }
  }

  private isExcused({ first, count, on }: Dependency): boolean {
    const { facts, tasks } = this.ledger;
    const hasSucceeded = (_: unknown, index: number): boolean => tasks.hasSucceeded.get(first + index) === 1;
    return (
      on === 'success' &&
      facts.waived?.has('started-before-done') === true &&
      Array.from({ length: count }).every(hasSucceeded)
    );
  }

  private checkJobs(record: TraceRecord, jobs: readonly TaskId[]): void {
    if (jobs.some((job) => this.ledger.tasks.hasSucceeded.get(job) === 0)) {
      this.reportUnearned(record, 'not all of its jobs have');
    }
  }

  private reportUnearned({ task, timeUs }: TraceRecord, lack: string): void {
    const message = `${this.ledger.names.task(task)} was counted DONE, but ${lack} succeeded.`;
    this.violations.report('done-without-success', task, timeUs, message, {});
  }
}

/** The one safety rule that needs no truth. */
export function reportEndedTwice({ names, tasks }: Ledger, violations: Violations, record: TraceRecord): void {
  const { task, code: to, timeUs } = record;
  const states = { from: TaskState[tasks.state(task)], to: TaskState[to] };
  const message = `${names.task(task)} was already ${states.from} when it was counted ${states.to}.`;
  violations.report('ended-twice', task, timeUs, message, states);
}
