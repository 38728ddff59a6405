import { expect, test } from 'vitest';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { storyReport, tellStory } from '../../../../sim/views/explain/story.js';
import { relevantLines, StoryCollector } from '../../../../sim/views/explain/story-collector.js';
import { subjectIn } from '../../../../sim/views/explain/subject.js';

const TASK = { task: 'b', inputs: [], prerequisites: [] };
const COMPUTATION = { task: 'c', inputs: [], prerequisites: ['c-0-0', 'c-0-1'], isComputation: true };

const entry = (seconds, kind, fields) => ({ timeUs: seconds * 1e6, kind, side: 'truth', ...fields });
const fault = (seconds, type, phase, fields) => entry(seconds, 'fault', { fault: 0, type, phase, ...fields });
const dispatched = (seconds, attempt, worker, more = {}) => [
  entry(seconds, 'move', { task: 'b', from: 'READY', to: 'RUNNING', attempt, worker, ...more }),
  entry(seconds, 'message', { type: 'dispatch', task: 'b', from: 'manager', to: worker, id: attempt }),
];

function storyOf(subject, entries) {
  const collector = new StoryCollector(subject);
  for (const one of [...entries, entry(1000, 'end')]) {
    if (relevantLines(subject).test(JSON.stringify(one))) {
      collector.add(one);
    }
  }
  return tellStory(collector, []);
}

const textsOf = (story) => story.lines.map((line) => line.text);

test('it tells what hits the task and its worker, and counts a flood of lost heartbeats', () => {
  const heartbeat = (seconds, host) => fault(seconds, 'drop', 'hit', { host, peer: 'manager', message: 'heartbeat' });
  const story = storyOf(TASK, [
    ...dispatched(1, 0, 'w1'),
    fault(1, 'delay', 'hit', { task: 'b', host: 'manager', peer: 'w1', message: 'dispatch', arrivesUs: 3e6 }),
    fault(2, 'delay', 'hit', { task: 'other', host: 'manager', peer: 'w1', message: 'dispatch', arrivesUs: 4e6 }),
    ...[10, 20, 30].flatMap((seconds) => [heartbeat(seconds, 'w1'), heartbeat(seconds, 'w2')]),
    entry(40, 'worker', { worker: 'w1', event: 'paused' }),
  ]);
  expect(textsOf(story).slice(2)).toEqual([
    'the fault "delay" (faults.0) delays a "dispatch" from manager to w1, to arrive at 3.000000 s',
    'the fault "drop" (faults.0) loses a "heartbeat" from w1 to manager (and 2 more like it, until 30.000000 s)',
    'w1 freezes, with its processes and transfers',
  ]);
});

test('a fault from before the task was submitted is told only if it is still in force', () => {
  const story = storyOf(TASK, [
    fault(0, 'slow', 'began', { host: 'w1' }),
    fault(1, 'pause', 'began', { host: 'w1', fault: 1 }),
    fault(2, 'pause', 'ended', { host: 'w1', fault: 1 }),
    ...dispatched(5, 0, 'w1'),
  ]);
  expect(textsOf(story).filter((text) => text.includes('fault'))).toEqual(['the fault "slow" (faults.0) begins on w1']);
});

test('a speculative copy is named as one, and stands beside the first attempt at the end', () => {
  const story = storyOf(TASK, [
    ...dispatched(0, 0, 'w1'),
    entry(0, 'process-started', { task: 'b', attempt: 0, worker: 'w1' }),
    ...dispatched(9, 7, 'w2', { from: 'RUNNING', reason: 'straggler' }),
  ]);
  expect(textsOf(story)[3]).toContain('a speculative copy, attempt 2, goes to w2');
  expect(story.standing.map(({ text }) => text)).toEqual([
    'it is RUNNING on w1 and w2',
    'attempt 1 is still running',
    'attempt 2 has not started',
  ]);
});

test("a computation's story has its commands, its jobs' ends, and its polls only once", () => {
  const story = storyOf(COMPUTATION, [
    entry(0, 'move', { task: 'c', from: 'INITIAL', to: 'WAITING', reason: 'dependency' }),
    entry(1, 'batch', { event: 'sbatch', task: 'c', job: 4 }),
    entry(1, 'batch', { event: 'sbatch', task: 'd', job: 5 }),
    entry(5, 'move', { task: 'c-0-0', from: 'RETRIEVED', to: 'DONE' }),
    fault(5, 'drop', 'hit', { task: 'c-0-0', message: 'done-flag' }),
    entry(6, 'move', { task: 'c-0-1', from: 'RETRIEVED', to: 'DONE' }),
    ...[10, 20, 30].map((seconds) => entry(seconds, 'batch', { event: 'list-flags' })),
  ]);
  expect(textsOf(story)).toEqual([
    'INITIAL → WAITING for its jobs',
    'the cluster accepts job 4',
    'task c-0-0: RETRIEVED → DONE (and 1 more like it, until 6.000000 s)',
    'task c-0-0: the fault "drop" (faults.0) loses a "done-flag"',
    'the batch client lists the flag files (and 2 more like it, until 30.000000 s)',
  ]);
  expect(story.standing.at(-1)).toEqual({ side: 'truth', text: 'every task of its jobs has ended' });
  expect(storyReport(story)[0]).toBe('Computation c: WAITING');
});

test("a job's task is told beside the cancel of its own computation", () => {
  const { workload } = scenarioFromData({
    version: 1,
    cluster: { workers: [{}] },
    workload: [{ computations: { name: 'c', count: 2, steps: [{ count: 2, duration: 1 }] } }],
  });
  expect(subjectIn(workload, 'c-1')).toMatchObject({ isComputation: true, prerequisites: ['c-1-0-0', 'c-1-0-1'] });
  const story = storyOf(subjectIn(workload, 'c-0-0-1'), [
    entry(0, 'submitted', { task: 'c-0-0-1' }),
    ...['c-0', 'c-1'].map((task) => entry(1, 'cancel-requested', { task })),
  ]);
  expect(textsOf(story).slice(1)).toEqual(['its computation c-0: its client asks to cancel it']);
});
