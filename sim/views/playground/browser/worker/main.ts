// All the slow work happens here, so that the page always answers and can stop it at any point.
import './lower-limits.js';
import { BUNDLED_PARTS } from '../../../../../scenarios/parts.js';
import { Simulation } from '../../../../run/simulation.js';
import type { Scenario } from '../../../../scenario/scenario.js';
import { type DrawRun, watchForFigures } from '../../figures.js';
import { type Answers, type Outcome, type Reply, type Request, type Requests, refusalOf } from '../../messages.js';
import { playToEnd, replayStory } from '../../play.js';
import { pageEnvironment, resolveSetup } from '../../resolve-setup.js';

const PROGRESS_EVERY_MS = 100;
const OFFERED_TASK_NAMES = 300;

let drawLastRun: DrawRun | undefined;

function reply(message: Reply): void {
  self.postMessage(message);
}

function scenarioOf({ setup, profiles }: Requests['run']): Scenario {
  return resolveSetup(setup, pageEnvironment(BUNDLED_PARTS, profiles));
}

function run(scenario: Scenario): Outcome {
  const simulation = new Simulation(scenario);
  drawLastRun = watchForFigures(simulation, scenario);
  let reportedMs = performance.now();
  const result = playToEnd(simulation, () => {
    if (performance.now() - reportedMs >= PROGRESS_EVERY_MS) {
      reportedMs = performance.now();
      const { endedTasks, taskCount, nowUs } = simulation;
      reply({ progress: { endedTasks, taskCount, nowUs } });
    }
  });
  const length = Math.min(simulation.taskCount, OFFERED_TASK_NAMES);
  return { result, taskNames: Array.from({ length }, (_, task) => scenario.workload.taskName(task)) };
}

async function answer(request: Request): Promise<Answers[keyof Answers]> {
  switch (request.kind) {
    case 'run':
      return run(scenarioOf(request));
    case 'draw':
      return drawLastRun?.(request.widthPx) ?? [];
    case 'tell':
      return replayStory(scenarioOf(request), request.task);
  }
}

self.addEventListener('message', ({ data }: MessageEvent<Request>) => {
  answer(data)
    .then((value) => reply({ answer: value }))
    .catch((thrown: unknown) => reply({ refusal: refusalOf(thrown) }));
});
