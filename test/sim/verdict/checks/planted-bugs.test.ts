import { describe, expect, test } from 'vitest';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { listed, run, workers, wrapping } from '../../../support/runs.js';

const BAG = { cluster: workers(2), workload: [{ bag: { count: 4, duration: 10 } }] };

function withoutKind(kind) {
  return (message) => (message.kind === kind ? undefined : message);
}

function changing(kind, change) {
  return (message) => (message.kind === kind ? { ...message, ...change(message) } : message);
}

/** Checks that the scenario is healthy without the bug, and returns its findings with it. */
function findingsWith(document, seams) {
  expect(run(document).result.findings).toEqual([]);
  return run(document, { seams }).result.findings;
}

function rulesBrokenBy(document, seams) {
  return findingsWith(document, seams)
    .filter(({ kind }) => kind === 'violation')
    .map(({ details }) => details.rule);
}

describe('each safety rule catches its bug', () => {
  test.each([
    ['cores', { cores: 1 }, {}],
    ['memoryBytes', { cores: 8, memory: '1GB' }, { memory: '1GB' }],
    ['diskBytes', { cores: 8, disk: '1GB' }, { disk: '1GB' }],
    ['gpus', { cores: 8, gpus: 1 }, { gpus: 1 }],
  ])('a manager that believes in twice the %s', (resource, worker, demand) => {
    const doubled = ({ capacity }) => ({ capacity: { ...capacity, [resource]: 2 * capacity[resource] } });
    const document = { cluster: { workers: [worker] }, workload: [{ bag: { count: 4, duration: 10, ...demand } }] };
    const manager = wrapping({ input: changing('heartbeat', doubled) });
    const capacity = resource.endsWith('Bytes') ? 1e9 : 1;
    const details = { rule: 'overcommitted', worker: 'node0', resource, used: 2 * capacity, capacity };
    expect(findingsWith(document, { manager })).toMatchObject([{ details }]);
  });

  test('a worker that reports a time limit but leaves the process running', () => {
    const document = { cluster: workers(1), workload: [{ bag: { count: 2, duration: 10, limit: 1 } }] };
    const worker = wrapping({ outputs: (outputs) => outputs.filter(withoutKind('stop-process')) });
    expect(rulesBrokenBy(document, { worker })).toEqual(['overcommitted']);
  });

  test('a worker that never deletes a file', () => {
    const document = {
      cluster: workers(1, 1, { disk: '10GB' }),
      workload: [{ reduction: { leaves: 8, duration: 1, outputSize: '1GB' } }],
    };
    const worker = wrapping({ outputs: (outputs) => outputs.filter(withoutKind('delete-file')) });
    expect(rulesBrokenBy(document, { worker })).toEqual(['overcommitted']);
  });

  test('a manager that ignores features', () => {
    const document = {
      cluster: { workers: [{}, { features: ['ssd'] }] },
      workload: listed({ id: 'a', duration: 1, requires: ['ssd'] }),
    };
    const manager = wrapping({ input: changing('submit', ({ spec }) => ({ spec: { ...spec, features: [] } })) });
    expect(rulesBrokenBy(document, { manager })).toEqual(['unsuited-worker']);
  });

  test('a manager that ignores dependencies', () => {
    const document = {
      cluster: workers(2),
      workload: listed({ id: 'a', duration: 5 }, { id: 'b', duration: 1, after: ['a'] }),
    };
    const manager = wrapping({ input: changing('submit', ({ spec }) => ({ spec: { ...spec, after: [] } })) });
    expect(findingsWith(document, { manager })).toMatchObject([
      { tasks: ['b'], details: { rule: 'started-early', after: 'a' } },
    ]);
  });

  test('a worker that does not wait for inputs', () => {
    const document = {
      cluster: { ...workers(1), network: { bandwidth: '1MB/s' } },
      workload: [{ files: [{ name: 'f', size: '1MB' }] }, ...listed({ id: 'a', duration: 5, inputs: ['f'] })],
    };
    const worker = wrapping({ input: changing('dispatch', ({ spec }) => ({ spec: { ...spec, inputs: [] } })) });
    expect(findingsWith(document, { worker })[0]).toMatchObject({
      tasks: ['a'],
      details: { rule: 'started-early', worker: 'node0', input: 'f' },
    });
  });

  test('a manager that counts a task done twice', () => {
    const twice = (output) => (output.kind === 'move' && output.to === TaskState.DONE ? [output, output] : [output]);
    const manager = wrapping({ outputs: (outputs) => outputs.flatMap(twice) });
    expect(rulesBrokenBy(BAG, { manager })).toEqual(['ended-twice']);
  });

  test('a worker that obeys a repeated dispatch', () => {
    const faults = [{ kind: 'repeat', type: 'dispatch', by: 5 }];
    const document = {
      cluster: workers(2),
      workload: listed({ id: 'a', duration: 1 }, { id: 'b', duration: 9 }),
      faults,
    };
    const forgetful = (_setup, builtin) => {
      let agent = builtin();
      return {
        step(input, nowUs) {
          agent = input.kind === 'dispatch' && input.task === 0 ? builtin() : agent;
          return agent.step(input, nowUs);
        },
      };
    };
    expect(rulesBrokenBy(document, { worker: forgetful })).toEqual(['started-twice']);
    expect(rulesBrokenBy(document, {})).toEqual([]);
  });

  test('a budget of tries that goes below zero excuses no cycle', () => {
    const document = { cluster: workers(1), workload: listed({ id: 'a', duration: 1, fails: true }) };
    const recovery = (_context, builtin) => {
      const policy = builtin();
      return { ...policy, afterSetback: (setback) => ({ ...policy.afterSetback(setback), retry: true }) };
    };
    expect(findingsWith({ ...document, limits: { time: '1d' } }, { recovery })).toMatchObject([{ kind: 'livelock' }]);
  });

  test('a manager that takes failure for success', () => {
    const document = { cluster: workers(1), workload: listed({ id: 'a', duration: 1, fails: true }) };
    const manager = wrapping({ input: changing('result', () => ({ outcome: 'success' })) });
    expect(rulesBrokenBy(document, { manager })).toEqual(['done-without-success']);
  });

  test('a manager that cancels without telling the worker', () => {
    const document = { cluster: workers(1), workload: listed({ id: 'a', duration: 100, cancelAt: 5 }) };
    const manager = wrapping({ outputs: (outputs) => outputs.filter(withoutKind('kill')) });
    expect(rulesBrokenBy(document, { manager })).toEqual(['ran-after-cancel']);
  });

  test('a manager with small costs that never repeats a lost kill', () => {
    const document = {
      cluster: workers(1),
      costs: { perInput: '1ms' },
      workload: listed({ id: 'a', duration: 100, cancelAt: 5 }),
      faults: [{ kind: 'drop', type: 'kill', nth: 1 }],
    };
    const manager = wrapping({ input: changing('heartbeat', () => ({ attempts: [] })) });
    expect(rulesBrokenBy(document, { manager })).toEqual(['ran-after-cancel']);
    expect(rulesBrokenBy(document, {})).toEqual([]);
  });

  test.each(['placement', 'cache', 'worker'])('a %s that throws', (seam) => {
    const fail = () => {
      throw new Error('planted');
    };
    expect(findingsWith(BAG, { [seam]: fail })).toMatchObject([
      {
        details: {
          error: { kind: 'threw', text: 'planted', place: expect.stringMatching(/^planted-bugs.test.ts:\d+$/) },
        },
      },
    ]);
  });
});

