import type { MachineRecord, RecordedJob } from './record.js';

const MINUTE_US = 60e6;
const SHORTEST_OUTAGE_US = 30 * MINUTE_US;
/** A start this soon after an end may be an answer to it. */
const REACTION_US = 5 * MINUTE_US;
/** A scheduler that is back takes up to this long to start what has queued. */
const RESUMPTION_US = 10 * MINUTE_US;

/** Fewer cores than this share of the machine may stand idle for want of a job of the right size. */
const LEAST_SHARE = 0.1;
/** The jobs that start next stand for the queue. */
const MOST_WITNESSES = 100;

/** A time in which some cores, or all, started no job, though they could have. */
export interface InferredOutage {
  readonly fromUs: number;
  readonly toUs: number;
  readonly cores: number;
  /** No job ran or was due to run into it, as before announced maintenance. */
  readonly isPlanned: boolean;
}

function lostCoreUs(outage: InferredOutage | undefined): number {
  return outage === undefined ? 0 : outage.cores * (outage.toUs - outage.fromUs);
}

/** When jobs that had long waited started, with no job's end to account for it. */
interface Resumption {
  readonly atUs: number;
  /** The first of them, as a position in `byStart`. */
  readonly index: number;
  readonly jobs: readonly RecordedJob[];
}

/** One user's jobs may be held or chained, so it takes those of two to show that the machine was to blame. */
function areOfSeveralUsers(jobs: readonly RecordedJob[]): boolean {
  return jobs.slice(1).some(({ user }) => user === undefined || user !== jobs[0]?.user);
}

/** One user's burst may take all that comes back. Others then count if they had room, as had every job ahead of them. */
function keptSeveralUsers(record: MachineRecord, { atUs, index, jobs }: Resumption): boolean {
  const sinceUs = atUs - SHORTEST_OUTAGE_US;
  const hadRoom = ({ cores }: RecordedJob): boolean => cores <= record.idleCoresAt(sinceUs);
  const queue = record.byStart
    .slice(index, index + MOST_WITNESSES)
    .filter(({ submitUs }) => submitUs <= sinceUs)
    .sort((a, b) => a.submitUs - b.submitUs);
  const blocked = queue.findIndex((job) => !hadRoom(job));
  return areOfSeveralUsers(jobs.filter(hadRoom)) || areOfSeveralUsers(blocked < 0 ? queue : queue.slice(0, blocked));
}

/** No job at all started from when the first of the resumed ones had room. */
function wholeOutage(record: MachineRecord, { atUs: toUs, index, jobs }: Resumption): InferredOutage | undefined {
  const { cores } = record;
  const lastStartUs = (record.byStart[index - 1] as RecordedJob).startUs;
  const ended = record.endedIn(lastStartUs, toUs);
  const chancesUs = [lastStartUs, ...ended.map(({ endUs }) => endUs)];
  const firstChanceUs = (job: RecordedJob): number =>
    Math.max(job.submitUs, chancesUs.find((timeUs) => record.idleCoresAt(timeUs) >= job.cores) ?? Infinity);
  const fromUs = jobs.reduce((first, job) => Math.min(first, firstChanceUs(job)), Infinity);
  const dueUs = ended.reduce((last, job) => Math.max(last, job.dueUs), fromUs);
  const isPlanned = record.idleCoresAt(toUs - 1) === cores && dueUs <= toUs - SHORTEST_OUTAGE_US;
  return fromUs <= toUs - SHORTEST_OUTAGE_US
    ? { fromUs: isPlanned ? dueUs : fromUs, toUs, cores, isPlanned }
    : undefined;
}

/** Of the spans that end here, the one that left the most core time unused which the resumed jobs then took. */
function partOutage(
  record: MachineRecord,
  { atUs: toUs, index, jobs }: Resumption,
  earliestUs: number,
): InferredOutage | undefined {
  const idleAfter = Math.max(0, record.idleCoresAt((jobs.at(-1) as RecordedJob).startUs));
  let best: InferredOutage | undefined;
  let cores = Infinity;
  // The machine is at its busiest just after a start.
  for (let earlier = index - 1; (record.byStart[earlier]?.startUs ?? -Infinity) >= earliestUs; earlier--) {
    const fromUs = (record.byStart[earlier] as RecordedJob).startUs;
    cores = Math.min(cores, record.idleCoresAt(fromUs) - idleAfter);
    if (cores < LEAST_SHARE * record.cores) {
      break;
    }
    const span = { fromUs, toUs, cores, isPlanned: false };
    best = toUs - fromUs >= SHORTEST_OUTAGE_US && lostCoreUs(span) > lostCoreUs(best) ? span : best;
  }
  return best;
}

function* resumptionsIn(record: MachineRecord): Generator<Resumption> {
  for (const [index, job] of record.byStart.entries()) {
    const { startUs: atUs } = job;
    const hasWaited = ({ submitUs }: RecordedJob): boolean => submitUs <= atUs - SHORTEST_OUTAGE_US;
    const followsQuiet = (record.byStart[index - 1]?.startUs ?? atUs) <= atUs - REACTION_US;
    if (hasWaited(job) && followsQuiet && record.endedIn(atUs - REACTION_US, atUs).length === 0) {
      yield { atUs, index, jobs: record.startedIn(atUs - 1, atUs + RESUMPTION_US).filter(hasWaited) };
    }
  }
}

/** Each is found by its end, and traced back from there. */
export function inferOutages(record: MachineRecord): InferredOutage[] {
  const outages: InferredOutage[] = [];
  for (const resumption of resumptionsIn(record)) {
    if (keptSeveralUsers(record, resumption)) {
      const [whole, part] = [
        wholeOutage(record, resumption),
        partOutage(record, resumption, outages.at(-1)?.toUs ?? 0),
      ];
      const outage = lostCoreUs(part) > lostCoreUs(whole) ? part : whole;
      outages.push(...(outage === undefined ? [] : [outage]));
    }
  }
  return outages;
}
