import fc from 'fast-check';
import { expect, it } from 'vitest';
import { holds } from '../../../sim/input/comparison.js';
import { parseComparison } from '../../../sim/input/comparison-text.js';
import { runReport } from '../../../sim/run/output/run-report.js';
import { SIZE_LABELS, WORK_LABELS } from '../../../sim/scenario/labels.js';
import { loadScenario } from '../../../sim/scenario/node/load-scenario.js';
import { unmetExpectations } from '../../../sim/verdict/expectations.js';
import { refusal, scratchFiles } from '../../support/inputs.js';
import { resolveScenario } from '../../support/resolve-scenario.js';
import { run } from '../../support/runs.js';

const BASE = { version: 1, cluster: { workers: [{ count: 3 }] }, workload: [{ bag: { count: 2, duration: 1 } }] };

const RESULT = {
  verdict: 'ok',
  digest: '0123456789abcdef',
  makespanSeconds: 5400,
  stoppedBy: 'finished',
  tasks: { total: 160, done: 160 },
  failureReasons: {},
  findings: [],
  metrics: { p95WaitSeconds: 600, transferredBytes: 2e9, utilization: 0.5 },
  work: { dispatch: { steps: 10, seconds: 0 } },
  peakSizes: { pools: 8 },
  faults: [],
  fetchFailures: [
    { cause: 'peer-closed', peer: 'node2', count: 3 },
    { cause: 'transfer-timeout', peer: null, count: 1 },
  ],
  batches: [],
};

function problems(keys, result = {}) {
  const scenario = resolveScenario({ ...BASE, ...keys });
  return unmetExpectations(scenario.expect, scenario.faults, { ...RESULT, ...result });
}

it.each([
  { makespanSeconds: '1.5h' },
  { makespanSeconds: { min: 5400, max: '3h' } },
  { tasks: { done: 160, total: '!= 0' } },
  { metrics: { p95WaitSeconds: '<= 10min', transferredBytes: '<2GiB', utilization: '> .4' } },
  { peakSizes: { pools: { max: 8 }, history: 0 }, failureReasons: { 'time-limit': 0 } },
  { work: { dispatch: { steps: 10 }, transfer: { steps: 0 } } },
  { fetchFailures: { 0: { cause: 'peer-closed', peer: 'node2' }, 1: { peer: 'none' }, 2: { count: 0 }, length: 2 } },
  { fetchFailures: [{ count: 3 }, { peer: null }], batches: [] },
  { digest: '0123456789abcdef', stoppedBy: 'finished' },
])('meets %j', (expectation) => {
  expect(problems({ expect: expectation })).toEqual([]);
});

it.each([
  [{ verdict: 'stall' }, 'The verdict is ok, but stall was expected.'],
  [{ findings: 'leak' }, 'A finding of the kind leak was expected, but there is none.'],
  [{ makespanSeconds: { max: '1h' } }, 'makespanSeconds is 5400, but at most 3600 was expected.'],
  [{ metrics: { p95WaitSeconds: '< 10min' } }, 'metrics.p95WaitSeconds is 600, but less than 600 was expected.'],
  [{ failureReasons: { 'disk-full': { min: 1 } } }, 'failureReasons.disk-full is 0, but at least 1 was expected.'],
  [{ fetchFailures: { 1: { peer: 'node2' } } }, 'fetchFailures.1.peer is none, but node2 was expected.'],
  [{ fetchFailures: { 2: { peer: 'none' } } }, 'fetchFailures.2.peer is absent'],
  [{ fetchFailures: [] }, 'fetchFailures.length is 2, but 0 was expected.'],
  [{ batches: { 0: { seconds: { max: 9 } } } }, 'batches.0.seconds is absent'],
])('misses %j', (expectation, problem) => {
  expect(problems({ expect: expectation })).toEqual([expect.stringContaining(problem)]);
});

