import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../../sim/scenario/node/load-scenario.js';
import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import { refusal, scratchFiles } from '../../support/inputs.js';
import { resolveScenario } from '../../support/resolve-scenario.js';

// rack0 holds node0 and node1, rack1 holds node2 and gpu0, and rack2 holds late0.
const BASE = {
  version: 1,
  cluster: {
    workers: [{ count: 3 }, { name: 'gpu' }, { name: 'late', joinAt: 5 }],
    network: { racks: { size: 2 } },
  },
  workload: [{ tasks: ['first', 'second'].map((id) => ({ id, duration: 1 })) }],
};
const faultOf = (fault, more = {}) => resolveScenario({ ...BASE, faults: [fault], ...more }).faults[0];
const hostsOf = (fault) => faultOf({ at: 1, ...fault }).targets.map(({ hosts }) => hosts);

describe('targets', () => {
  it.each([
    [{ kind: 'crash', worker: 'node2' }, [[2]]],
    [{ kind: 'crash', worker: 'node' }, [[0], [1], [2]]],
    [{ kind: 'crash', worker: ['gpu', 'node1', 'gpu0'] }, [[3], [1]]],
    [{ kind: 'pause', worker: 'all' }, [[0], [1], [2], [3], [4]]],
    [{ kind: 'crash', rack: 'rack1' }, [[2, 3]]],
    [{ kind: 'crash', rack: 'all' }, [[0, 1], [2, 3], [4]]],
    [{ kind: 'crash', rack: 'any' }, [[0, 1], [2, 3], [4]]],
    [{ kind: 'cut', link: ['manager', 'rack0'] }, [[0, 1], [MANAGER]]],
    [{ kind: 'partition', hosts: ['rack0', 'gpu', 'node0'] }, [[0, 1, 3]]],
    [{ kind: 'drop' }, [[]]],
    [{ kind: 'cancel', task: 'second' }, [[]]],
  ])('of %j', (fault, hosts) => {
    expect(hostsOf(fault)).toEqual(hosts);
  });

  it('marks a rack as one, so that its uplink can be found', () => {
    const { targets } = faultOf({ kind: 'bandwidth', link: ['rack1', 'node0'], bandwidth: '1MB/s', at: 0 });
    expect(targets.map(({ rack }) => rack)).toEqual([1, NONE]);
  });

  it('continues a group across entries of one name', () => {
    const cluster = { workers: [{ count: 2 }, { name: 'gpu' }, { count: 1, cores: 8 }] };
    const { targets } = faultOf({ kind: 'drain', worker: 'node', at: 1 }, { cluster });
    expect(targets.flatMap(({ hosts }) => hosts)).toEqual([0, 1, 3]);
  });
});

it.each([
  [{ kind: 'crash', worker: 'any' }, { silent: false }],
  [
    { kind: 'fail-tasks', worker: 'any' },
    { share: 1, afterUs: 0 },
  ],
  [{ kind: 'idle-exit', worker: 'any', idle: '1min' }, { idleUs: 60e6 }],
  [{ kind: 'cut', link: 'node0', direction: 'in' }, { route: { peers: undefined, direction: 'in' } }],
  [{ kind: 'cut', between: ['node0', 'rack1'] }, { route: { peers: new Set([2, 3]), direction: 'both' } }],
  [{ kind: 'cut', from: 'node0', to: 'manager' }, { route: { peers: new Set([MANAGER]), direction: 'out' } }],
  [
    { kind: 'latency', link: 'all', jitter: '5ms' },
    { addUs: 0, jitterUs: 5000 },
  ],
  [
    { kind: 'reset', between: ['node0', 'node1'], endpoints: 'spare' },
    { peers: new Set([1]), endpoints: 'spare' },
  ],
  [{ kind: 'drop' }, { types: undefined, count: Infinity, share: 1, filter: { nth: 1 } }],
  [
    { kind: 'repeat', type: 'result', nth: 3 },
    { types: new Set(['result']), count: 1, byUs: 1000 },
  ],
  [
    { kind: 'reorder', nth: 3, count: 2, task: 'second' },
    { count: 2, byUs: 1e6, filter: { nth: 3, task: 1 } },
  ],
])('the effect of %j', (fault, effect) => {
  expect(faultOf({ at: 1, ...fault }).effect).toMatchObject({ kind: fault.kind, ...effect });
});

