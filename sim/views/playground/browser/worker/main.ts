// All the slow work happens here, so that the page always answers and can stop it at any point.
import './lower-limits.js';
import { BUNDLED_PARTS } from '../../../../../scenarios/parts.js';
import { Simulation } from '../../../../run/simulation.js';
import type { Scenario } from '../../../../scenario/scenario.js';
import type { RunResult } from '../../../../verdict/result.js';
import { subjectIn } from '../../../explain/subject.js';
import type { RunSpec } from '../../catalog.js';
import { drawRuns } from '../../figures.js';
import { Camera, type Focus } from '../../film/camera.js';
import type { Film } from '../../film/film.js';
import { runSweep } from '../../lessons/sweep-table.js';
import { type Answers, type Outcome, type Reply, type Request, refusalOf } from '../../messages.js';
import { playToEnd, replayStory, unknownTask } from '../../play.js';
import { pageEnvironment, resolveSetup } from '../../resolve-setup.js';
import { reviewSetup } from '../../review.js';

const PROGRESS_EVERY_MS = 100;
const LISTED_TASKS = 300;

function reply(message: Reply): void {
  self.postMessage(message);
}

function playAndReport(simulation: Simulation): RunResult {
  let reportedMs = performance.now();
  return playToEnd(simulation, () => {
    if (performance.now() - reportedMs >= PROGRESS_EVERY_MS) {
      reportedMs = performance.now();
      const { endedTasks, taskCount, nowUs } = simulation;
      reply({ progress: { endedTasks, taskCount, nowUs } });
    }
  });
}

function run(scenario: Scenario): Outcome {
  const simulation = new Simulation(scenario);
  const result = playAndReport(simulation);
  const tasks = Array.from({ length: Math.min(simulation.taskCount, LISTED_TASKS) }, (_, task) => ({
    name: scenario.workload.taskName(task),
    startUs: simulation.taskSummary(task).startUs,
  }));
  return { result, tasks };
}

function film(scenarios: readonly Scenario[], focus: Focus): Film[] {
  if (scenarios.every(({ workload }) => subjectIn(workload, focus.task) === undefined)) {
    throw unknownTask(scenarios[0] as Scenario, focus.task);
  }
  return scenarios.map((scenario) => {
    const simulation = new Simulation(scenario);
    const camera = new Camera(simulation, scenario, focus);
    return camera.finish(playAndReport(simulation));
  });
}

async function answer(request: Request): Promise<Answers[keyof Answers]> {
  const environment = pageEnvironment(BUNDLED_PARTS, request.profiles);
  const resolve = (spec: RunSpec): Scenario => resolveSetup(spec, environment);
  switch (request.kind) {
    case 'review':
      return reviewSetup(request.setup, request.bundledText, environment);
    case 'run':
      return request.runs.map((spec) => run(resolve(spec)));
    case 'film':
      return film(request.runs.map(resolve), request.focus);
    case 'draw':
      return drawRuns(
        request.runs.map((spec) => ({ label: spec.label, scenario: resolve(spec) })),
        request.widthPx,
      );
    case 'tell':
      return replayStory(resolve(request.run), request.task);
    case 'sweep':
      return runSweep(request.base, request.sweep, (spec) => playAndReport(new Simulation(resolve(spec))));
  }
}

self.addEventListener('message', ({ data }: MessageEvent<Request>) => {
  answer(data)
    .then((value) => reply({ answer: value }))
    .catch((thrown: unknown) => reply({ refusal: refusalOf(thrown) }));
});