describe('stall', () => {
  const dropsResults = { input: withoutKind('result') };

  test('sets the belief against the truth', () => {
    const [finding] = findingsWith(BAG, { manager: wrapping(dropsResults) });
    expect(finding).toMatchObject({ kind: 'stall', details: { hung: ['bag-0', 'bag-1'] } });
    expect(finding.evidence).toContain(
      'The manager believes that bag-0 is RUNNING on node0; in truth its process has succeeded.',
    );
  });

  const POLL_TIMER = 1_000_000;

  function polling(intervalUs) {
    const poll = (outputs, input, nowUs) =>
      input.kind === 'submit' || input.timer === POLL_TIMER
        ? [...outputs, { kind: 'set-timer', timer: POLL_TIMER, atUs: nowUs + intervalUs }]
        : outputs;
    return { outputs: poll };
  }

  test('is found though polls keep the run busy', () => {
    const { result } = run(BAG, { seams: { manager: wrapping({ ...dropsResults, ...polling(10e6) }) } });
    expect(result).toMatchObject({ verdict: 'stall', stoppedBy: 'no-progress' });
  });

  test('is not found for polls beside a month-long task', () => {
    const document = { cluster: workers(1), workload: listed({ id: 'a', duration: '30d' }) };
    expect(run(document, { seams: { manager: wrapping(polling(10e6)) } }).result.verdict).toBe('ok');
  });

  test('is found when the scheduler spins at one instant', () => {
    const { result } = run(BAG, { seams: { manager: wrapping(polling(0)) }, keepRecords: false });
    expect(result).toMatchObject({ verdict: 'stall', stoppedBy: 'instant-limit' });
  });
});

