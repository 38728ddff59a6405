import type { Guide } from '../../../experiments/explore/guide/guide.js';
import type { SearchExtent, SearchPool } from '../../../experiments/explore/node/search.js';
import { searchSeeds } from '../../../experiments/explore/node/search.js';
import type { SearchReport } from '../../../experiments/explore/report.js';
import type { SearchLog } from '../../../experiments/explore/search-log.js';
import { onStopSignal } from '../../../input/node/stop-signals.js';
import { counted, formatCount, formatDuration } from '../../../input/text/quantities.js';
import { Progress } from '../../printing/progress.js';
import type { Checkpoints } from './checkpoints.js';

interface Following {
  readonly pool: SearchPool;
  readonly guide: Guide;
  readonly extent: SearchExtent;
  readonly log: SearchLog;
  readonly checkpoints: Checkpoints;
  readonly shrinks: boolean;
  /** Is given the report so far, if a signal ends the search. */
  readonly onStop: (report: SearchReport) => void;
}

function describeLog({ runs, causeCount }: SearchLog): string {
  return `${formatCount(runs)} runs, ${counted(causeCount, 'kind', 'kinds')} of failure`;
}

async function search({ pool, guide, extent, log, checkpoints }: Following, progress: Progress): Promise<void> {
  const startMs = Date.now();
  for await (const outcome of searchSeeds(pool, guide, extent)) {
    log.add(outcome);
    if (checkpoints.isDue(log.causeCount)) {
      progress.stop();
      checkpoints.save();
    }
    const tookMs = Date.now() - startMs;
    const share = Math.min(
      1,
      Math.max(log.runs / (extent.last - extent.first + 1), tookMs / (extent.deadlineMs - startMs)),
    );
    const leftSeconds = Math.ceil((tookMs / share - tookMs) / 1000);
    await progress.show(share, () => `${describeLog(log)}, ${formatDuration(leftSeconds * 1_000_000)} left`);
  }
}

/** Searches and shrinks into the log, with a progress bar and checkpoints. */
export async function followSearch(following: Following): Promise<void> {
  const { pool, log, checkpoints, shrinks, onStop } = following;
  const progress = new Progress();
  const stopListening = onStopSignal(() => {
    progress.stop();
    onStop(checkpoints.save());
  });
  try {
    await search(following, progress);
    if (shrinks && log.causeCount > 0) {
      checkpoints.save();
      await progress.show(1, () => `${describeLog(log)}, shrinking`);
      if (pool.concurrency === 1) {
        // On this thread, shrinking would keep a listener from hearing the signal for minutes.
        stopListening();
      }
      await Promise.all(
        log.cases.map(async (found) => {
          log.keep(await pool.call('shrink', found));
          checkpoints.save();
        }),
      );
    }
  } finally {
    stopListening();
    progress.stop();
    await pool.close();
  }
}
