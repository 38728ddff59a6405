import type { Recent } from '../../../../src/support/recent.js';
import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { type Arrival, arrivalOf } from '../cells/arrival.js';
import { AmbiguousValue, parseName } from '../cells/cell.js';
import { type ClusterChoice, OTHER_CLUSTER } from '../cells/clusters.js';
import { type DurationStyle, parseDurationUs, parseLimitUs } from '../cells/durations.js';
import type { DroppedJob } from '../cells/left-out.js';
import { parseNumber } from '../cells/numbers.js';
import { timesWithin } from '../cells/overrun.js';
import { countHosts } from '../cells/resources.js';
import { isStateOfUnstarted, NEVER_STARTED } from '../cells/states.js';
import type { Timeline } from '../cells/timeline.js';
import type { JobRequest, LoggedJob } from '../job-log.js';
import { ELAPSED_FIELDS, EXPORT_HINT, ID_FIELDS, LIMIT_FIELDS, USER_FIELDS } from './fields.js';
import type { SacctRecord } from './records.js';
import { NO_NODES, readCores, readRequest, withAsked } from './request.js';

/** One stretch for which a job held cores. A requeued job has several. Times count from 1970. */
export interface Run {
  readonly job: LoggedJob;
  /** With the id, the start and the cluster, it tells one run from another. */
  readonly submitUs: number;
  /** It gave up its cores for a while, and the log does not say when. */
  readonly wasSuspended: boolean;
  /** Slurm stopped it, and may have run the job again. */
  readonly wasInterrupted: boolean;
  readonly cluster: string | undefined;
  readonly startUs: number | undefined;
  readonly changes: readonly string[];
}

export interface RunContext {
  readonly timeline: Timeline;
  readonly arrival: Arrival;
  readonly clusters: ClusterChoice;
  readonly isForSite: boolean;
  /** A million jobs have few different ones. */
  readonly names: Recent<string>;
  readonly requests: Recent<JobRequest>;
  /** Each row adds to it, if it is of work that cannot be replayed. */
  readonly dropped: DroppedJob[];
}

type DropReason = string;

/** 7, the array task 7_3, the range 7_[4-9%2] (which Slurm may cut short), the component 7+1, and their steps. */
const JOB_ID = /^\d+(?:_\d+|\+\d+|(_\[[\d,:%.-]*\]?))?(\.[\w+.-]+)?$/;
const IN_DOUBT: DropReason = 'its text holds the delimiter, which leaves a needed cell in doubt';
const NO_CHANGES: readonly string[] = [];
const INTERRUPTIONS: readonly string[] = ['PREEMPTED', 'REQUEUED', 'NODE_FAIL', 'RQ', 'PR', 'NF'];
/** Slurm may mark a job eligible only in its next pass, which a site models itself. */
const NOTICE_US = 10e6;
/** Slurm rounds each time to a second. */
const ROUNDING_US = 2e6;

const SECONDS: DurationStyle = { unit: 's', clockUnit: 'min', decimal: 'point', unitOption: '' };
const MINUTES: DurationStyle = { ...SECONDS, unit: 'min' };

function parseId(text: string): RegExpExecArray {
  const match = JOB_ID.exec(parseName(text));
  if (match === null) {
    throw new InputError(`${quote(text)} is not the id of a Slurm job`, EXPORT_HINT);
  }
  return match;
}

/** A clock that was set back gives a negative time. */
function parseElapsedUs(text: string): number | undefined {
  return /^-\d/.test(text) ? undefined : parseDurationUs(text, SECONDS);
}

/** A time of day alone, or a spreadsheet's count of days, must not pass for seconds since 1970. */
function parseInstantUs(text: string, timeline: Timeline): number {
  try {
    return /^\d+$/.test(text) ? timeline.parseUs(text, SECONDS) : timeline.parseDateUs(text);
  } catch (thrown) {
    const needsExport = thrown instanceof InputError && !(thrown instanceof AmbiguousValue);
    throw needsExport ? new InputError(thrown.problem, EXPORT_HINT) : thrown;
  }
}

/** A job that left the queue without running may show the time at which it left as its start. */
function neverStarted(record: SacctRecord, state: string, startUs?: number, elapsedUs?: number): boolean {
  if (state === 'PENDING' || state === 'REVOKED') {
    return true;
  }
  const lacksStart = record.has('start') && startUs === undefined;
  const lacksNodes = (): boolean =>
    record.get(['nodelist'], (text) => NO_NODES.test(text)) ??
    record.get(['alloccpus'], (text) => text === '0') ??
    false;
  return !elapsedUs && (lacksStart || isStateOfUnstarted(state) || lacksNodes());
}

