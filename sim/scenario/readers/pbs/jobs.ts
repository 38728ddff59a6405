import { getOrCreate } from '../../../../src/support/maps.js';
import { quote } from '../../../input/quote.js';
import type { Arrival } from '../cells/arrival.js';
import { arrivalOf } from '../cells/arrival.js';
import { checkJobCount, parseName } from '../cells/cell.js';
import type { DurationStyle } from '../cells/durations.js';
import { parseDurationUs, parseLimitUs } from '../cells/durations.js';
import type { DroppedJob } from '../cells/left-out.js';
import { timesWithin } from '../cells/overrun.js';
import { NEVER_STARTED } from '../cells/states.js';
import type { ImportTally } from '../import-tally.js';
import type { LoggedJob } from '../job-log.js';
import type { PbsRecord } from './record.js';
import { readCores, readRequest } from './request.js';

const CLOCK: DurationStyle = { unit: 's', clockUnit: 'min', decimal: 'point', unitOption: '' };
/** No prologue and epilogue hold a job's nodes for longer than this. */
const LONGEST_OVERHEAD_US = 600e6;
const ARRAY_PARENT = /^\d+\[\]/;
const NO_PROJECT = '_pbs_project_default';
const OTHER_RECORD = 'another record of a job';

function limitUsOf(record: PbsRecord): number {
  return record.get('Resource_List.walltime', (text) => parseLimitUs(text, CLOCK)) ?? Infinity;
}

/** What the records so far say of a job that has not ended. */
interface OpenJob {
  queued?: PbsRecord;
  started?: PbsRecord;
  deleted?: PbsRecord;
  /** The end of its last run, if it was requeued. */
  requeuedUs?: number;
}

/** Follows each job through its records. A run is a job, so one that was requeued gives several. */
export class PbsJobs {
  readonly jobs: LoggedJob[] = [];
  readonly dropped: DroppedJob[] = [];
  private readonly open: Map<string, OpenJob> = new Map();
  private readonly runKeys: Set<string> = new Set();
  private readonly endedIds: Set<string> = new Set();
  private lastWrittenUs: number = 0;
  /** From the server's clock to the times in the attributes. */
  private clockOffsetUs: number = 0;

  constructor(
    private readonly tally: ImportTally,
    private readonly arrival: Arrival,
  ) {}

  add(record: PbsRecord): void {
    const { type, id } = record;
    this.lastWrittenUs = Math.max(this.lastWrittenUs, record.writtenUs);
    if (!'QSDARE'.includes(type)) {
      this.tally.drop("not about a job's queueing, start or end");
    } else if (ARRAY_PARENT.test(id)) {
      this.tally.drop('of an array as a whole');
    } else if (type === 'E' || type === 'R') {
      this.endRun(record);
    } else {
      this.note(record);
    }
  }

  /** Call it after the last record. */
  finish(): void {
    for (const { queued, started, deleted, requeuedUs } of this.open.values()) {
      const untilUs = (deleted?.writtenUs ?? this.lastWrittenUs) + this.clockOffsetUs;
      const others = [queued, deleted].filter((record) => record !== undefined);
      if (started !== undefined) {
        this.addRun(started, untilUs, requeuedUs, [
          'has no end record, so it lasts until the log ends or it is deleted',
        ]);
      } else if (queued !== undefined && requeuedUs === undefined) {
        this.dropUnstarted(queued, deleted && untilUs);
      }
      for (const _ of others) {
        this.tally.drop(started === undefined && requeuedUs === undefined ? NEVER_STARTED : OTHER_RECORD);
      }
    }
    this.jobs.sort(
      (left, right) =>
        left.submitUs - right.submitUs ||
        Number.parseInt(left.id, 10) - Number.parseInt(right.id, 10) ||
        left.line - right.line,
    );
  }

  private note(record: PbsRecord): void {
    if (this.endedIds.has(record.id)) {
      this.tally.drop(OTHER_RECORD);
      return;
    }
    const job = getOrCreate(this.open, record.id, (): OpenJob => ({}));
    const role = ({ Q: 'queued', S: 'started' } as const)[record.type] ?? 'deleted';
    if (job[role] !== undefined) {
      this.tally.drop(OTHER_RECORD);
    }
    job[role] = record;
    if (role === 'started') {
      this.setClock(record, 'start');
    }
  }

