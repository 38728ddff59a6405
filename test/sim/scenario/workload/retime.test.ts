import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { refusal, scratchFiles } from '../../../support/inputs.js';
import { observe } from '../../../support/runs.js';

/** `filler` can start before `whole` only if it is planned to end no later than `first` is. */
const JOBS = `id,submit,duration,limit,cores
first,0,100,200,1
whole,1,10,20,2
filler,2,50,300,1
`;

function load(...keys) {
  const set = ['cluster.workers.0.cores=2', ...keys.map((key) => `workload.0.${key}`)];
  return loadScenario(scratchFiles({ 'jobs.csv': JOBS })('jobs.csv'), { set }).scenario;
}

const plannedSeconds = ({ workload }) =>
  [0, 1, 2].map((task) => (workload.spec(task).estimateUs ?? workload.spec(task).limitUs) / 1e6);

describe("a log's estimates and limits", () => {
  it.each([
    [[], [200, 20, 300]],
    [['estimates=perfect'], [100, 10, 50]],
    [['estimateFactor=2'], [400, 40, 600]],
    [['estimateFactor=0.25'], [50, 5, 75]],
    [
      ['estimates=perfect', 'estimateFactor=3'],
      [300, 30, 150],
    ],
    [
      ['estimateFactor=2', 'maxLimit=120s'],
      [120, 40, 120],
    ],
  ])('with %j are planned as %j, and no job is lost', (keys, seconds) => {
    const scenario = load(...keys);
    expect(plannedSeconds(scenario)).toEqual(seconds);
    expect(observe(scenario).result.tasks.done).toBe(3);
  });

  it('decide what is backfilled', () => {
    expect(observe(load()).task('filler').start).toBe(110);
    expect(observe(load('estimates=perfect')).task('filler').start).toBe(2);
  });

  it('stop a job that needs longer than the cap', () => {
    const { task, result } = observe(load('maxLimit=1min'));
    expect(task('first').end).toBe(60);
    expect(result).toMatchObject({ verdict: 'ok', failureReasons: { 'time-limit': 1 } });
  });

  it('are refused for a workflow, which has none', () => {
    const set = ['workload.0.maxLimit=1h'];
    expect(refusal(() => loadScenario('scenarios/examples/word-count.json', { set })).location.file).toContain(
      'maxLimit',
    );
  });
});
