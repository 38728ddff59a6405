import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { refusal, scratchFiles } from '../../../support/inputs.js';
import { observe } from '../../../support/runs.js';

const SAMPLE = readFileSync('scenarios/examples/batsim.json', 'utf8');
const load = (text) => loadScenario(scratchFiles({ 'w.json': text })('w.json'));

describe('a Batsim workload', () => {
  it.each([
    ['4', SAMPLE],
    [
      '5',
      SAMPLE.replaceAll('"type": "delay"', '"type": "DelayProfile"').replace(
        'composed',
        'SequentialCompositionProfile',
      ),
    ],
    ['1', SAMPLE.replace('"repeat"', '"nb"').replace('"nb_res"', '"version": 0, "nb_res"')],
  ])('of version %s runs on nb_res cores, and a job is stopped at its walltime', (_, text) => {
    const { task, result } = observe(load(text).scenario);
    const spans = ['wide', 'small', 'whole', 'overrun'].map((id) => [task(id).start, task(id).end]);
    expect(spans).toEqual([
      [0, 60],
      [10.5, 30.75],
      [60, 220.5],
      [220.5, 250.5],
    ]);
    expect(result).toMatchObject({ verdict: 'ok', failureReasons: { 'time-limit': 1 }, imports: [{ kept: 4 }] });
  });

  it('takes a walltime of -1 as none, passes over unused profiles, and names the keys that it ignores', () => {
    const text = SAMPLE.replace('"walltime": 30', '"walltime": -1, "deps": []').replace(
      '"profiles": {',
      '"profiles": { "mpi": { "type": "smpi" },',
    );
    const { scenario, notes } = load(text);
    expect(observe(scenario).result.tasks.done).toBe(4);
    expect(notes.join()).toContain('deps');
  });

  it.each([
    ['an unknown profile', '"profile": "short"', '"profile": "shrot"', 6],
    ['a profile with no run time', '"type": "delay", "delay": 20.25', '"type": "parallel", "cpu": [1]', 11],
    ['a sequence that holds itself', '["minute", "short"]', '["steps"]', 12],
    ['a job with no resources', '"res": 2', '"res": 0', 7],
    ['a job wider than the machine', '"res": 4', '"res": 5', 5],
    ['a time in words', '"subtime": 5', '"subtime": "soon"', 5],
  ])('refuses %s, with its line', (_, from, to, line) => {
    expect(refusal(() => load(SAMPLE.replace(from, to))).location).toMatchObject({ line });
  });
});