function readStartedJob(record: SacctRecord, id: string, jobs: number, context: RunContext): Run | DropReason {
  const instant = (field: string): number | undefined =>
    record.get([field], (text) => parseInstantUs(text, context.timeline));
  const name = (fields: readonly string[]): string | undefined =>
    record.get(fields, (text) => context.names.get(text, () => parseName(text)));
  const cluster = name(['cluster']);
  if (!context.clusters.keeps(cluster)) {
    return OTHER_CLUSTER;
  }
  const state = record.get(['state'], (text) => /^\w*/.exec(text.toUpperCase())?.[0]) ?? '';
  const submitUs = instant('submit');
  const startUs = instant('start');
  const endUs = instant('end');
  const suspendedUs = record.get(['suspended'], parseElapsedUs) ?? 0;
  // End minus Start is an hour out across a change of the clocks.
  const spanUs = startUs === undefined || endUs === undefined ? undefined : endUs - startUs - suspendedUs;
  const elapsedUs = record.get(ELAPSED_FIELDS, parseElapsedUs) ?? spanUs;
  const cores = readCores(record);
  const limitUs = record.get(LIMIT_FIELDS, (text) => parseLimitUs(text, MINUTES)) ?? Infinity;
  const eligibleUs = instant('eligible');
  const drop = (reason: DropReason, queued?: DroppedJob['queued']): DropReason => {
    context.dropped.push({
      id,
      submitUs: eligibleUs ?? submitUs,
      jobs,
      cores: cores ?? 1,
      queued,
      durationUs: elapsedUs,
    });
    return reason;
  };
  if (jobs > 1 || neverStarted(record, state, startUs, elapsedUs)) {
    // One that was held, or that another cluster ran, did not wait for this machine.
    const isExcused = state === 'REVOKED' || (record.has('eligible') && eligibleUs === undefined);
    return isExcused ? NEVER_STARTED : drop(NEVER_STARTED, { untilUs: endUs, limitUs });
  }
  if (elapsedUs === undefined || elapsedUs < 0) {
    return drop(elapsedUs === undefined ? 'no run time' : 'ends before it starts');
  }
  if (cores === undefined || submitUs === undefined) {
    return drop(cores === undefined ? 'no cores' : 'no submit time');
  }

  const changes: string[] = [];
  if (state === 'RUNNING' || state === 'SUSPENDED' || (state === '' && record.has('end') && endUs === undefined)) {
    changes.push('still running, so it lasts as long as it had run');
  }
  const wasHeld = !context.isForSite || (eligibleUs ?? 0) > submitUs + NOTICE_US;
  const arrival = arrivalOf(
    { submitUs, eligibleUs: wasHeld ? eligibleUs : undefined, startUs },
    context.arrival,
    changes,
  );
  const times = timesWithin(elapsedUs, limitUs, changes);
  const held = readRequest(record, cores, changes);
  const request = context.isForSite ? withAsked(held, record, cores) : held;
  const job: LoggedJob = {
    id,
    line: record.line,
    submitUs: arrival.submitUs,
    recordedWaitUs: arrival.recordedWaitUs,
    durationUs: times.durationUs,
    limitUs: times.limitUs,
    estimateUs: times.estimateUs,
    cores,
    request: context.requests.get(JSON.stringify(request), () => request),
    priority: record.get(['priority'], (text) => parseNumber(text, 'point')) ?? 0,
    user: name(USER_FIELDS),
    queue: name(['partition']),
    account: name(['account']),
    qos: context.isForSite ? name(['qos']) : undefined,
    reservation: context.isForSite ? name(['reservation']) : undefined,
  };
  if (record.isInDoubt) {
    changes.push('its text holds the delimiter, so the cells in doubt are left out');
  }
  const wasSuspended = suspendedUs > 0 || state === 'SUSPENDED' || (spanUs ?? 0) > elapsedUs + ROUNDING_US;
  return {
    job,
    submitUs,
    wasSuspended,
    wasInterrupted: INTERRUPTIONS.includes(state),
    cluster,
    startUs,
    changes: changes.length === 0 ? NO_CHANGES : changes,
  };
}

export function readRun(record: SacctRecord, context: RunContext): Run | DropReason {
  const match = record.get(ID_FIELDS, parseId);
  if (match === undefined) {
    if (record.isInDoubt) {
      return IN_DOUBT;
    }
    throw record.error('this row has no job id');
  }
  const [id, range, step] = match;
  if (step !== undefined) {
    return 'a step of a job';
  }
  const run = readStartedJob(record, id, countHosts(range?.replace(/%\d*/, '') ?? '') || 1, context);
  // A task leaves its array's range when it starts, and has a row of its own from then on.
  if (range !== undefined) {
    return 'a range of array tasks that never started';
  }
  return typeof run === 'string' && record.isInDoubt ? IN_DOUBT : run;
}
