import { describe, expect, test } from 'vitest';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe, partsOf } from '../support/runs.js';

function faulty(name, ...set) {
  return observe(loadScenario(name, { set }).scenario);
}

function fixed(name, ...set) {
  return observe(loadScenario(name, { variant: 'fixed', set }).scenario);
}

// Each row takes one ingredient away from the faulty variant, and leaves its parts in.
test.each([
  ['unreachable-holder', 'the holder can be reached', ['faults=[]']],
  ['unreachable-holder', 'the reader fits on the holder', ['workload.1.tasks.0.memory=1GB']],
  ['idle-exit-loop', 'workers wait longer than a rebuild takes', ['faults.0.idle=23min']],
  ['idle-exit-loop', 'workers never idle out', ['faults=[]']],
  ['queue-rotation', 'the list is one task shorter', ['workload.1.bag.count=99', 'faults.0.on.nth=99']],
  ['queue-rotation', 'the first half fits', ['workload.0.bag.cores=4']],
  ['queue-rotation', 'the depth is another', ['parts.queue={ use: twice-rotated-queue, options: { depth: 101 } }']],
  ['full-cluster-scan', 'the queue stays short', ['workload=[{ batches: { count: 40, size: 100, duration: 20ms } }]']],
  ['repeated-release', 'nothing is repeated', ['faults=[]']],
  ['repeated-release', 'the repeat finds the worker free', ['workload.0.bag.arrivals={ every: 10s }']],
  ['speculation-hang', 'the copy has ended before the loss', ['faults.1.after=1.1s']],
  [
    'speculation-hang',
    'the loss comes before the stage ends',
    ['faults.1={ kind: crash, worker: executor2, at: 12s }'],
  ],
  ['speculation-hang', 'no copy was made', ['scheduler.speculation=null', 'faults.1.on={ event: DONE, nth: 4 }']],
  ['excluded-everywhere', 'there is a worker for each try', ['cluster.workers.0.count=3']],
  ['dead-result-channel', 'long work has short gaps', ['workload.0.bag={ count: 40, duration: 29min }']],
  ['late-heartbeat', 'a heartbeat comes in time', ['faults.0.for=89s']],
  ['late-heartbeat', 'the worker restarts', ['faults.0.kind=crash', 'faults.0.silent=true', 'faults.0.for=3min']],
  ['black-hole-worker', 'no node is broken', ['faults=[]']],
  ['black-hole-worker', 'tasks fail once by themselves', ['faults=[]', 'workload.0.bag.fails=1']],
])('the parts of %s are harmless when %s', (name, _, set) => {
  const { findings, tasks } = faulty(name, ...set).result;
  expect(findings).toEqual([]);
  expect(tasks.done).toBe(tasks.total);
});

describe('unreachable-holder', () => {
  test('faulty: the file is never recomputed, and the evidence names its holder', () => {
    const { result, records } = faulty('unreachable-holder');
    expect(records('recovery')).toEqual([]);
    expect(result.findings[0].evidence.join('\n')).toContain('in truth it is only on container0');
  });

  test('fixed: it is recomputed once, away from the holder', () => {
    const { records } = fixed('unreachable-holder');
    const reruns = records('process-started').filter(({ task }) => task.includes('~recovery'));
    expect(reruns).toMatchObject([{ task: 'part-0~recovery1', worker: 'node0' }]);
  });
});

describe('idle-exit-loop', () => {
  test('faulty: the reader is never dispatched', () => {
    const { result, task } = faulty('idle-exit-loop');
    expect(result.findings).toMatchObject([{ kind: 'livelock', tasks: ['merge'] }]);
    expect(task('merge').attempts).toBe(0);
  });

  test('fixed: only workers without files idle out', () => {
    const { records } = fixed('idle-exit-loop');
    const leavers = records('worker', { event: 'exited' }).map(({ worker }) => worker);
    expect(new Set(leavers)).toEqual(new Set(['cpu3', 'gpu1']));
  });

  test('fixed: a holder still leaves when it is drained', () => {
    const { records } = fixed('idle-exit-loop', 'faults.1={ kind: drain, worker: cpu0, at: 38min }');
    expect(records('worker', { event: 'exited', worker: 'cpu0' })).toMatchObject([{ at: 38 * 60 }]);
  });

  test('with no part and the default budget, the loop ends in a failure', () => {
    const { result } = faulty('idle-exit-loop', 'parts=null', 'scheduler=null');
    expect(result).toMatchObject({ verdict: 'tasks-failed', failureReasons: { 'input-lost': 1 } });
  });
});

