import { expect, test } from 'vitest';
import { axisNames, axisTitle } from '../../../../sim/experiments/sweep/axis-title.js';
import { metricTitle } from '../../../../sim/experiments/sweep/metric-title.js';

test.each([
  ['makespanSeconds', false, 'Makespan (s)'],
  ['p95WaitSeconds', true, 'Difference in 95th-percentile wait (s)'],
  ['tasksPerSecond', false, 'Tasks per second'],
  ['gpuUtilization', false, 'GPU utilization'],
  ['lostCoreHours', false, 'Lost core-hours'],
  ['transferredBytes', false, 'Transferred bytes (B)'],
])('an axis of %s has words and a unit', (metric, isDifference, title) => {
  expect(metricTitle(metric, isDifference)).toBe(title);
});

const ONE_GROUP = { cluster: { workers: [{}] }, workload: [{}], faults: [{}] };
const SEVERAL = { cluster: { workers: [{ name: 'big' }, { name: 'a' }, { name: 'a' }] }, workload: [{}, {}] };

test.each([
  ['cluster.workers.0.count', [2, 4], ONE_GROUP, 'Workers'],
  ['cluster.workers.0.count', [2, 4], SEVERAL, 'Workers in group "big"'],
  ['cluster.workers.2.memory', ['512MB', '4GB'], SEVERAL, 'Memory per worker in group 2 (GB)'],
  ['cluster.network.latency', [0.001, 0.002], ONE_GROUP, 'Network latency (s)'],
  ['cluster.network.racks.size', [2, 4], ONE_GROUP, 'Network racks size'],
  ['scheduler.retry.maxFailures', [1, 2], ONE_GROUP, 'Retry max failures'],
  ['workload.1.bag.duration', ['1min', '2min'], SEVERAL, 'Task duration in source 1 (min)'],
  ['faults.0.at', [5, 10], ONE_GROUP, 'Time of the fault (s)'],
])('an axis of %s at %j has words and a unit', (path, values, scenario, title) => {
  const axis = { path, values };
  expect(axisTitle(axis, axisNames({ axes: [axis], scenario }), 'amounts')).toBe(title);
});

test('a legend leaves the unit to labels that have one', () => {
  const axis = { path: 'cluster.workers.0.memory', values: ['512MB', '4GB'] };
  expect(axisTitle(axis, axisNames({ axes: [axis], scenario: ONE_GROUP }), 'labels')).toBe('Memory per worker');
});
