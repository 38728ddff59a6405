import { Explorer } from '../../sim/experiments/explore/explorer.js';
import { runnerFor } from '../../sim/experiments/explore/node/service.js';
import { STORM_KINDS } from '../../sim/experiments/explore/schedule/draw-schedule.js';
import { takeSurvey } from '../../sim/experiments/explore/survey.js';
import { openRequest } from '../../sim/run/node/scenario-request.js';

/** A search on this thread. `request` is a scenario's name, or the whole request. */
export function explorerOf(request, plan = {}) {
  const opened = openRequest(typeof request === 'string' ? { scenario: request } : request);
  const { scenario, saved } = opened.load();
  const runner = runnerFor(opened);
  const survey = takeSurvey(scenario, runner.run);
  const usual = { document: saved, survey, kinds: STORM_KINDS, firstSeed: 1, stopsAtFailure: false };
  return { explorer: new Explorer({ ...usual, ...plan }, runner), runner };
}

export function seedsTo(last) {
  return Array.from({ length: last }, (_, index) => index + 1);
}
