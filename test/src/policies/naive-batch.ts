/** Batch schedulers over one pool of cores, second by second and with no index. They share no code with src/. */

export interface Job {
  id: string;
  at: number;
  width: number;
  duration: number;
  limit: number;
  priority: number;
}

interface Machine {
  now: number;
  free: number;
  hasAnyEnded: boolean;
  running: { job: Job; start: number }[];
  start(job: Job): void;
}

type Pass = (waiting: Job[], machine: Machine) => void;

const byPriority = (jobs: Job[]) => [...jobs].sort((left, right) => right.priority - left.priority);

/** Returns the jobs that it left. */
function fifo(waiting: Job[], machine: Machine): Job[] {
  const left = [...waiting];
  while (left.length > 0 && left[0].width <= machine.free) {
    machine.start(left.shift());
  }
  return left;
}

function freeAt(time: number, { free, running }: Machine): number {
  return running.reduce((sum, { job, start }) => sum + (start + job.limit <= time ? job.width : 0), free);
}

function backfill(waiting: Job[], machine: Machine, order: (left: Job, right: Job) => number): void {
  const [head, ...rest] = fifo(waiting, machine);
  if (head === undefined) {
    return;
  }
  let shadow = machine.now;
  while (freeAt(shadow, machine) < head.width) {
    shadow += 1;
  }
  let extra = freeAt(shadow, machine) - head.width;
  for (const job of rest.sort(order)) {
    const endsInTime = machine.now + job.limit <= shadow;
    if (job.width <= machine.free && (endsInTime || job.width <= extra)) {
      extra -= endsInTime ? 0 : job.width;
      machine.start(job);
    }
  }
}

export const easy: Pass = (waiting, machine) => backfill(waiting, machine, () => 0);

export const sjbf: Pass = (waiting, machine) => backfill(waiting, machine, (left, right) => left.limit - right.limit);

/** Keeps a start for each waiting job. After an end, each in turn gives up its start and takes the earliest there is. */
export function conservative(): Pass {
  const starts = new Map<Job, number>();
  return (waiting, machine) => {
    const bookedAt = (time: number) =>
      [...starts].reduce((sum, [job, start]) => sum + (start <= time && time < start + job.limit ? job.width : 0), 0);
    for (const job of waiting.filter((each) => machine.hasAnyEnded || !starts.has(each))) {
      starts.delete(job);
      let start = machine.now;
      for (let time = start; time < start + job.limit; time++) {
        start = freeAt(time, machine) - bookedAt(time) < job.width ? time + 1 : start;
      }
      starts.set(job, start);
    }
    for (const job of waiting.filter((each) => starts.get(each) === machine.now)) {
      starts.delete(job);
      machine.start(job);
    }
  };
}

export function replanning(depth: number): Pass {
  return (waiting, machine) => {
    const reserved = new Map<number, number>();
    let reservations = 0;
    for (const job of byPriority(waiting)) {
      const secondsFrom = (start: number) => Array.from({ length: job.limit }, (_, offset) => start + offset);
      let start = machine.now;
      while (secondsFrom(start).some((time) => freeAt(time, machine) - (reserved.get(time) ?? 0) < job.width)) {
        start += 1;
      }
      if (start === machine.now) {
        machine.start(job);
        continue;
      }
      for (const time of secondsFrom(start)) {
        reserved.set(time, (reserved.get(time) ?? 0) + job.width);
      }
      if (++reservations === depth) {
        return;
      }
    }
  };
}

export const strictPriority: Pass = (waiting, machine) => void fifo(byPriority(waiting), machine);

export const greedyPriority: Pass = (waiting, machine) => {
  for (const job of byPriority(waiting)) {
    fifo([job], machine);
  }
};

/** Each job's start. The jobs come in order of submission, and a pass follows every arrival or end. */
export function naiveStarts(jobs: Job[], cores: number, pass: Pass): number[] {
  const starts = new Map<Job, number>();
  const machine: Machine = {
    now: 0,
    free: cores,
    hasAnyEnded: false,
    running: [],
    start(job) {
      starts.set(job, this.now);
      this.running.push({ job, start: this.now });
      this.free -= job.width;
    },
  };
  for (; starts.size < jobs.length; machine.now++) {
    const ended = machine.running.filter(({ job, start }) => start + job.duration === machine.now);
    machine.running = machine.running.filter((entry) => !ended.includes(entry));
    machine.free += ended.reduce((sum, { job }) => sum + job.width, 0);
    machine.hasAnyEnded = ended.length > 0;
    if (machine.hasAnyEnded || jobs.some((job) => job.at === machine.now)) {
      const waiting = jobs.filter((job) => job.at <= machine.now && !starts.has(job));
      pass(waiting, machine);
    }
  }
  return jobs.map((job) => starts.get(job));
}