  private setClock(record: PbsRecord, key: string): void {
    this.clockOffsetUs = (record.instantUs(key) ?? record.writtenUs + this.clockOffsetUs) - record.writtenUs;
  }

  private endRun(record: PbsRecord): void {
    const { id, type } = record;
    const { queued, started, deleted, requeuedUs } = this.open.get(id) ?? {};
    const endUs = record.instantUs('end');
    if (type === 'E' && endUs === undefined && record.instantUs('start') !== undefined) {
      throw record.error(
        `the record of the end of job ${quote(id)} has no "end"`,
        'If the line was cut or wrapped, copy the file again.',
      );
    }
    this.setClock(record, 'end');
    for (const _ of [queued, started, deleted].filter((earlier) => earlier !== undefined)) {
      this.tally.drop(OTHER_RECORD);
    }
    this.open.delete(id);
    if (type === 'R') {
      this.open.set(id, { requeuedUs: record.writtenUs + this.clockOffsetUs });
    } else {
      this.endedIds.add(id);
    }
    if (endUs !== undefined && record.instantUs('start') !== undefined) {
      this.addRun(record, endUs, requeuedUs, []);
    } else if (type === 'R') {
      this.tally.drop('a requeue that gives no times');
    } else {
      this.dropUnstarted(record, endUs);
      this.tally.drop(NEVER_STARTED);
    }
  }

  private dropUnstarted(record: PbsRecord, untilUs: number | undefined): void {
    // One that was held did not wait for the machine.
    if (record.text('etime') !== '0') {
      const submitUs = record.instantUs('etime') ?? record.writtenUs + this.clockOffsetUs;
      const queued = { untilUs, limitUs: limitUsOf(record) };
      this.dropped.push({ id: record.id, submitUs, jobs: 1, cores: readCores(record) ?? 1, queued });
    }
  }

  private addRun(record: PbsRecord, endUs: number, requeuedUs: number | undefined, changes: string[]): void {
    const { id, location } = record;
    const startUs = record.instantUs('start');
    const queuedUs = record.instantUs('ctime') ?? record.instantUs('qtime') ?? record.instantUs('etime');
    const cores = readCores(record);
    if (startUs === undefined || queuedUs === undefined || cores === undefined || endUs < startUs) {
      const lack = cores === undefined ? 'no cores' : 'no submit or start time';
      this.tally.drop(endUs < (startUs ?? 0) ? 'ends before it starts' : lack);
      this.dropped.push({ id, submitUs: queuedUs, jobs: 1, cores: cores ?? 1, durationUs: endUs - (startUs ?? endUs) });
      return;
    }
    const key = `${id} ${startUs}`;
    if (this.runKeys.has(key)) {
      this.tally.drop('the same run as another record');
      return;
    }
    this.runKeys.add(key);
    const submitUs = Math.max(queuedUs, Math.min(requeuedUs ?? 0, startUs));
    const project = record.get('project', parseName);
    this.jobs.push({
      id,
      line: location.line,
      ...arrivalOf({ submitUs, eligibleUs: record.instantUs('etime'), startUs }, this.arrival, changes),
      ...timesWithin(this.durationUs(record, endUs - startUs, changes), limitUsOf(record), changes),
      cores,
      request: readRequest(record, cores),
      priority: 0,
      user: record.get('user', parseName),
      queue: record.get('queue', parseName),
      account: record.get('account', parseName) ?? (project === NO_PROJECT ? undefined : project),
    });
    checkJobCount(this.jobs.length, location);
    this.tally.keep();
    for (const change of changes) {
      this.tally.change(change);
    }
  }

  /** A job holds its nodes from its start to its end, unless it was suspended. */
  private durationUs(record: PbsRecord, spanUs: number, changes: string[]): number {
    const usedUs = record.get('resources_used.walltime', (text) => parseDurationUs(text, CLOCK)) ?? spanUs;
    if (spanUs <= usedUs + LONGEST_OVERHEAD_US) {
      return spanUs;
    }
    changes.push('was suspended, so it lasts for the wall time that it used');
    return usedUs;
  }
}