test.each([7, 50])('queue-rotation: twice the depth locks at a depth of %d too', (depth) => {
  const counts = [0, 1].map((source) => `workload.${source}.bag.count=${depth}`);
  const { result } = faulty(
    'queue-rotation',
    `parts.queue={ use: twice-rotated-queue, options: { depth: ${depth} } }`,
    ...counts,
  );
  expect(result).toMatchObject({ verdict: 'stall', tasks: { unfinished: 2 * depth } });
});

test('full-cluster-scan: the counted scan is as long as a walked one', () => {
  const workload = 'workload=[{ bag: { count: 300, duration: { uniform: [10ms, 30ms] } } }]';
  const { scenario } = loadScenario('full-cluster-scan', { set: [workload] });
  function walkingQueue() {
    let ready = [];
    return {
      add: (task) => ready.push(task),
      schedule(offer) {
        ready = ready.filter((task) => offer.tryStart(task) !== 'started');
      },
    };
  }
  const counted = observe(scenario).result;
  const walked = observe({ ...scenario, parts: partsOf({ queue: walkingQueue }) }).result;
  expect(counted.work['queue-scan'].steps).toBeGreaterThan(10_000);
  expect(counted.work['queue-scan'].steps + counted.work.placement.steps).toBe(walked.work.placement.steps);
  expect(counted.makespanSeconds).toBeCloseTo(walked.makespanSeconds, 5);
});

test('repeated-release: the third lease is granted while the second still runs', () => {
  const { result, records } = faulty('repeated-release');
  const [{ at: grantedAt }] = records('message', { type: 'dispatch', task: 'lease-2' });
  expect(grantedAt).toBeLessThan(records('process-ended', { task: 'lease-1' })[0].at);
  expect(result.findings.map(({ details }) => details.rule)).toEqual(['done-without-success', 'overcommitted']);
});

test('speculation-hang: only the fixed variant makes the rerun that both announce', () => {
  const rerun = { task: 'map-2~recovery1' };
  const counts = ({ records }) => [records('recovery', rerun).length, records('process-started', rerun).length];
  expect(counts(faulty('speculation-hang'))).toEqual([1, 0]);
  expect(counts(fixed('speculation-hang'))).toEqual([1, 1]);
});

test('excluded-everywhere: a task that always fails cannot use up its four tries on fewer workers', () => {
  const always = 'workload.1.tasks.0.fails=true';
  const outcome = ({ task }) => `${task('flaky').state} after ${task('flaky').attempts}`;
  const on = (count) => outcome(faulty('excluded-everywhere', always, `cluster.workers.0.count=${count}`));
  expect([2, 3, 4].map(on)).toEqual(['READY after 2', 'READY after 3', 'FAILED after 4']);
  expect(outcome(fixed('excluded-everywhere', always))).toBe('FAILED after 4');
  expect(faulty('excluded-everywhere').result.findings[0].evidence.join()).toContain(
    'after 2 attempts, last on executor',
  );
});

test('dead-result-channel: the workers look healthy, even when their heartbeats are sent', () => {
  const beating = 'faults=[{ kind: delay, type: heartbeat, by: 1ms, for: 3h }]';
  const { result, records } = faulty('dead-result-channel', beating);
  expect(result.findings).toMatchObject([{ kind: 'stall', tasks: ['sleep-2', 'sleep-3'] }]);
  expect(records('message', { type: 'heartbeat', from: 'node3' }).at(-1).at).toBeGreaterThan(2 * 3600);
  expect(records('worker-belief').every(({ belief }) => belief === 'joined')).toBe(true);
});

test('late-heartbeat: the fixed manager gives the worker up and takes it back', () => {
  const beliefs = fixed('late-heartbeat').records('worker-belief', { worker: 'node1' });
  expect(beliefs.map(({ belief }) => belief)).toEqual(['joined', 'silent', 'joined']);
});

test('black-hole-worker: a failed task had all six tries on the broken node, within a minute', () => {
  const { records, task } = faulty('black-hole-worker');
  const tries = records('process-started', { task: 'job-20' });
  expect(tries.map(({ worker }) => worker)).toEqual(Array(6).fill('node3'));
  expect(task('job-20').state).toBe('FAILED');
  expect(task('job-20').end - tries[0].at).toBeLessThan(60);
});
