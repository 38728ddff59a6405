import { counted, formatCount } from '../../input/text/quantities.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Sample } from '../ledger/sample-ledger.js';
import type { Finding } from '../result.js';

const MIN_SAMPLES = 16;
/** A scheduler may hold this many of anything, and one more for each worker that is up at once and each unfinished task. */
const ALLOWANCE = 32;

/** The least size in each quarter of the run. A burst raises the peaks; only a leak raises the floor every time. */
function floorsOf(samples: readonly Sample[], label: string): number[] {
  const boundary = (quarter: number): number => Math.floor((samples.length * quarter) / 4);
  return [0, 1, 2, 3].map((quarter) => {
    const sizes = samples.slice(boundary(quarter), boundary(quarter + 1)).map(({ sizes }) => sizes.get(label) ?? 0);
    return Math.min(...sizes);
  });
}

function leakOf({ samples, workers }: Ledger, last: Sample, label: string): Finding | undefined {
  const size = last.sizes.get(label) ?? 0;
  const floors = [...floorsOf(samples.all, label), size];
  const keepsRising = floors.every((floor, quarter) => quarter === 0 || floor > (floors[quarter - 1] as number));
  const explained = ALLOWANCE + workers.mostUp + last.unfinishedTasks;
  const growth = size - (floors[0] as number);
  if (!keepsRising || growth <= explained) {
    return undefined;
  }
  const peakLoad = Math.max(...samples.all.map(({ unfinishedTasks }) => unfinishedTasks));
  return {
    kind: 'leak',
    message: `The scheduler holds ever more ${label}: ${formatCount(size)} at the end, with ${counted(last.unfinishedTasks, 'unfinished task')}.`,
    tasks: [],
    evidence: [
      `The fewest that it held in each quarter of the run, and at the end: ${floors.map(formatCount).join(' → ')}.`,
      `No sample found more than ${counted(peakLoad, 'task')} submitted and unfinished.`,
    ],
    details: { label, floors, unfinishedTasks: last.unfinishedTasks, peakUnfinishedTasks: peakLoad },
  };
}

/** Finds things that the scheduler keeps more of all through the run, beyond what its unfinished work explains. */
export function findLeaks(ledger: Ledger): Finding[] {
  const last = ledger.samples.all.at(-1);
  if (last === undefined || ledger.samples.all.length < MIN_SAMPLES) {
    return [];
  }
  return [...last.sizes.keys()].flatMap((label) => leakOf(ledger, last, label) ?? []);
}
