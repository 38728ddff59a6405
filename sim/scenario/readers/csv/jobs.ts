import { LIMITS } from '../../../input/limits.js';
import { type Arrival, arrivalOf } from '../cells/arrival.js';
import type { DroppedJob } from '../cells/left-out.js';
import { timesWithin } from '../cells/overrun.js';
import { isStateOfUnstarted, NEVER_STARTED } from '../cells/states.js';
import type { ImportTally } from '../import-tally.js';
import type { LoggedJob } from '../job-log.js';
import { readNodes, readRequest } from './request.js';
import type { TableRow } from './table.js';
import type { TableValues } from './values.js';

const TOTAL_LABEL = /^(?:(?:grand |sub-?)?totals?|summe|gesamt)(?:\s*:|\s+\(.*)?$/i;
const STATISTIC_LABEL = /^(?:sum|average|avg|mean|median|min|max|count):?$/i;
/** A total of rounded values is not exactly their sum. */
const SUM_TOLERANCE = 0.001;

/** Turns rows into jobs, in order. */
export class JobCollector {
  readonly jobs: LoggedJob[] = [];
  readonly dropped: DroppedJob[] = [];
  private totalDurationUs: number = 0;
  private fewestFilledCells: number = Infinity;

  constructor(
    private readonly values: TableValues,
    private readonly tally: ImportTally,
    private readonly arrival: Arrival,
  ) {}

  add(row: TableRow, isLast: boolean): void {
    const changes = row.isShort ? ['fewer cells than the header, so the last are taken as empty'] : [];
    const job = this.isSummary(row, isLast) ? 'a row of totals' : this.jobOn(row, changes);
    if (typeof job === 'string') {
      this.tally.drop(job);
      return;
    }
    this.fewestFilledCells = Math.min(this.fewestFilledCells, row.filledCells);
    this.tally.keep();
    for (const change of changes) {
      this.tally.change(change);
    }
    this.jobs.push(job);
  }

  /** A job may be called "total" too, so the label alone does not decide. */
  private isSummary(row: TableRow, isLast: boolean): boolean {
    const isSparse = this.jobs.length > 0 && row.filledCells < this.fewestFilledCells;
    if (TOTAL_LABEL.test(row.label)) {
      const labelsNoName = ![row.texts.id, row.texts.user, row.texts.queue].includes(row.label);
      const hasInstant = Boolean(row.texts.submit || row.texts.start);
      return isSparse || (isLast && (labelsNoName || !hasInstant)) || this.holdsSum(row);
    }
    if (STATISTIC_LABEL.test(row.label)) {
      return isSparse || (this.jobs.length > 1 && this.holdsSum(row));
    }
    return isLast && isSparse && !row.texts.id && this.jobs.length > 1 && this.holdsSum(row);
  }

  private holdsSum(row: TableRow): boolean {
    if (this.jobs.length === 0 || !/\d/.test(row.texts.duration ?? '')) {
      return false;
    }
    const durationUs = this.values.durationUs(row, 'duration') ?? Infinity;
    return Math.abs(durationUs - this.totalDurationUs) <= this.totalDurationUs * SUM_TOLERANCE;
  }

  /** Or the reason why the row is dropped. */
  private jobOn(row: TableRow, changes: string[]): LoggedJob | string {
    const { values } = this;
    if (row.filledCells === 1 && row.texts.duration !== row.label) {
      return 'no run time';
    }
    const startUs = values.instantUs(row, 'start');
    const durationUs = values.durationUs(row, 'duration') ?? this.spanUs(row, startUs);
    const isUnstarted = (values.has('start') && startUs === undefined) || isStateOfUnstarted(row.texts.state ?? '');
    if (durationUs === undefined || durationUs < 0) {
      return this.drop(row, durationUs === undefined ? 'no run time' : 'ends before it starts', isUnstarted);
    }
    if (durationUs === 0 && isUnstarted) {
      return this.drop(row, NEVER_STARTED, isUnstarted);
    }
    const nodes = readNodes(values, row);
    const cores = this.coresOn(row, nodes ?? 1, changes);
    const arrival = this.arrivalOn(row, startUs, changes);
    if (cores === 0 || arrival === undefined) {
      return this.drop(row, cores === 0 ? 'no cores' : 'no submit or start time', false, durationUs);
    }
    this.totalDurationUs += durationUs;
    const times = timesWithin(durationUs, values.limitUs(row, 'limit') ?? Infinity, changes);
    return {
      id: this.idOn(row, changes),
      line: row.line,
      ...times,
      estimateUs: values.limitUs(row, 'estimate') ?? times.estimateUs,
      cores,
      request: readRequest(values, row, { cores, nodes }, changes),
      priority: values.priority(row) ?? 0,
      user: values.name(row, 'user'),
      queue: values.name(row, 'queue'),
      account: values.name(row, 'account'),
      ...arrival,
    };
  }

  private drop(row: TableRow, reason: string, isUnstarted: boolean, durationUs?: number): string {
    const { values } = this;
    const submitUs = values.instantUs(row, 'eligible') ?? values.instantUs(row, 'submit');
    const queued = isUnstarted
      ? { untilUs: values.instantUs(row, 'end'), limitUs: values.limitUs(row, 'limit') ?? Infinity }
      : undefined;
    const cores = this.coresOn(row, 1, []) || 1;
    this.dropped.push({ id: row.texts.id, submitUs, jobs: 1, cores, queued, durationUs });
    return reason;
  }

  private coresOn(row: TableRow, nodes: number, changes: string[]): number {
    const { values } = this;
    const perNode = values.count(row, 'coresPerNode');
    const cores = values.count(row, 'cores') ?? (perNode === undefined ? undefined : perNode * nodes);
    if (values.has('cores') && !Number.isInteger(cores)) {
      changes.push(cores === undefined ? 'no core count, so it takes one' : 'rounded up to whole cores');
    }
    return Math.min(Math.ceil(cores ?? nodes), LIMITS.cores);
  }

  private idOn(row: TableRow, changes: string[]): string {
    const id = this.values.name(row, 'id');
    if (id === undefined && this.values.has('id')) {
      changes.push('no id, so it is named after its line');
      return `line-${row.line}`;
    }
    return id ?? String(this.jobs.length + 1);
  }

  /** It is negative where a clock was set back. Times with no date may rather have passed midnight. */
  private spanUs(row: TableRow, startUs: number | undefined): number | undefined {
    const endUs = this.values.instantUs(row, 'end');
    if (startUs === undefined || endUs === undefined) {
      return undefined;
    }
    if (endUs < startUs && !this.values.timeline.hasDates && row.texts.end?.includes(':')) {
      const hint = 'Correct one of the two. Times that pass midnight need a date.';
      throw this.values.error(row, 'this job ends before it starts', hint);
    }
    return endUs - startUs;
  }

  /** A column of waits does not say from when it counts, so the instants come first. */
  private arrivalOn(
    row: TableRow,
    startUs: number | undefined,
    changes: string[],
  ): Pick<LoggedJob, 'submitUs' | 'recordedWaitUs'> | undefined {
    const { values } = this;
    const waitUs = values.durationUs(row, 'wait');
    const eligibleUs = values.instantUs(row, 'eligible');
    const submitUs = values.instantUs(row, 'submit') ?? eligibleUs;
    if (submitUs !== undefined) {
      const impliedStartUs = waitUs === undefined ? undefined : Math.max(submitUs, eligibleUs ?? submitUs) + waitUs;
      return arrivalOf({ submitUs, eligibleUs, startUs: startUs ?? impliedStartUs }, this.arrival, changes);
    }
    if (startUs === undefined && (values.has('submit') || values.has('start'))) {
      return undefined;
    }
    if (values.has('submit')) {
      changes.push('no submit time, so it comes from the start');
    }
    return { submitUs: startUs === undefined ? 0 : startUs - (waitUs ?? 0), recordedWaitUs: waitUs };
  }
}
