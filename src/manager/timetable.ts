import { totalCores } from '../protocol/capacity.js';
import { plannedUs } from '../protocol/task.js';
import { countUpTo, type Timeline } from '../support/timeline.js';
import type { Attempt } from './records.js';

/** When a task without a limit is taken to end: after 142 years. It is finite, so that what follows can be planned. */
const END_OF_TIME_US = 4_503_599_627_370_496;

/** `splice` moves many entries far faster than a loop, but costs more to call. */
const MOST_MOVED_BY_LOOP = 100;

/** When its limit says that it will end. One that has overrun is taken to end in the next microsecond. */
export function expectedEndUs(attempt: Attempt, nowUs: number): number {
  return Math.max(dueUs(attempt), nowUs + 1);
}

function dueUs({ sentAtUs, spec }: Attempt): number {
  return Math.min(sentAtUs + plannedUs(spec), END_OF_TIME_US);
}

function workersOf(lead: Attempt): number[] {
  const positions: number[] = [];
  for (let part: Attempt | undefined = lead; part?.leadId === lead.id; part = part.next) {
    positions.push(part.worker.position);
  }
  return positions;
}

/** The live attempts, each by its part of rank 0, in order of expected end. */
export class Timetable {
  private readonly leads: Attempt[] = [];
  /** Copied out of the leads, since every plan reads them all. */
  private readonly dueTimesUs: number[] = [];
  private readonly cores: number[] = [];
  /** Of those that a plan has asked about. */
  private readonly workers: (readonly number[] | undefined)[] = [];

  add(lead: Attempt): void {
    const { leads, dueTimesUs } = this;
    const timeUs = dueUs(lead);
    const position = countUpTo(dueTimesUs, timeUs);
    if (leads.length - position > MOST_MOVED_BY_LOOP) {
      leads.splice(position, 0, lead);
      dueTimesUs.splice(position, 0, timeUs);
      this.cores.splice(position, 0, totalCores(lead.spec));
      this.workers.splice(position, 0, undefined);
      return;
    }
    for (let to = leads.length; to > position; to--) {
      this.copy(to - 1, to);
    }
    leads[position] = lead;
    dueTimesUs[position] = timeUs;
    this.cores[position] = totalCores(lead.spec);
    this.workers[position] = undefined;
  }

  remove(lead: Attempt): void {
    const { leads, dueTimesUs } = this;
    const firstTie = countUpTo(dueTimesUs, dueUs(lead) - 1);
    const position = leads.indexOf(lead, firstTie);
    if (leads.length - position > MOST_MOVED_BY_LOOP) {
      leads.splice(position, 1);
      dueTimesUs.splice(position, 1);
      this.cores.splice(position, 1);
      this.workers.splice(position, 1);
      return;
    }
    for (let from = position + 1; from < leads.length; from++) {
      this.copy(from, from - 1);
    }
    leads.pop();
    dueTimesUs.pop();
    this.cores.pop();
    this.workers.pop();
  }

  /** As `expectedEndUs`, and Infinity past the last. */
  endUsAt(position: number, nowUs: number): number {
    const { dueTimesUs } = this;
    return position < dueTimesUs.length ? Math.max(dueTimesUs[position] as number, nowUs + 1) : Infinity;
  }

  /** By their positions in the order of first joining. */
  workersAt(position: number): readonly number[] {
    this.workers[position] ??= workersOf(this.leads[position] as Attempt);
    return this.workers[position];
  }

  /** Adds to the timeline the cores that each attempt will give back. */
  drawReleases(timeline: Timeline, nowUs: number): void {
    const { dueTimesUs, cores } = this;
    for (let position = 0; position < cores.length; position++) {
      timeline.rise(Math.max(dueTimesUs[position] as number, nowUs + 1), cores[position] as number);
    }
  }

  private copy(from: number, to: number): void {
    this.leads[to] = this.leads[from] as Attempt;
    this.dueTimesUs[to] = this.dueTimesUs[from] as number;
    this.cores[to] = this.cores[from] as number;
    this.workers[to] = this.workers[from];
  }
}
