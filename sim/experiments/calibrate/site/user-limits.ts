import { append } from '../../../../src/support/maps.js';
import type { MachineRecord, RecordedJob } from './record.js';

/** A start this soon after an end is an answer to it. */
const HANDOVER_US = 120e6;
/** A job that is submitted as another ends was not waiting for it. */
const LEAST_WAIT_US = 300e6;
const LEAST_HANDOVERS = 5;
/** Sites make exceptions, so a limit stands if this many handovers show it for each start that breaks it. */
const HANDOVERS_PER_EXCEPTION = 4;
/** A limit for all must bind several. */
const LEAST_USERS = 3;

/** The most that a user may have running at once. Null for no limit. */
export interface Caps {
  readonly jobs: number | null;
  readonly cores: number | null;
}

export interface UserLimits {
  /** For all but the users who have their own. */
  readonly usual: Caps;
  readonly users: ReadonlyMap<string, Caps>;
}

/** What a user held once one of their jobs had started. */
interface Start {
  readonly user: string;
  readonly held: Readonly<Record<keyof Caps, number>>;
  /** What they would have held had it started sooner, if nothing but one of their own jobs seems to have kept it. */
  readonly refused: Readonly<Record<keyof Caps, number>> | undefined;
}

/** The machine had room for it, and yet it began only when the user's own job ended, ahead of any older one. */
function isHandover(record: MachineRecord, job: RecordedJob, ownEndUs: number): boolean {
  return (
    job.startUs - ownEndUs <= HANDOVER_US &&
    ownEndUs - job.submitUs >= LEAST_WAIT_US &&
    record.idleCoresAt(ownEndUs - 1) >= job.cores &&
    !record
      .startedIn(ownEndUs - 1, job.startUs)
      .some(({ user, submitUs }) => user !== job.user && submitUs < job.submitUs)
  );
}

function startsOf(record: MachineRecord, user: string, jobs: readonly RecordedJob[]): Start[] {
  const byEnd = jobs.toSorted((a, b) => a.endUs - b.endUs);
  let held = { jobs: 0, cores: 0 };
  let [beforeLastEnd, lastEndUs, endedCount] = [held, -Infinity, 0];
  return jobs.map((job) => {
    for (
      let ended = byEnd[endedCount];
      ended !== undefined && ended.endUs <= job.startUs;
      ended = byEnd[++endedCount]
    ) {
      beforeLastEnd = ended.endUs > lastEndUs ? held : beforeLastEnd;
      lastEndUs = ended.endUs;
      held = { jobs: held.jobs - 1, cores: held.cores - ended.cores };
    }
    held = { jobs: held.jobs + 1, cores: held.cores + job.cores };
    const refused = { jobs: beforeLastEnd.jobs + 1, cores: beforeLastEnd.cores + job.cores };
    return { user, held, refused: isHandover(record, job, lastEndUs) ? refused : undefined };
  });
}

/** A handover shows a limit that allows what was then held, and not what was refused. */
function shows({ held, refused }: Start, measure: keyof Caps, limit: number): boolean {
  return refused !== undefined && held[measure] <= limit && limit < refused[measure];
}

/** The level that most handovers show, after its exceptions. */
function limitShownBy(starts: readonly Start[], measure: keyof Caps): number | null {
  const changes = new Map<number, { handovers: number; exceptions: number }>();
  const change = (level: number, handovers: number, exceptions: number): void => {
    const earlier = changes.get(level) ?? { handovers: 0, exceptions: 0 };
    changes.set(level, { handovers: earlier.handovers + handovers, exceptions: earlier.exceptions + exceptions });
  };
  for (const { held, refused } of starts) {
    const isEvidence = refused !== undefined && held[measure] < refused[measure];
    change(held[measure], Number(isEvidence), -1);
    if (isEvidence) {
      change(refused[measure], -1, 0);
    }
  }
  let [handovers, exceptions] = [0, starts.length];
  let best: { level: number | null; score: number } = { level: null, score: 0 };
  for (const [level, step] of [...changes].sort(([a], [b]) => a - b)) {
    handovers += step.handovers;
    exceptions += step.exceptions;
    const score = handovers - HANDOVERS_PER_EXCEPTION * exceptions;
    if (handovers >= LEAST_HANDOVERS && score > best.score) {
      best = { level, score };
    }
  }
  return best.level;
}

/** A limit on cores needs handovers that the limit on jobs does not account for. */
function capsShownBy(starts: readonly Start[], leastUsers: number): Caps {
  const limitOf = (evidence: readonly Start[], measure: keyof Caps): number | null => {
    const limit = limitShownBy(evidence, measure);
    const bound = evidence.filter((start) => limit !== null && shows(start, measure, limit));
    return new Set(bound.map(({ user }) => user)).size >= leastUsers ? limit : null;
  };
  const jobs = limitOf(starts, 'jobs');
  const unexplained = starts.map((start) =>
    jobs !== null && shows(start, 'jobs', jobs) ? { ...start, refused: undefined } : start,
  );
  return { jobs, cores: limitOf(unexplained, 'cores') };
}

/** A user's chain of dependent jobs looks like a limit of one, and acts as one too. */
export function inferUserLimits(record: MachineRecord): UserLimits {
  const jobsByUser = new Map<string, RecordedJob[]>();
  for (const job of record.byStart) {
    if (job.user !== undefined) {
      append(jobsByUser, job.user, job);
    }
  }
  const startsByUser = [...jobsByUser].map(([user, jobs]) => [user, startsOf(record, user, jobs)] as const);
  const usual = capsShownBy(
    startsByUser.flatMap(([, starts]) => starts),
    LEAST_USERS,
  );
  const users = new Map<string, Caps>();
  for (const [user, starts] of startsByUser) {
    const own = capsShownBy(starts, 1);
    const capOf = (measure: keyof Caps): number | null => {
      const cap = usual[measure];
      const isExempt = cap !== null && starts.filter(({ held }) => held[measure] > cap).length >= LEAST_HANDOVERS;
      return own[measure] ?? (isExempt ? null : cap);
    };
    const caps = { jobs: capOf('jobs'), cores: capOf('cores') };
    if (caps.jobs !== usual.jobs || caps.cores !== usual.cores) {
      users.set(user, caps);
    }
  }
  return { usual, users };
}