it.each([
  [{ makespan: 1 }, 'makespanSeconds'],
  [{ metrics: { p95WaitSecs: 1 } }, 'Did you mean "p95WaitSeconds"?'],
  [{ peakSizes: { pool: 1 } }, 'Did you mean "pools"?'],
  [{ work: { dispach: { steps: 1 } } }, 'Did you mean "dispatch"?'],
  [{ failureReasons: { 'time-limt': 1 } }, 'Did you mean "time-limit"?'],
  [{ findings: ['leek'] }, 'Did you mean "leak"?'],
  [{ fetchFailures: { lenght: 1 } }, 'positions from 0'],
  [{ fetchFailures: { 0: { peer: 'nod2' } } }, 'Did you mean "node2"?'],
  [{ fetchFailures: [{ couse: 'refused' }] }, 'Did you mean "cause"?'],
  [{ faults: { 0: { fired: 1 } } }, 'none at position 0'],
  [{ makespanSeconds: { mx: 1 } }, 'Did you mean "max"?'],
  [{ makespanSeconds: {} }, 'bounds nothing'],
  [{ makespanSeconds: { min: '2h', max: '1h' } }, '"min" is above "max"'],
  [{ makespanSeconds: '=< 1h' }, 'is not a comparison'],
  [{ makespanSeconds: '<= 5m' }, 'min for minutes'],
  [{ tasks: { done: '3h' } }, 'plain digits'],
  [{ digest: 'abc' }, 'not a digest'],
])('refuses %j', (expectation, message) => {
  expect(refusal(() => problems({ expect: expectation })).message).toContain(message);
});

it('says to quote a comparison that YAML cannot read', () => {
  const path = scratchFiles({ 'a.yaml': 'version: 1\nexpect:\n  makespanSeconds: >= 10\n' });
  expect(refusal(() => loadScenario(path('a.yaml'))).hint).toContain('in quotes');
});

it('compares as the operators of the language do', () => {
  const operators = {
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    '=': (a, b) => a === b,
    '!=': (a, b) => a !== b,
  };
  const property = fc.property(fc.constantFrom(...Object.keys(operators)), fc.nat(5), fc.nat(5), (sign, a, b) => {
    expect(holds(parseComparison(`${sign} ${b}min`, 'seconds'), a * 60)).toBe(operators[sign](a, b));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('fails a fault that never fired, unless it is optional', () => {
  const faults = [
    { kind: 'crash', worker: 'node0', at: 7 },
    { kind: 'drop', type: 'kill' },
    { kind: 'drop', optional: true },
  ];
  expect(problems({ faults }, { faults: [{ fired: 1 }, { fired: 0 }, { fired: 0 }] })).toEqual([
    expect.stringContaining('faults.1 (drop of kill from the start) never fired'),
  ]);
});

it('reports faults that never fired before the many that did, and whom failed fetches named', () => {
  const faults = [
    ...Array(30).fill({ kind: 'pause', worker: 'all', at: 0, for: 0.001 }),
    { kind: 'drop', type: 'kill' },
  ];
  const result = { ...run({ ...BASE, faults }).result, fetchFailures: RESULT.fetchFailures };
  const report = runReport(result, resolveScenario({ ...BASE, faults }).faults).join('\n');
  expect(report).toMatch(/faults\.0 +pause from the start +fired 3 times/);
  expect(report).toMatch(/faults\.30 +drop of kill from the start +never fired\n {2}and 11 more/);
  expect(report).toMatch(/3 fetches +peer-closed +the error named node2/);
  expect(report).toMatch(/1 fetch +transfer-timeout +the error named no peer/);
});

it('knows every label that the shipped code reports', () => {
  const { result } = run({
    cluster: { workers: [{ count: 2, cores: 2 }] },
    scheduler: { queue: 'fair' },
    workload: [
      { reduction: { leaves: 4, duration: 1 } },
      { loops: { count: 2, loopWorkers: 2, duration: 1 } },
      { computations: { steps: [{ duration: 1 }] } },
    ],
  });
  expect(WORK_LABELS).toEqual(expect.arrayContaining(Object.keys(result.work)));
  expect(Object.keys(result.peakSizes).sort()).toEqual(SIZE_LABELS.toSorted());
});
