import { canTakePart, couldRun, leastShare } from '../../../src/protocol/capacity.js';
import type { AttemptId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import type { Resources } from '../../../src/protocol/task.js';
import { fitsWithin, NO_RESOURCES } from '../../../src/protocol/task.js';
import { listSome } from '../../input/text/quantities.js';
import type { WorkerFacts } from '../ledger/facts.js';
import type { Ledger } from '../ledger/ledger.js';
import { describeAmount, describeResources, RESOURCES } from './load-table.js';
import type { SentAttempts } from './sent-attempts.js';
import { Mark } from './sent-attempts.js';

/** The most of each resource that any of these attempts was given. */
function mostGiven(ledger: Ledger, attempts: SentAttempts, given: readonly AttemptId[]): Resources {
  const most = { ...NO_RESOURCES };
  for (const attempt of given) {
    const share = { ...ledger.spec(attempts.tasks.get(attempt)), cores: attempts.cores.get(attempt) };
    for (const resource of RESOURCES) {
      most[resource] = Math.max(most[resource], share[resource]);
    }
  }
  return most;
}

function attemptsOn(attempts: SentAttempts, worker: WorkerId, isWanted: (attempt: AttemptId) => boolean): AttemptId[] {
  const found: AttemptId[] = [];
  for (let attempt = 0; attempt < attempts.count; attempt++) {
    if (attempts.workers.get(attempt) === worker && attempts.cores.get(attempt) > 0 && isWanted(attempt)) {
      found.push(attempt);
    }
  }
  return found;
}

/** The scheduler's own books are hidden, but what it last took back and has sent since shows what it may have kept. */
function describeUnreturned(ledger: Ledger, attempts: SentAttempts, worker: WorkerId, need: Resources): string[] {
  const { names } = ledger;
  const sent = attemptsOn(attempts, worker, () => true);
  const shareOf = (attempt: AttemptId): Resources => mostGiven(ledger, attempts, [attempt]);
  const suspects = RESOURCES.flatMap((resource) => {
    const last = sent.findLast(
      (attempt) => need[resource] > 0 && shareOf(attempt)[resource] > 0 && !attempts.has(attempt, Mark.Succeeded),
    );
    const since = mostGiven(
      ledger,
      attempts,
      sent.filter((attempt) => attempt > (last ?? Infinity)),
    );
    return last === undefined || since[resource] >= need[resource] ? [] : [{ resource, last }];
  });
  const last = Math.max(...suspects.map((suspect) => suspect.last));
  const amounts = suspects
    .filter((suspect) => suspect.last === last)
    .map(({ resource }) => describeAmount(resource, shareOf(last)[resource]));
  if (amounts.length === 0) {
    return [];
  }
  return [
    `An attempt of ${names.task(attempts.tasks.get(last))} held ${amounts.join(' and ')} there and did not succeed. Nothing that needs as much has been sent there since, so the scheduler may still count that as taken, or be keeping work off that worker.`,
  ];
}

function describeTaken(ledger: Ledger, attempts: SentAttempts, worker: WorkerId, need: Resources): string[] {
  const { names } = ledger;
  const room = attempts.room.left(worker);
  const resource = RESOURCES.find((each) => need[each] > room[each]) ?? 'cores';
  const shareOf = (attempt: AttemptId): number => mostGiven(ledger, attempts, [attempt])[resource];
  const idle = attemptsOn(
    attempts,
    worker,
    (attempt) => attempts.has(attempt, Mark.Wanted) && !attempts.has(attempt, Mark.Runs),
  );
  const holders = idle.filter((attempt) => shareOf(attempt) > 0);
  if (holders.length === 0) {
    return [];
  }
  const amount = describeAmount(
    resource,
    holders.reduce((sum, attempt) => sum + shareOf(attempt), 0),
  );
  const tasks = listSome([...new Set(holders.map((attempt) => names.task(attempts.tasks.get(attempt))))], 4);
  return [
    `By its own reports the scheduler counts ${amount} on ${names.host(worker)} as taken by ${tasks}, with no process there.`,
  ];
}

/** For a ready task that is stuck: which worker could take it, or what the scheduler counts as taken there. */
export function describeRoom(
  ledger: Ledger,
  attempts: SentAttempts,
  task: TaskId,
  usable: readonly WorkerId[],
): string[] {
  const { facts, names, workers } = ledger;
  const spec = ledger.spec(task);
  const need = leastShare(spec);
  const suited = usable.filter(
    (worker) => workers.isUp(worker) && canTakePart(spec, facts.workers[worker] as WorkerFacts),
  );
  const free = suited.filter((worker) => fitsWithin(need, attempts.room.left(worker)));
  const kinds = free.map((worker) => ({
    capacity: attempts.room.left(worker),
    features: facts.workers[worker]?.features ?? [],
    count: 1,
  }));
  const [first] = free;
  if (first === undefined || !couldRun(spec, kinds)) {
    const taken = suited.find((worker) => !fitsWithin(need, attempts.room.left(worker)));
    return taken === undefined ? [] : describeTaken(ledger, attempts, taken, need);
  }
  return [
    `${names.task(task)} needs ${describeResources(spec, spec)}, and could go to ${listSome(free.map(names.host), 4)}: ${names.host(first)} has ${describeResources(attempts.room.left(first), spec)} free.`,
    ...describeUnreturned(ledger, attempts, first, need),
  ];
}