it('reads the three kinds of timing', () => {
  const crash = { kind: 'crash', worker: 'all' };
  expect(faultOf({ kind: 'drop' })).toMatchObject({ timing: { kind: 'at', atUs: 0 }, forUs: Infinity });
  expect(faultOf({ ...crash, at: 2, for: 3, optional: true })).toMatchObject({ forUs: 3e6, isOptional: true });
  expect(faultOf({ ...crash, mtbf: 60, mttr: 5, at: 1 }).timing).toEqual({
    kind: 'random',
    fromUs: 1e6,
    untilUs: Infinity,
    meanUpUs: 60e6,
    meanDownUs: 5e6,
  });
  const on = { event: 'result', from: 'node2', nth: 3 };
  expect(faultOf({ ...crash, worker: 'trigger', on, after: '1ms' })).toMatchObject({
    pick: 'trigger',
    timing: { kind: 'event', event: 'result', delayUs: 1000, filter: { from: new Set([2]), nth: 3 } },
  });
});

it.each([
  [{ kind: 'partiton' }, 'Did you mean "partition"?'],
  [{ kind: 'crash', worker: 'nod1', at: 1 }, 'Did you mean "node1"?'],
  [{ kind: 'crash', worker: 'Any', at: 1 }, 'Did you mean "any"?'],
  [{ kind: 'crash', worker: 'rack0', at: 1 }, 'That is a rack'],
  [{ kind: 'crash', rack: 'rak1', at: 1 }, 'Did you mean "rack1"?'],
  [{ kind: 'cut', link: 'manger', at: 1 }, 'no link is named "manger"\n  Did you mean "manager"?'],
  [{ kind: 'drop', type: 'reslt' }, 'Did you mean "result"?'],
  [{ kind: 'drop', type: ['kill', 'dispach'] }, 'Did you mean "dispatch"?'],
  [{ kind: 'cancel', task: 'secnd', at: 1 }, 'Did you mean "second"?'],
  [{ kind: 'crash', worker: 'all', on: { event: 'done' } }, 'Did you mean "DONE"?'],
  [{ kind: 'crash', at: 1 }, 'Add "worker" or "rack"'],
  [{ kind: 'crash', worker: [], at: 1 }, 'this list is empty'],
  [{ kind: 'crash', worker: ['any', 'node0'], at: 1 }, 'cannot stand in a list'],
  [{ kind: 'crash', worker: 'node0', rack: 'rack0', at: 1 }, 'cannot stand beside'],
  [{ kind: 'crash', worker: 'node0' }, 'nothing says when'],
  [{ kind: 'crash', worker: 'node0', at: 1, on: { event: 'result' } }, 'cannot stand beside'],
  [{ kind: 'crash', worker: 'node0', at: 1, after: 1 }, 'no meaning without "on"'],
  [{ kind: 'crash', worker: 'node0', at: 1, until: 2 }, 'no meaning without "mtbf"'],
  [{ kind: 'crash', worker: 'node0', mtbf: 1 }, 'how long each failure lasts'],
  [{ kind: 'crash', worker: 'node0', mtbf: 1, mttr: 1, for: 1 }, 'cannot stand beside'],
  [{ kind: 'crash', worker: 'node0', mtbf: 1, for: 1, at: 5, until: 5 }, 'leaves no time'],
  [{ kind: 'crash', worker: 'any', mtbf: 1, mttr: 1 }, '"any" cannot stand beside "mtbf"'],
  [{ kind: 'crash', worker: 'trigger', at: 1 }, 'there is no "on"'],
  [{ kind: 'crash', worker: 'trigger', on: { event: 'submit' } }, 'has no worker'],
  [{ kind: 'crash', worker: 'node0', on: { event: 'DONE', from: 'node0' } }, 'has no sender'],
  [{ kind: 'crash', worker: 'node0', on: { event: 'sbatch' } }, 'this workload has none'],
  [{ kind: 'join', worker: 'node0', at: 1, for: 1 }, 'does not last'],
  [{ kind: 'join', worker: 'node0', mtbf: 1 }, 'only once'],
  [{ kind: 'join', worker: 'any', at: 1 }, 'cannot take "any"'],
  [{ kind: 'join', rack: 'rack2', at: 1 }, '"late0" already has a "joinAt"'],
  [{ kind: 'slow', worker: 'node0', factor: 0.5, at: 1 }, 'more than 1'],
  [{ kind: 'cut', at: 1 }, 'which link'],
  [{ kind: 'cut', from: 'node0', at: 1 }, 'direction: out'],
  [{ kind: 'cut', link: 'node0', to: 'node1', at: 1 }, 'cannot stand beside'],
  [{ kind: 'cut', between: ['gpu', 'gpu0'], at: 1 }, 'the same host'],
  [{ kind: 'cut', between: ['node0', 'node1'], direction: 'in', at: 1 }, 'no meaning without "link"'],
  [{ kind: 'partition', hosts: ['all', 'manager'], at: 1 }, 'no host is left'],
  [{ kind: 'latency', link: 'node0', at: 1 }, 'adds no time'],
  [{ kind: 'reset', link: 'node0', at: 1, for: 1 }, 'does not last'],
  [{ kind: 'drop', type: 'fetch', task: 'first' }, 'carries no task'],
  [{ kind: 'drop', type: 'dispatch', from: 'node0' }, 'always comes from the manager'],
  [{ kind: 'drop', type: 'get', to: 'manager' }, 'always goes to a worker'],
  [{ kind: 'drop', type: 'result', from: 'node0', worker: 'node1' }, 'never concerns this worker'],
  [{ kind: 'drop', from: 'node0', to: 'node1', task: 'first' }, 'no message can match'],
  [{ kind: 'delay', type: 'done-flag', by: 1 }, 'can only be dropped'],
  [{ kind: 'drop', type: 'channel' }, 'this workload has none'],
  [{ kind: 'shutdown', at: 1 }, 'this workload has none'],
])('refuses %j', (fault, message) => {
  expect(refusal(() => faultOf(fault)).message).toContain(message);
});

