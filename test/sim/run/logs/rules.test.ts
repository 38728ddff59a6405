import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../../support/cli.js';
import { fluxHistory, fluxJob, judge, VineLog } from './logs.js';

function afterOneSuccess(workers = 1) {
  return new VineLog(workers).ready(1, 0).run(1, 0, 10);
}

describe('livelock in a log', () => {
  function bouncing(cycles) {
    const log = afterOneSuccess().ready(2, 0);
    for (let cycle = 0; cycle < cycles; cycle++) {
      log.bounce(2, 15 * cycle);
    }
    return log;
  }

  it('takes five cycles', () => {
    expect(bouncing(4).end(50).result.verdict).toBe('inconclusive');
    expect(bouncing(5).end(65).result).toMatchObject({ verdict: 'livelock', metrics: { forsakenAttempts: 5 } });
  });

  it('counts no cycle for the requeue at shutdown, but does for a lost worker', () => {
    const leaving = (reason) =>
      bouncing(4).send(2, 60).at(61, `WORKER worker-0 DISCONNECTION ${reason}`).ready(2, 61, { attempt: 2 });
    expect(leaving('EXPLICIT').end(61.1).result.verdict).toBe('inconclusive');
    expect(leaving('FAILURE').end(61.1).result.verdict).toBe('livelock');
  });

  it('spares a task that escapes, or that has now run for longer than any cycle', () => {
    expect(bouncing(8).run(2, 120, 121).end(122).result.verdict).toBe('ok');
    expect(bouncing(8).send(2, 120).end(160).result.verdict).toBe('inconclusive');
  });

  it('does not take a retry with more resources for a forsaken attempt', () => {
    const { metrics } = afterOneSuccess().ready(2, 0).bounce(2, 1, 2).run(2, 3, 4).end(11).result;
    expect(metrics).toMatchObject({ attempts: 3, forsakenAttempts: 0 });
  });
});

describe('a standstill in a log', () => {
  it('is a stall after ten times the longest success', () => {
    expect(afterOneSuccess().ready(2, 0).end(109).result.verdict).toBe('inconclusive');
    expect(afterOneSuccess().ready(2, 0).end(111).result.findings).toMatchObject([{ kind: 'stall', tasks: ['2'] }]);
  });

  it('is a stall if nothing is ever dispatched', () => {
    expect(new VineLog().ready(1, 0).end(100).result.verdict).toBe('stall');
  });

  it('is blocked once the last worker has long gone', () => {
    const log = afterOneSuccess().ready(2, 0).at(11, 'WORKER worker-0 DISCONNECTION FAILURE');
    expect(log.end(500).result.verdict).toBe('blocked');
  });

  it.each([
    ['a long task has all cores', afterOneSuccess().ready(2, 0).ready(3, 0).send(2, 10, { cores: 4 })],
    ['too few cores are free', afterOneSuccess().ready(2, 0).send(2, 10).ready(3, 0, { cores: 4 })],
    ['memory is full', afterOneSuccess().ready(2, 0).send(2, 10, { memory: 3000 }).ready(3, 0, { memory: 3000 })],
    ['a task may want a whole worker', afterOneSuccess().ready(2, 0).send(2, 10).ready(3, 0, { cores: 0 })],
    ['the last task is long', afterOneSuccess().ready(2, 0).send(2, 10)],
    ['the client paused', afterOneSuccess().ready(2, 4999)],
    ['the first task is long', new VineLog().ready(1, 0).ready(2, 0).send(1, 0)],
    [
      'a worker has only just come',
      afterOneSuccess()
        .ready(2, 0)
        .at(11, 'WORKER worker-0 DISCONNECTION FAILURE')
        .at(4999, 'WORKER worker-9 CONNECTION 10.0.0.9:1')
        .at(4999, 'WORKER worker-9 RESOURCES {"cores":[4,"cores"]}'),
    ],
  ])('is inconclusive when %s', (_, log) => {
    expect(log.end(5000).result.verdict).toBe('inconclusive');
  });

  it('is not ok before the manager has ended, though every task so far has', () => {
    expect(afterOneSuccess().result).toMatchObject({ verdict: 'inconclusive', stoppedBy: 'log-ended' });
    expect(afterOneSuccess().at(11, 'WORKER worker-0 DISCONNECTION EXPLICIT').result.verdict).toBe('ok');
  });
});

