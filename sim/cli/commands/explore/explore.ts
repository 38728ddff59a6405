import { resolve } from 'node:path';
import { measureBaseline } from '../../../experiments/explore/baseline.js';
import { Guide } from '../../../experiments/explore/guide/guide.js';
import { prepareFolder } from '../../../experiments/explore/node/case-folder.js';
import type { CorpusSubject, SavedCorpus } from '../../../experiments/explore/node/corpus-file.js';
import { readCorpus, writeCorpus } from '../../../experiments/explore/node/corpus-file.js';
import { openSearch } from '../../../experiments/explore/node/open-search.js';
import type { SearchExtent } from '../../../experiments/explore/node/search.js';
import { openSearchPool } from '../../../experiments/explore/node/search.js';
import { searchId, writeSearchShard } from '../../../experiments/explore/node/shard-file.js';
import type { RunFlags } from '../../../experiments/explore/regression-files.js';
import type { SearchReport } from '../../../experiments/explore/report.js';
import { subjectOf } from '../../../experiments/explore/report.js';
import type { DrawnKind } from '../../../experiments/explore/schedule/draw-schedule.js';
import { kindsFor, parseKinds } from '../../../experiments/explore/schedule/draw-schedule.js';
import { SearchLog } from '../../../experiments/explore/search-log.js';
import type { SearchOutcome } from '../../../experiments/explore/search-shard.js';
import { seedsOfShard } from '../../../experiments/explore/search-shard.js';
import type { SearchSpace } from '../../../experiments/explore/search-space.js';
import { searchSpaceOf } from '../../../experiments/explore/search-space.js';
import { usableCores } from '../../../experiments/node/threads/usable-cores.js';
import { WHOLE } from '../../../experiments/sweep/shard.js';
import { InputError } from '../../../input/input-error.js';
import { MOST_SEEDS } from '../../flags/batch-options.js';
import { printNote } from '../../printing/terminal.js';
import { Checkpoints } from './checkpoints.js';
import type { ExploreArguments } from './command.js';
import { followSearch } from './follow-search.js';
import { printSearch, reportSearch, reportSearchShard } from './search-output.js';

const DEFAULT_SEEDS = 1000;

/** A corpus moves the default seeds on to those not yet tried, and adds one for each of its own trials. */
function extentOf(given: ExploreArguments, corpus: SavedCorpus | undefined): SearchExtent {
  const { seeds, seed, budget, 'fail-fast': stopsAtFailure } = given;
  const first = seed ?? corpus?.nextSeed ?? 1;
  if (budget !== undefined) {
    return { first, last: first + MOST_SEEDS - 1, deadlineMs: Date.now() + budget, stopsAtFailure };
  }
  const last = seed ?? first + (corpus?.trials.length ?? 0) + DEFAULT_SEEDS - 1;
  return { ...(seeds ?? { first, last }), deadlineMs: Infinity, stopsAtFailure };
}

function openCorpus(
  { corpus, 'no-guide': isUnguided }: ExploreArguments,
  subject: CorpusSubject,
): SavedCorpus | undefined {
  if (corpus !== undefined && isUnguided) {
    throw new InputError('--corpus cannot go with --no-guide', 'Only a guided search has a corpus.');
  }
  return corpus === undefined ? undefined : readCorpus(corpus, subject);
}

function checkKinds(space: SearchSpace, kinds: readonly DrawnKind[]): void {
  if (kinds.length > 0 && kindsFor(space, kinds).length === 0) {
    const problem = `this scenario has nothing for --faults ${kinds.join(',')} to act on`;
    throw new InputError(problem, 'Name other kinds, or write --faults none.');
  }
}

function runFlagsOf({ schedulerCommand, schedulerTimeoutMs, python, invariants }: ExploreArguments): RunFlags {
  const interpreter = python?.includes('/') ? resolve(python) : python;
  return { schedulerCommand, schedulerTimeoutMs, python: interpreter, invariants: invariants && resolve(invariants) };
}

export async function explore(given: ExploreArguments): Promise<void> {
  const { out, shard, jobs = usableCores() } = given;
  const kinds = parseKinds(given.faults);
  const request = { ...given, againstCommand: given['against-command'] };
  const { loaded, runner } = openSearch(request);
  for (const note of loaded.notes) {
    printNote(note);
  }
  const [isGuided, varies, shrinks] = [!given['no-guide'], !given['no-vary'], !given['no-shrink']];
  const corpus = openCorpus(given, { name: loaded.scenario.name, kinds, varies });
  const extent = extentOf(given, corpus);
  const { first: firstSeed, stopsAtFailure } = extent;
  const question = { document: loaded.spelledOut, kinds, firstSeed, stopsAtFailure, isGuided, varies };
  const id = (): string => searchId(question, extent, request, shrinks);
  if (given.executor !== undefined) {
    const { searchOnSlurm } = await import('./search-on-slurm.js');
    return searchOnSlurm(given, id(), extent);
  }
  if (out !== undefined) {
    prepareFolder(out);
  }
  const baseline = measureBaseline(loaded.scenario, runner.run);
  const space = searchSpaceOf(loaded.scenario, baseline);
  checkKinds(space, kinds);

  const seeds = seedsOfShard(extent, shard ?? WHOLE);
  const guide = new Guide({ firstSeed, isGuided, saved: corpus?.trials }, seeds.first);
  const log = new SearchLog();
  const flags = runFlagsOf(given);
  const outcomeFrom = (first: number): SearchOutcome => {
    return { subject: subjectOf(space, first), tally: log.tally, cases: log.cases, stopsAtFailure, flags };
  };
  const saveCorpus = (): void => {
    if (given.corpus !== undefined && corpus !== undefined) {
      writeCorpus(given.corpus, {
        ...corpus,
        nextSeed: Math.max(corpus.nextSeed, firstSeed + log.runs),
        trials: guide.trials,
      });
    }
  };
  // Finds out before the search whether it can be written.
  saveCorpus();
  const checkpoints = new Checkpoints(out, () => outcomeFrom(seeds.first), saveCorpus);
  const threads = Math.max(1, Math.min(jobs, seeds.last - seeds.first + 1));
  const pool = await openSearchPool({ request, plan: { ...question, baseline } }, runner, threads);
  const onStop = (report: SearchReport): void => printSearch(report, flags, given);
  await followSearch({ pool, guide, extent: { ...extent, ...seeds }, log, checkpoints, shrinks, onStop });
  saveCorpus();

  const outcome = outcomeFrom(firstSeed);
  if (shard === undefined || out === undefined) {
    reportSearch(outcome, { ...given, out: checkpoints.folder });
  } else {
    writeSearchShard(out, { id: id(), shard, outcome });
    reportSearchShard(outcome, shard, given);
  }
  checkpoints.remove();
}
