import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { waitTables } from '../../../../sim/run/output/wait-tables.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { clustersim } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';
import { listed, observe, run, workers } from '../../../support/runs.js';

/** On four cores, first come first served, the simulated waits are 0, 100, 0 and 200 s. */
const JOBS = `id,submit,wait,duration,cores,user,partition,account
a,0,10,100,4,ada,cpu,physics
b,0,200,50,3,bo,cpu,physics
c,7000,30,200,1,ada,gpu,biology
d,7000,,40,4,bo,gpu,physics
`;
const SET = ['cluster.workers.0.cores=4', 'scheduler.queue=fifo'];
const waits = (tasks, meanWaitSeconds, recordedMeanWaitSeconds) => ({
  tasks,
  meanWaitSeconds,
  recordedMeanWaitSeconds,
});

describe('a replay', () => {
  const replay = () => observe(loadScenario(scratchFiles({ 'j.csv': JOBS })('j.csv'), { set: SET }).scenario).result;

  it('sets simulated beside recorded waits, by partition, account, user, size and period', () => {
    expect(replay()).toMatchObject({
      queues: { cpu: waits(2, 50, 105), gpu: waits(2, 100, 30) },
      accounts: { physics: waits(3, 100, 105), biology: waits(1, 0, 30) },
      users: { ada: waits(2, 0, 20), bo: waits(2, 150, 200) },
      sizes: { 1: waits(1, 0, 30), '3-4': waits(3, 100, 105) },
      periods: [
        { fromSeconds: 0, toSeconds: 900, ...waits(2, 50, 105) },
        { fromSeconds: 6300, toSeconds: 7200, ...waits(2, 100, 30) },
      ],
    });
  });

  it('gives no error for a group in which only some jobs have a record', () => {
    const [{ rows }] = waitTables(replay());
    const errors = Object.fromEntries(rows.map((row) => [row[0], row[rows[0].indexOf('error')]]));
    expect(errors).toMatchObject({ cpu: '-52.4%', gpu: '-' });
  });

  it('has those tables in its report', async () => {
    const path = scratchFiles({ 'j.csv': JOBS });
    await clustersim(['run', path('j.csv'), ...SET.flatMap((each) => ['--set', each]), '--out', path('out')]);
    expect(await clustersim(['report', path('out')])).toMatchObject({ status: 0 });
    expect(readFileSync(path('out/report.html'), 'utf8')).toContain('<th scope="row">physics</th><td>3</td>');
  });

  it('has response times, simulated and recorded', () => {
    const { metrics, recorded } = replay();
    expect(metrics).toMatchObject({ meanResponseSeconds: 172.5, medianResponseSeconds: 150, p95ResponseSeconds: 240 });
    expect(recorded.meanResponseSeconds).toBeCloseTo((110 + 250 + 230) / 3);
  });
});

it('a response time takes in the attempts that failed', () => {
  const workload = listed({ id: 'a', at: 5, duration: 10, fails: 1 });
  const { result } = run({ cluster: workers(1), scheduler: { retry: { backoff: 1 } }, workload });
  expect(result.metrics).toMatchObject({ meanWaitSeconds: 0, meanResponseSeconds: 21 });
});
