import { NONE } from '../../../../src/protocol/ids.js';
import { NO_RESOURCES, type Resources } from '../../../../src/protocol/task.js';
import { InputError, type InputLocation } from '../../../input/input-error.js';
import type { LineInput } from '../../../input/line-input.js';
import { counted } from '../../../input/text/quantities.js';
import type { TraceReason } from '../../../trace/record.js';
import { ImportTally } from '../../readers/import-tally.js';
import {
  checkTaskCount,
  type History,
  type LoggedTask,
  type LoggedWorker,
  newAttempt,
  newTask,
  UNKNOWN_CAPACITY,
} from '../history.js';
import { BadLine, CUT_LINE, readLines } from '../line-reading.js';
import { holdingsOf, peakUse } from '../peak-use.js';
import { allocationOf, type FluxEvent, PRINT_RAW_TIMES, parseEvent } from './events.js';

/** RFC 21 and Flux itself spell two of these differently. */
const EXCEPTIONS: ReadonlyMap<unknown, TraceReason> = new Map([
  ['cancel', 'cancelled'],
  ['timeout', 'time-limit'],
  ['timelimit', 'time-limit'],
  ['depend', 'dependency-failed'],
  ['dependency', 'dependency-failed'],
]);

/** One job's events. Its times are epoch microseconds until `taskFrom` is given the log's origin. */
class Job {
  lastUs: number;
  allocation: Resources = NO_RESOURCES;
  /** The first time of each event that marks a stage. */
  private readonly stagesUs: Partial<Record<'alloc' | 'start' | 'finish' | 'free' | 'clean', number>> = {};
  private eligibleUs: number;
  private isHeld: boolean;
  private hasDependency: boolean = false;
  private outcome: TraceReason = 'none';
  private readonly user: string | undefined;
  readonly submitUs: number;

  constructor(
    readonly id: string,
    readonly location: InputLocation,
    { epochUs, context }: FluxEvent,
  ) {
    this.submitUs = epochUs;
    this.lastUs = epochUs;
    this.isHeld = context.urgency === 0;
    this.eligibleUs = epochUs;
    this.user = typeof context.userid === 'number' ? String(context.userid) : undefined;
  }

  get hasEnded(): boolean {
    return this.stagesUs.clean !== undefined;
  }

  get wasAllocated(): boolean {
    return this.stagesUs.alloc !== undefined;
  }

  add(event: FluxEvent): void {
    const { name, context } = event;
    const wasWaiting = (this.isHeld || this.hasDependency) && !this.wasAllocated;
    this.lastUs = Math.max(this.lastUs, event.epochUs);
    if (name === 'alloc' || name === 'start' || name === 'finish' || name === 'free' || name === 'clean') {
      this.stagesUs[name] ??= this.lastUs;
    }
    if (name === 'alloc') {
      this.allocation = this.allocation.cores > 0 ? this.allocation : allocationOf(event);
    } else if (name === 'invalidate') {
      this.stagesUs.clean = this.lastUs;
    } else if (name === 'dependency-add' || name === 'depend') {
      this.hasDependency = name === 'dependency-add';
    } else if (name === 'urgency') {
      this.isHeld = context.urgency === 0;
    } else if (name === 'exception' && context.severity === 0 && this.outcome === 'none') {
      this.outcome = EXCEPTIONS.get(context.type) ?? 'task-failed';
    } else if (name === 'finish' && this.outcome === 'none') {
      this.outcome = context.status === 0 ? 'success' : 'task-failed';
    }
    if (wasWaiting) {
      this.eligibleUs = this.lastUs;
    }
  }