describe('livelock', () => {
  const decision = { retry: true, avoidWorker: false, excludeWorkerUs: 0, distrustInput: false };

  function retryingForEver(delayUs, triesLeft) {
    return { recovery: () => ({ afterSetback: () => ({ ...decision, delayUs, triesLeft }) }) };
  }

  const failing = { id: 'a', duration: 1, fails: true };

  test.each([
    ['nothing counts the retries', -1],
    ['the count never goes down', 3],
  ])('is found when %s', (_, triesLeft) => {
    const document = { cluster: workers(1), workload: listed(failing) };
    const [finding] = findingsWith(document, retryingForEver(4e6, triesLeft));
    expect(finding).toMatchObject({ kind: 'livelock', tasks: ['a'] });
    expect(finding.details.cycle).toEqual(['READY', 'RUNNING', 'WAITING_RETRIEVAL', 'READY']);
    expect(new Set(finding.details.circling[0].lastLapSeconds)).toEqual(new Set([5]));
  });

  test('is found when cycles take no time', () => {
    const document = { cluster: workers(1), workload: listed({ ...failing, duration: 0 }) };
    expect(run(document, { seams: retryingForEver(0, -1), keepRecords: false }).result.verdict).toBe('livelock');
  });

  test('lets healthy work finish first', () => {
    const document = { cluster: workers(2), workload: listed(failing, { id: 'long', duration: '10h' }) };
    const { result } = run(document, { seams: retryingForEver(4e6, -1) });
    expect(result).toMatchObject({ verdict: 'livelock', tasks: { done: 1, unfinished: 1 } });
  });

  test('is not found in the moments after a repair that ends it', () => {
    for (let hours = 10; hours < 40; hours++) {
      const faults = [{ kind: 'fail-tasks', worker: 'all', at: 0, for: `${hours}h` }];
      const document = { cluster: workers(1, 8), workload: [{ bag: { count: 8, duration: 1 } }], faults };
      expect(run(document, { seams: retryingForEver(300e6, -1), keepRecords: false }).result.verdict).toBe('ok');
    }
  });

  test('is not found when the task gets out', () => {
    const document = { cluster: workers(1), workload: listed({ ...failing, fails: 60 }) };
    expect(run(document, { seams: retryingForEver(4e6, -1) }).result.verdict).toBe('ok');
  });
});

describe('decay', () => {
  function historyCosting(stepsFor) {
    const history = ({ countWork }) => {
      let size = 0;
      return { insert: () => countWork('history-insert', stepsFor(size++)) };
    };
    return { history };
  }

  const bagOf = (duration) => ({
    cluster: workers(1, 16),
    costs: { steps: { 'history-insert': '1us', dispatch: '100us' } },
    workload: [{ bag: { count: 4000, duration } }],
  });

  test('names the work that grew', () => {
    const [finding] = findingsWith(
      bagOf('1ms'),
      historyCosting((size) => size),
    );
    expect(finding).toMatchObject({ kind: 'decay', details: { label: 'history-insert' } });
  });

  test('is not found while the cores stay busy', () => {
    expect(
      findingsWith(
        bagOf('1min'),
        historyCosting((size) => size),
      ),
    ).toEqual([]);
  });

  test('is not found for a manager that is slow throughout', () => {
    expect(
      findingsWith(
        bagOf('1ms'),
        historyCosting(() => 5000),
      ),
    ).toEqual([]);
  });
});

describe("what is not the scheduler's fault", () => {
  test('with every worker dead the run is blocked', () => {
    const faults = ['node0', 'node1'].map((worker) => ({ kind: 'crash', worker, at: 15 }));
    expect(run({ ...BAG, faults }).result).toMatchObject({ verdict: 'blocked', tasks: { done: 2, unfinished: 2 } });
  });

  test('so it is when only a dead worker could recompute an input', () => {
    const { result } = run({
      cluster: { workers: [{ features: ['make'] }, {}] },
      workload: listed(
        { id: 'a', duration: 1, requires: ['make'], outputs: [{ name: 'f', size: 1 }] },
        { id: 'b', duration: 1, inputs: ['f'], at: 10 },
      ),
      faults: [{ kind: 'crash', worker: 'node0', at: 5 }],
    });
    expect(result.findings).toMatchObject([{ kind: 'blocked', tasks: ['b', 'a~recovery1'] }]);
  });

  test('and when a dependency can never hold', () => {
    const { result } = run({
      cluster: workers(1),
      scheduler: { brokenDependency: 'wait' },
      workload: listed({ id: 'a', duration: 1, fails: true }, { id: 'b', duration: 1, after: ['a'] }),
    });
    expect(result.findings).toMatchObject([{ kind: 'blocked', tasks: ['b'] }]);
  });

  test.each([{ time: 15 }, { events: 12 }])('the limit %o makes it inconclusive', (limits) => {
    expect(run({ ...BAG, limits }).result.verdict).toBe('inconclusive');
  });
});
