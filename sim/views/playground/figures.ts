import type { ObservedRun } from '../../run/observed-run.js';
import type { Scenario } from '../../scenario/scenario.js';
import { renderSvg } from '../charts/render.js';
import { RunCollector } from '../report/collector.js';
import { factsOfScenario } from '../report/facts.js';
import { runFigures } from '../report/run-figures.js';
import type { Picture } from './messages.js';

/** A wider page scales the charts up, so that their text can be read on a projector. */
const WIDEST_PX = 680;
const NARROWEST_PX = 280;

export type DrawRun = (widthPx: number) => Promise<Picture[]>;

/** The report's own charts. Call it before the run starts, and the function that it gives once, after the run's end. */
export function watchForFigures(run: ObservedRun, scenario: Scenario): DrawRun {
  const collector = new RunCollector(run, { facts: factsOfScenario(scenario) });
  return (widthPx): Promise<Picture[]> => {
    const frame = { widthPx: Math.min(WIDEST_PX, Math.max(NARROWEST_PX, widthPx)), isTitled: false };
    const figures = runFigures([collector.finish(run.result())], frame);
    return Promise.all(figures.map(async ({ title, notes, spec }) => ({ title, notes, svg: await renderSvg(spec) })));
  };
}
