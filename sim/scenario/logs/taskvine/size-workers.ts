import { counted } from '../../../input/text/quantities.js';
import type { LoggedTask, LoggedWorker } from '../history.js';
import { byWorker, type Holding, holdingsOf, peakUse } from '../peak-use.js';

/**
 * Makes each worker large enough for what it ran, and returns a note on each kind of change. The log never lists a
 * worker's GPUs. A task that was given no whole core, such as one that asked only for a GPU, counts for one.
 */
export function sizeWorkers(
  workers: readonly LoggedWorker[],
  tasks: readonly LoggedTask[],
  libraries: readonly Holding[],
): string[] {
  const librariesByWorker = byWorker(libraries);
  const holdingsByWorker = byWorker(holdingsOf(tasks));
  const counts = { unsized: 0, widened: 0, withGpus: 0 };
  for (const [index, worker] of workers.entries()) {
    const holdings = holdingsByWorker.get(index) ?? [];
    const coreless = holdings.filter(({ attempt }) => attempt.share.cores === 0);
    for (const { attempt } of coreless) {
      attempt.share = { ...attempt.share, cores: 1 };
    }
    const logged = worker.capacity;
    const mayLackCores = logged.cores === 0 || coreless.length > 0;
    const cores = Math.max(logged.cores, mayLackCores ? peakUse(holdings, ({ share }) => share.cores) : 0);
    const gpusIn = (held: readonly Holding[] = []): number => peakUse(held, ({ share }) => share.gpus);
    const gpus = logged.gpus || Math.max(gpusIn(holdings), gpusIn(librariesByWorker.get(index)));
    counts[logged.cores === 0 ? 'unsized' : 'widened'] += Number(cores > logged.cores);
    counts.withGpus += Number(gpus > logged.gpus);
    worker.capacity = { ...logged, cores, gpus };
  }
  const note = (count: number, text: (workers: string) => string): string[] =>
    count === 0 ? [] : [text(counted(count, 'worker'))];
  return [
    ...note(counts.unsized, (some) => `The log gives no size for ${some}, so each has the most cores that it used.`),
    ...note(
      counts.widened,
      (some) => `Tasks shared cores on ${some}, so each has a core for every task that it ran at once.`,
    ),
    ...note(
      counts.withGpus,
      (some) => `The log lists no GPUs for ${some} that used them, so each has the most that its tasks held at once.`,
    ),
  ];
}