describe('safety rules in a log', () => {
  it('finds a task that is counted done twice', () => {
    const { findings } = afterOneSuccess().at(11, 'TASK 1 DONE SUCCESS  0').end(12).result;
    expect(findings).toMatchObject([{ kind: 'violation', details: { rule: 'ended-twice' } }]);
  });

  it('lets a manager hand out more cores than a worker has, as TaskVine can be told to', () => {
    const log = new VineLog(1, 1).ready(1, 0).ready(2, 0).run(1, 0, 5).run(2, 0, 5);
    expect(log.end(6).result.verdict).toBe('ok');
  });
});

describe('decay in a log', () => {
  const { jobsPerSecond } = JSON.parse(readFileSync(join(ROOT, 'test/data/flux-throughput.json'), 'utf8'));

  /** Batches of 1 ms jobs, each submitted at once, a while after the last has ended. */
  function batches(rates, pauses = rates.map(() => 1)) {
    let time = 0;
    const jobs = rates.flatMap((rate, batch) => {
      time += pauses[batch];
      const submit = time;
      return Array.from({ length: 64 }, () => {
        time += 1 / rate;
        return fluxJob(submit, time - 0.001, time);
      });
    });
    return judge(fluxHistory(jobs.join('')));
  }

  /** 400 tasks, all submitted at once, and run in waves that leave no gap. */
  function waves(cores, shapeOf) {
    const log = new VineLog(1, cores);
    let time = 0;
    for (let task = 0; task < 400; ) {
      const { atOnce, seconds, ...needs } = shapeOf(Math.floor(task / 100));
      for (const last = task + atOnce; task < last; task++) {
        log.ready(task, 0, needs).run(task, time, time + seconds, needs);
      }
      time += seconds;
    }
    return log.end(time).result;
  }

  it("shows in Flux's twelve batches", () => {
    const [finding] = batches(jobsPerSecond).findings;
    const lastThree = jobsPerSecond.slice(-3).reduce((sum, rate) => sum + 1 / rate, 0) / 3;
    expect(finding.kind).toBe('decay');
    expect(finding.details.secondsBetweenEnds[3]).toBeCloseTo(lastThree, 4);
  });

  it.each([
    ['a loss of a quarter', () => batches([400, 390, 380, 370, 360, 350, 340, 330, 320, 315, 310, 300])],
    ['one slow spell', () => batches([400, 400, 400, 400, 400, 400, 400, 400, 400, 400, 400, 20])],
    ['a client that pauses ever longer', () => batches([400, 400, 400, 400], [1, 10, 100, 1000])],
    ['short tasks and then long', () => waves(16, (quarter) => ({ atOnce: 4, seconds: 1 << quarter }))],
    [
      'tasks that take ever more memory',
      () =>
        waves(32, (quarter) => ({
          atOnce: [20, 10, 5, 2][quarter],
          seconds: 1,
          memory: [200, 400, 800, 2000][quarter],
        })),
    ],
    [
      'tasks that take ever more cores',
      () => waves(20, (quarter) => ({ atOnce: [20, 10, 5, 1][quarter], seconds: 1, cores: [1, 2, 4, 11][quarter] })),
    ],
    ['a thinning tail', () => waves(20, (quarter) => ({ atOnce: quarter < 3 ? 20 : 2, seconds: 1 }))],
  ])('is not found in %s', (_, resultOf) => {
    expect(resultOf().verdict).toBe('ok');
  });
});
