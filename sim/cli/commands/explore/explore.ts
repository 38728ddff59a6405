import { measureBaseline } from '../../../experiments/explore/baseline.js';
import type { FailureCase } from '../../../experiments/explore/failure-case.js';
import { prepareFolder } from '../../../experiments/explore/node/case-folder.js';
import {
  openSearchPool,
  type SearchExtent,
  type SearchPool,
  searchSeeds,
  shrinkFailures,
} from '../../../experiments/explore/node/search.js';
import { searchId, writeSearchShard } from '../../../experiments/explore/node/shard-file.js';
import { subjectOf } from '../../../experiments/explore/report.js';
import { kindsFor, parseKinds } from '../../../experiments/explore/schedule/draw-schedule.js';
import { seedsOfShard } from '../../../experiments/explore/search-shard.js';
import { searchSpaceOf } from '../../../experiments/explore/search-space.js';
import type { Tally } from '../../../experiments/explore/tally.js';
import { usableCores } from '../../../experiments/node/threads/usable-cores.js';
import { WHOLE } from '../../../experiments/sweep/shard.js';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { counted, formatCount, formatDuration } from '../../../input/text/quantities.js';
import { runToEnd } from '../../../run/node/run-to-end.js';
import { openRequest } from '../../../run/node/scenario-request.js';
import { MOST_SEEDS } from '../../flags/batch-options.js';
import { Progress } from '../../printing/progress.js';
import { printNote } from '../../printing/terminal.js';
import type { ExploreArguments } from './command.js';
import { reportSearch, reportSearchShard } from './search-output.js';

const DEFAULT_SEEDS = 1000;

function extentOf({ seeds, seed, budget, 'fail-fast': stopsAtFailure }: ExploreArguments): SearchExtent {
  if (budget !== undefined) {
    return { first: 1, last: MOST_SEEDS, deadlineMs: Date.now() + budget, stopsAtFailure };
  }
  return { ...(seeds ?? { first: seed ?? 1, last: seed ?? DEFAULT_SEEDS }), deadlineMs: Infinity, stopsAtFailure };
}

async function searchAndShrink(pool: SearchPool, extent: SearchExtent): Promise<[Tally, FailureCase[]]> {
  const progress = new Progress();
  const startMs = Date.now();
  const causes = new Set<string>();
  let runs = 0;
  const found = (): string => `${formatCount(runs)} runs, ${counted(causes.size, 'kind', 'kinds')} of failure`;
  const showProgress = (latest: Tally): Promise<void> => {
    runs += latest.runs;
    for (const { cause } of latest.failures) {
      causes.add(cause);
    }
    const tookMs = Date.now() - startMs;
    const share = Math.min(
      1,
      Math.max(runs / (extent.last - extent.first + 1), tookMs / (extent.deadlineMs - startMs)),
    );
    const leftSeconds = Math.ceil((tookMs / share - tookMs) / 1000);
    return progress.show(share, () => `${found()}, ${formatDuration(leftSeconds * 1_000_000)} left`);
  };
  try {
    const tally = await searchSeeds(pool, extent, showProgress);
    await progress.show(1, () => `${found()}, shrinking`);
    return [tally, await shrinkFailures(pool, tally)];
  } finally {
    progress.stop();
    await pool.close();
  }
}

export async function explore(given: ExploreArguments): Promise<void> {
  const { out, shard, jobs = usableCores(), schedulerCommand } = given;
  const extent = extentOf(given);
  const kinds = parseKinds(given.faults);
  // Faults are scaled to the run with the scenario's own seed, so that a seed means the same in every search.
  const request = { ...given, seed: undefined };
  const opened = openRequest(request);
  const { scenario, saved, notes } = opened.load();
  for (const note of notes) {
    printNote(note);
  }
  const { first: firstSeed, stopsAtFailure } = extent;
  const question = { document: saved as DataObject, kinds, firstSeed, stopsAtFailure };
  const id = (): string => searchId(question, extent, schedulerCommand);
  if (given.executor !== undefined) {
    const { searchOnSlurm } = await import('./search-on-slurm.js');
    return searchOnSlurm(given, id(), extent);
  }
  if (out !== undefined) {
    prepareFolder(out);
  }
  const baseline = measureBaseline(scenario, runToEnd);
  const space = searchSpaceOf(scenario, baseline);
  if (kinds.length > 0 && kindsFor(space, kinds).length === 0) {
    const problem = `this scenario has nothing for --faults ${kinds.join(',')} to act on`;
    throw new InputError(problem, 'Name other kinds, or write --faults none.');
  }
  const seeds = seedsOfShard(extent, shard ?? WHOLE);
  const threads = Math.max(1, Math.min(jobs, seeds.last - seeds.first + 1));
  const pool = await openSearchPool(request, opened, { ...question, baseline }, threads);
  const [tally, cases] = await searchAndShrink(pool, { ...extent, ...seeds });
  const subject = subjectOf(space, firstSeed);
  const outcome = { subject, tally, cases, stopsAtFailure, schedulerCommand };
  if (shard === undefined || out === undefined) {
    return reportSearch(outcome, given);
  }
  writeSearchShard(out, { id: id(), shard, outcome });
  reportSearchShard(outcome, shard, given);
}
