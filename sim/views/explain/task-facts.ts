import type { TaskId } from '../../../src/protocol/ids.js';
import { EVICTIONS } from '../../../src/protocol/reasons.js';
import { DEFAULT_POOL } from '../../../src/protocol/task.js';
import { counted, formatDuration } from '../../input/text/quantities.js';
import type { Calendar } from '../../scenario/readers/job-log.js';
import type { TaskHistory, Workload } from '../../scenario/workload/workload.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import { withKnownZone } from '../charts/dates.js';
import { describeTime, inUnit, lengthUnitFor } from '../charts/time-axis.js';

/** Whose a task is, and what a log records of it. */
export interface TaskOrigin {
  readonly user?: string | undefined;
  readonly partition?: string | undefined;
  readonly recordedWaitUs?: number | undefined;
}

/** A task's life in a few figures. */
export interface TaskFacts extends TaskOrigin {
  readonly cores: number;
  readonly submitUs: number;
  /** Undefined if it never was. */
  readonly eligibleUs?: number | undefined;
  /** Undefined if it never started. */
  readonly startUs?: number | undefined;
  /** Of its last process that ended. */
  readonly ranUs?: number | undefined;
}

export type LoggedWorkload = Pick<Workload, 'spec'> & Partial<Pick<Workload, 'histories'>>;

export function historyOf({ histories }: LoggedWorkload, task: TaskId): TaskHistory | undefined {
  return histories?.find(({ first, recordedWaitsUs }) => task >= first && task < first + recordedWaitsUs.length);
}

export function originOf(workload: LoggedWorkload, task: TaskId): TaskOrigin {
  const history = historyOf(workload, task);
  if (history === undefined) {
    const { pool } = workload.spec(task);
    return pool === DEFAULT_POOL ? {} : { user: pool };
  }
  const index = task - history.first;
  const waitUs = history.recordedWaitsUs[index] as number;
  const recordedWaitUs = Number.isNaN(waitUs) ? undefined : waitUs;
  return { user: history.users?.[index], partition: history.queues?.[index], recordedWaitUs };
}

/** Undefined unless the logs that have dates agree on when the run's time 0 was. */
export function calendarOf({ histories = [] }: LoggedWorkload): Calendar | undefined {
  const [first, ...others] = histories.flatMap(({ calendar }) => calendar ?? []);
  return first && others.every(({ epochUs }) => epochUs === first.epochUs) ? withKnownZone(first) : undefined;
}

/** From a task's own entries. As in the metrics, a job that was evicted waits until the run that it is left to finish. */
export function factsInEntries(own: readonly TraceEntry[], origin: TaskOrigin): TaskFacts | undefined {
  const submitted = own.find(({ kind }) => kind === 'submitted');
  const ready = own.find(({ kind, to }) => kind === 'move' && to === 'READY');
  const evicted = own.findLastIndex(({ to, reason }) => to === 'READY' && EVICTIONS.some((one) => one === reason));
  return (
    submitted && {
      ...origin,
      cores: submitted.cores ?? 0,
      submitUs: submitted.timeUs,
      eligibleUs: ready?.from === 'INITIAL' ? submitted.timeUs : ready?.timeUs,
      startUs: own.slice(evicted + 1).find(({ kind }) => kind === 'process-started')?.timeUs,
      ranUs: own.findLast(({ kind }) => kind === 'process-ended')?.ranUs,
    }
  );
}

export function waitUsIn({ submitUs, eligibleUs = submitUs, startUs }: TaskFacts): number | undefined {
  return startUs === undefined ? undefined : startUs - eligibleUs;
}

function longestUsIn(facts: TaskFacts): number {
  return Math.max(waitUsIn(facts) ?? 0, facts.ranUs ?? 0, facts.recordedWaitUs ?? 0);
}

/** A length of time in a task's story. It has the unit of the task's facts, unless it is out of all scale with them. */
export function describeLength(lengthUs: number, facts: TaskFacts | undefined): string {
  const longestUs = facts === undefined ? 0 : longestUsIn(facts);
  const unit = lengthUnitFor(longestUs);
  const isInScale = lengthUs >= unit.us / 10 && lengthUs <= 10 * longestUs;
  return isInScale ? `${inUnit(lengthUs, unit)} ${unit.name}` : formatDuration(lengthUs);
}

/** Two sentences: who asked for what and when, and how long it waited and ran, in one unit. */
export function describeFacts(facts: TaskFacts, calendar: Calendar | undefined): [string, string] {
  const { user, partition, cores, submitUs, eligibleUs = submitUs, ranUs, recordedWaitUs } = facts;
  const waitUs = waitUsIn(facts);
  const unit = lengthUnitFor(longestUsIn(facts));
  const length = (lengthUs: number): string => `${inUnit(lengthUs, unit)} ${unit.name}`;
  const request = [
    `Submitted ${calendar === undefined ? 'at' : 'on'} ${describeTime(submitUs, calendar)}`,
    user !== undefined && ` by user ${user}`,
    partition !== undefined && ` to partition ${partition}`,
    cores > 0 && `, for ${counted(cores, 'core')}`,
    eligibleUs > submitUs && `; eligible from ${describeTime(eligibleUs, calendar)}`,
  ];
  const life = [
    waitUs === undefined ? 'It never started' : `It waited ${length(waitUs)}`,
    recordedWaitUs !== undefined && ` (the log records a wait of ${length(recordedWaitUs)})`,
    waitUs !== undefined && ranUs !== undefined && `, and ran for ${length(ranUs)}`,
  ];
  return [`${request.filter(Boolean).join('')}.`, `${life.filter(Boolean).join('')}.`];
}
