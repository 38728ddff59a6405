import { measureBaseline } from '../../sim/experiments/explore/baseline.js';
import { Explorer } from '../../sim/experiments/explore/explorer.js';
import { runnerFor } from '../../sim/experiments/explore/node/service.js';
import { DRAWN_KINDS } from '../../sim/experiments/explore/schedule/draw-schedule.js';
import { openRequest } from '../../sim/run/node/scenario-request.js';

/** A search on this thread. `request` is a scenario's name, or the whole request. */
export function explorerOf(request, plan = {}) {
  const opened = openRequest(typeof request === 'string' ? { scenario: request } : request);
  const { scenario, saved } = opened.load();
  const runner = runnerFor(opened);
  const baseline = measureBaseline(scenario, runner.run);
  const usual = { document: saved, baseline, kinds: DRAWN_KINDS, firstSeed: 1, stopsAtFailure: false };
  return { explorer: new Explorer({ ...usual, ...plan }, runner), runner };
}

export function seedsTo(last) {
  return Array.from({ length: last }, (_, index) => index + 1);
}
