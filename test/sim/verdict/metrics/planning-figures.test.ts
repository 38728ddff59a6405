import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';

const metricsOf = (document) => run(document, { keepRecords: false }).result.metrics;

describe('a warm-up', () => {
  // One core: a runs 0-2 h, b 2-4 h, c 4-5 h after waiting from 3 h, and d 7-8 h.
  const document = {
    cluster: workers(1, 1, { price: 2, memory: '4GB' }),
    workload: listed(
      { id: 'a', duration: '2h', memory: '4GB' },
      { id: 'b', duration: '2h', memory: '2GB' },
      { id: 'c', duration: '1h', at: '3h' },
      { id: 'd', duration: '1h', at: '7h' },
    ),
  };

  test('leaves out the tasks submitted before it and the time before it', () => {
    expect(metricsOf({ ...document, warmUp: '3h' })).toMatchObject({
      measuredTasks: 2,
      meanWaitSeconds: 1800,
      maxWaitSeconds: 3600,
      utilization: 3 / 5,
      memoryUtilization: 0.5 / 5,
      meanQueueLength: 1 / 5,
      coreHours: 3,
      workerHours: 5,
      cost: 10,
      tasksPerSecond: 3 / (5 * 3600),
      attempts: 4,
    });
  });

  test('changes neither the run nor its makespan', () => {
    const { digest, makespanSeconds, metrics } = run(document).result;
    expect(run({ ...document, warmUp: '3h' }).result).toMatchObject({ digest, makespanSeconds });
    expect(metrics).toMatchObject({ measuredTasks: 4, maxWaitSeconds: 7200, utilization: 6 / 8, cost: 16 });
  });

  test('that outlasts the run leaves nothing', () => {
    const nothing = { measuredTasks: 0, utilization: 0, peakQueueLength: 0, coreHours: 0, cost: 0, tasksPerSecond: 0 };
    expect(metricsOf({ ...document, warmUp: '9h' })).toMatchObject(nothing);
  });

  test('leaves out the early part of a lost attempt', () => {
    const faults = [{ kind: 'crash', worker: 'node0', at: '3h' }];
    const lossy = { cluster: workers(2), workload: listed({ id: 'a', duration: '4h' }), faults, warmUp: '2h' };
    expect(metricsOf(lossy)).toMatchObject({ lostCoreHours: 1, coreHours: 5 });
  });
});

describe('the bill', () => {
  const workload = listed({ id: 'a', duration: '4h', at: '1h' });
  const withSpare = (spare, faults = []) =>
    metricsOf({ cluster: { workers: [{ price: 1 }, { name: 'spare', price: 10, ...spare }] }, workload, faults });

  test('runs from the first submission, or from joining', () => {
    expect(withSpare({})).toMatchObject({ workerHours: 8, cost: 44 });
    expect(withSpare({ joinAt: '4h' })).toMatchObject({ workerHours: 5, cost: 14 });
  });

  test('goes on through a crash, and stops at an exit', () => {
    expect(withSpare({}, [{ kind: 'crash', worker: 'spare0', at: '2h' }]).cost).toBe(44);
    expect(withSpare({}, [{ kind: 'drain', worker: 'spare0', at: '2h', for: '2h' }]).cost).toBe(24);
  });
});

describe('the use of each resource', () => {
  const bag = (more) => [{ bag: { count: 40, duration: 10, ...more } }];

  test('memory and GPUs', () => {
    const cluster = workers(2, 4, { memory: '4GB', gpus: 2 });
    expect(metricsOf({ cluster, workload: bag({ memory: '3GB', gpus: 1 }) })).toMatchObject({
      utilization: 0.25,
      memoryUtilization: 0.75,
      gpuUtilization: 0.5,
    });
  });

  test('the manager, with and without a warm-up', () => {
    const document = { cluster: workers(8), costs: { steps: { dispatch: '5s' } }, workload: bag({ count: 400 }) };
    expect(metricsOf(document).managerUtilization).toBeCloseTo(2000 / 2010, 2);
    expect(metricsOf({ ...document, warmUp: 1000 }).managerUtilization).toBeCloseTo(1000 / 1010, 1);
  });

  test.each([
    [{ manager: { bandwidth: '1MB/s' } }, 'manager out'],
    [{ racks: { size: 2, uplink: '1MB/s' } }, 'rack0 in'],
  ])('the busiest link in %j', (network, busiestLink) => {
    const reader = (id) => ({ id, duration: 5, inputs: ['f'] });
    const { result } = run({
      cluster: { ...workers(2), network: { bandwidth: '1GB/s', ...network } },
      workload: [{ files: [{ name: 'f', size: '10MB' }] }, ...listed(reader('a'), reader('b'))],
    });
    // Both copies cross the slow link, in 20 s of the run's 25.
    expect(result).toMatchObject({ busiestLink, metrics: { linkUtilization: 0.8 } });
  });
});
