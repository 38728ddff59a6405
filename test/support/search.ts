import { measureBaseline } from '../../sim/experiments/explore/baseline.js';
import { Explorer, endsSearch } from '../../sim/experiments/explore/explorer.js';
import { Guide } from '../../sim/experiments/explore/guide/guide.js';
import { openSearch } from '../../sim/experiments/explore/node/open-search.js';
import { DRAWN_KINDS } from '../../sim/experiments/explore/schedule/draw-schedule.js';
import { SearchLog } from '../../sim/experiments/explore/search-log.js';

/** A search on this thread, by default unguided and unvaried. `request` is a scenario's name, or the whole request. */
export function explorerOf(request, keys = {}) {
  const { loaded, runner } = openSearch(typeof request === 'string' ? { scenario: request } : request);
  const baseline = measureBaseline(loaded.scenario, runner.run);
  const usual = { kinds: DRAWN_KINDS, firstSeed: 1, stopsAtFailure: false, isGuided: false, varies: false };
  const plan = { document: loaded.saved, baseline, ...usual, ...keys };
  const explorer = new Explorer(plan, runner);
  function search({ first, last }) {
    const guide = new Guide(plan, first);
    const log = new SearchLog();
    for (let isOver = false; !isOver && guide.nextSeed <= last; ) {
      const outcome = explorer.try(guide.next());
      guide.learn(outcome);
      log.add(outcome);
      isOver = endsSearch(outcome.tally, plan.stopsAtFailure);
    }
    return log;
  }
  return {
    explorer,
    runner,
    plan,
    search,
    trySeeds: (range) => search(range).tally,
    documentFor: (seed) => explorer.documentFor(explorer.try({ seed }).trial),
  };
}

export function seedsTo(last) {
  return Array.from({ length: last }, (_, index) => index + 1);
}