it('refuses a name that is both a worker and a rack', () => {
  const cluster = { workers: [{ name: 'rack', count: 2 }], network: { racks: { size: 2 } } };
  expect(refusal(() => faultOf({ kind: 'cut', link: 'rack0', at: 1 }, { cluster })).problem).toContain('both');
});

it('refuses more faults times targets than the limit', () => {
  const faults = Array(101).fill({ kind: 'partition', hosts: 'all', at: 1 });
  const cluster = { workers: [{ count: 50_000 }] };
  expect(refusal(() => resolveScenario({ ...BASE, cluster, faults })).problem).toContain('more than 5,000,000 hosts');
});

it('reads "on" in YAML as a key, and points to the line of a wrong name', () => {
  const yaml = (sender) => `version: 1
cluster: { workers: [{ count: 2 }] }
workload: [{ bag: { count: 1, duration: 1 } }]
faults:
  - kind: crash
    worker: trigger
    on:
      event: result
      from:
        - node0
        - ${sender}
`;
  const path = scratchFiles({ 'good.yaml': yaml('node1'), 'bad.yaml': yaml('nod1') });
  expect(loadScenario(path('good.yaml')).scenario.faults[0].timing.event).toBe('result');
  expect(refusal(() => loadScenario(path('bad.yaml'))).location).toMatchObject({ file: path('bad.yaml'), line: 11 });
});
