import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadLog, loadLogAsWorkload } from '../../../../sim/scenario/node/load-log.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';
import { judge, RECORDINGS, recordedText, vineHistory } from './logs.js';

function runsIn(root) {
  return readdirSync(root).filter((name) => name !== 'README.md');
}

function agreesWithSubmitter(folder) {
  const seen = JSON.parse(recordedText(folder, 'run.json'));
  const result = judge(loadLog(folder).history);
  expect(result.verdict).toBe(seen.makespan_s === null ? 'livelock' : 'ok');
  expect(result.tasks).toMatchObject({
    total: seen.task_count,
    done: seen.results.success ?? seen.results.SUCCESS,
    failed: seen.results.forsaken ?? 0,
    unfinished: seen.unfinished_task_ids.length,
  });
  expect(Math.abs(result.makespanSeconds - seen.observed_s)).toBeLessThan(0.02);
  expect(result.metrics).toMatchObject({
    forsakenAttempts: seen.forsaken_attempts,
    recoveryTasks: seen.recovery_tasks,
  });
  expect(result.imports[0].dropped).toEqual({});
}

function isInconclusiveWhereverCut(folder) {
  const text = recordedText(folder, 'transactions');
  const from = text.indexOf('\n', text.search(/^\d+ \d+ TASK/m));
  const to = text.lastIndexOf(' DONE ');
  const cuts = Array.from({ length: 40 }, (_, step) => Math.round(from + ((to - from) * step) / 39));
  const verdicts = cuts.map((cut) => judge(vineHistory(text.slice(0, cut))).verdict);
  expect(new Set(verdicts)).toEqual(new Set(['inconclusive']));
}

function hasFinished(folder) {
  return JSON.parse(recordedText(folder, 'run.json')).makespan_s !== null;
}

function checkRecordings(root) {
  const runs = runsIn(root);
  it.each(runs)('agrees with the program that submitted %s', (run) => agreesWithSubmitter(join(root, run)));
  it.each(runs.filter((run) => hasFinished(join(root, run))))('is inconclusive wherever %s is cut', (run) =>
    isInconclusiveWhereverCut(join(root, run)),
  );
}

describe('recorded logs', () => {
  checkRecordings(RECORDINGS);

  it.each([
    ['leak-loop-7.10.0', { 129: 11, 125: 10, 133: 9, 141: 8 }],
    ['forsaken-url-7.16.4', { 1: 10 }],
  ])('names the circling tasks of %s, with cycles at multiples of 15 s', (run, cycles) => {
    const { circling } = judge(loadLog(join(RECORDINGS, run)).history).findings[0].details;
    expect(Object.fromEntries(circling.map((entry) => [entry.task, entry.laps]))).toEqual(cycles);
    for (const seconds of circling.flatMap((entry) => entry.lastLapSeconds)) {
      expect(seconds / Math.round(seconds / 15)).toBeCloseTo(15, 0);
    }
  });

  it("makes a workload of the submitter's tasks, without the recovery tasks", () => {
    const folder = join(RECORDINGS, 'tree-w4-r1-kill');
    const seen = JSON.parse(recordedText(folder, 'run.json'));
    const { workload, report } = loadLogAsWorkload(folder);
    expect(report).toMatchObject({ read: 141, kept: 127 });
    expect(workload.tasks.map(({ id, inputs }) => [id, inputs.length])).toEqual(
      seen.tasks.map(({ id, inputs = [] }) => [String(id), inputs.length]),
    );
    for (const [index, { duration, outputs }] of workload.tasks.entries()) {
      expect(duration / 1e6).toBeCloseTo(seen.tasks[index].sleep_s, 0);
      expect(outputs).toMatchObject([{ size: 2_000_000, returned: index === 126 }]);
    }
  });

  it.each(runsIn(RECORDINGS))('runs %s again in simulation', (run) => {
    const seen = JSON.parse(recordedText(join(RECORDINGS, run), 'run.json'));
    const { scenario } = loadScenario(join(RECORDINGS, run));
    expect(scenario.cluster.workers).toHaveLength(seen.workers);
    expect(new Simulation(scenario).result()).toMatchObject({ verdict: 'ok', tasks: { done: seen.task_count } });
  });
});

describeWithPublicData('logs that are not in the repository', () => {
  it('reads the eventlogs of four Flux releases', () => {
    const { history } = loadLog(publicPath('flux-eventlogs'));
    expect(history.tasks.map(({ id }) => id).sort()).toEqual(['v0.40', 'v0.41', 'v0.45', 'v0.46']);
    expect(judge(history)).toMatchObject({ verdict: 'ok', tasks: { done: 4 } });
  });

  const root = publicPath('..', 'recorded', 'taskvine');
  if (existsSync(root)) {
    checkRecordings(root);
  } else {
    it.skip('needs recorded/taskvine beside the public data');
  }
});