  taskFrom(originUs: number): LoggedTask {
    const since = (epochUs: number | undefined): number => (epochUs === undefined ? NONE : epochUs - originUs);
    const { alloc, start, finish, free, clean } = this.stagesUs;
    const task = newTask(this.id, this.location, since(this.submitUs), NO_RESOURCES);
    task.user = this.user;
    task.eligibleUs = alloc === undefined && (this.isHeld || this.hasDependency) ? NONE : since(this.eligibleUs);
    task.endUs = since(clean);
    if (clean !== undefined) {
      task.outcome = this.outcome === 'none' ? 'task-failed' : this.outcome;
    }
    if (alloc !== undefined) {
      const attempt = newAttempt(0, { ...this.allocation, cores: this.allocation.cores || 1 }, since(alloc));
      const stop = finish ?? free ?? clean;
      attempt.startUs = since(start === undefined ? undefined : Math.max(alloc, start));
      attempt.reportedUs = stop === undefined ? NONE : Math.max(attempt.sentUs, attempt.startUs, since(stop));
      attempt.stopUs = start === undefined ? NONE : attempt.reportedUs;
      attempt.retrievedUs = clean === undefined ? NONE : Math.max(attempt.reportedUs, since(free ?? clean));
      attempt.outcome = clean === undefined ? this.outcome : task.outcome;
      task.attempts.push(attempt);
    }
    return task;
  }
}

/** Gathers the eventlogs of many jobs into one history. */
export class FluxEventlogs {
  private readonly tally: ImportTally = new ImportTally('Flux eventlog');
  private readonly jobs: Job[] = [];
  private isCutOff: boolean = false;

  /** An eventlog does not name its job. If several are joined in one file, the later ones are `id#2` and so on. */
  add(id: string, input: LineInput): void {
    const { tally, jobs } = this;
    let job: Job | undefined;
    let count = 0;
    const hasCutLine = readLines(input, (text, line) => {
      if (text.startsWith('#')) {
        return;
      }
      const event = parseEvent(text);
      if (event.name === 'submit') {
        count += 1;
        checkTaskCount(jobs.length + 1, { file: input.file, line });
        job = new Job(count === 1 ? id : `${id}#${count}`, { file: input.file, line }, event);
        jobs.push(job);
      } else if (job === undefined) {
        throw new BadLine('a job\'s main eventlog starts with "submit"');
      } else if (job.hasEnded) {
        tally.drop("comes after its job's end");
        return;
      } else {
        job.add(event);
      }
      tally.keep();
      if (event.epochUs < job.lastUs) {
        tally.change('dated before the event above it, and moved up to that');
      }
    });
    if (hasCutLine) {
      tally.drop(CUT_LINE);
      this.isCutOff = true;
    }
  }

  history(file: string, notes: readonly string[]): History {
    const jobs = this.jobs.toSorted((a, b) => a.submitUs - b.submitUs);
    const originUs = jobs[0]?.submitUs;
    if (originUs === undefined) {
      throw new InputError('the eventlog has no whole event', 'Check that it was copied in full.', { file });
    }
    if (originUs <= 0 && jobs.length > 1) {
      const problem = "this job's times count from its own submission, so it cannot be placed among the others";
      throw new InputError(problem, PRINT_RAW_TIMES, jobs[0]?.location);
    }
    const tasks = jobs.map((job) => job.taskFrom(originUs));
    const holdings = holdingsOf(tasks);
    const most = (key: keyof Resources): number => peakUse(holdings, ({ share }) => share[key]);
    const capacity = { ...UNKNOWN_CAPACITY, cores: most('cores') || 1, gpus: most('gpus') };
    const machine: LoggedWorker = { name: 'instance', capacity, joinUs: 0, leaveUs: NONE };
    const size = `${counted(capacity.cores, 'core')}${capacity.gpus === 0 ? '' : ` and ${counted(capacity.gpus, 'GPU')}`}`;
    const unsized = jobs.filter((job) => job.wasAllocated && job.allocation.cores === 0).length;
    return {
      file,
      tasks,
      recoveryTasks: [],
      workers: [machine],
      files: [],
      transfers: [],
      endUs: jobs.reduce((latestUs, job) => Math.max(latestUs, job.lastUs), originUs) - originUs,
      isCutOff: this.isCutOff,
      hasRequests: false,
      report: this.tally.report(),
      notes: [
        ...notes,
        `Eventlogs do not give the machine's size, so it has ${size}, the most that were in use at once.`,
        ...(unsized === 0 ? [] : [`Assumed 1 core for ${counted(unsized, 'job')} whose allocation is not logged.`]),
      ],
    };
  }
}
