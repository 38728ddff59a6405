import { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import { renderSvg } from '../charts/render.js';
import { RunCollector } from '../report/collector.js';
import { factsOfScenario } from '../report/facts.js';
import { openingWindow, wholeWindow } from '../report/opening.js';
import { runFigures } from '../report/run-figures.js';
import type { Picture } from './messages.js';
import { playToEnd } from './play.js';

/** A wider page scales the charts up, so that their text can be read on a projector. */
const WIDEST_PX = 900;
const NARROWEST_PX = 280;

/** The report's own charts, with the runs side by side. */
export function drawRuns(runs: readonly { label: string; scenario: Scenario }[], widthPx: number): Promise<Picture[]> {
  const data = runs.map(({ label, scenario }) => {
    const simulation = new Simulation(scenario);
    const collector = new RunCollector(simulation, { facts: factsOfScenario(scenario), runCount: runs.length });
    return { ...collector.finish(playToEnd(simulation)), label };
  });
  const frame = { widthPx: Math.min(WIDEST_PX, Math.max(NARROWEST_PX, widthPx)), isTitled: false };
  const opening = openingWindow(data);
  // These charts do not zoom, so if they show only the stretch that matters, the whole timeline follows.
  const whole = opening.endUs < wholeWindow(data).endUs ? runFigures(data, frame) : [];
  const figures = [
    ...runFigures(data, frame, opening),
    ...whole.filter(({ name }) => name === 'timeline').map((figure) => ({ ...figure, title: 'The whole run' })),
  ];
  return Promise.all(figures.map(async ({ title, notes, spec }) => ({ title, notes, svg: await renderSvg(spec) })));
}
