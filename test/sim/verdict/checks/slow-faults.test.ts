import { describe, expect, test } from 'vitest';
import { listed, run, workers, wrapping } from '../../../support/runs.js';

describe('leak', () => {
  const BATCHES = { cluster: workers(4), workload: [{ batches: { count: 40, size: 10, duration: 1 } }] };

  function findingsWith(sizeAfter, document = BATCHES) {
    const history = () => {
      let ended = 0;
      return { insert: () => ended++, sizes: () => [{ label: 'records', ...sizeAfter(ended) }] };
    };
    return run(document, { seams: { history } }).result.findings;
  }

  test('is found when something grows with every task', () => {
    expect(findingsWith((ended) => ({ size: ended }))).toMatchObject([{ kind: 'leak', details: { label: 'records' } }]);
  });

  test('is found when something outgrows its own cap', () => {
    expect(findingsWith((ended) => ({ size: ended, cap: 5 }))).toMatchObject([{ kind: 'leak' }]);
  });

  test.each([
    ['stays below a stated cap', (ended) => ({ size: ended, cap: 1000 })],
    ['levels off', (ended) => ({ size: Math.min(ended, 150) })],
    ['is cleared now and then', (ended) => ({ size: ended % 90 })],
    ['grows by a handful', (ended) => ({ size: Math.floor(ended / 20) })],
  ])('is not found when it %s', (_, sizeAfter) => {
    expect(findingsWith(sizeAfter)).toEqual([]);
  });

  test('is not found when the queue grows because the load does', () => {
    const overload = [{ bag: { count: 4000, duration: 1, arrivals: { every: '100ms' } } }];
    const { result } = run({ cluster: workers(4), workload: overload, limits: { time: 300 } });
    expect(result.peakSizes['queued tasks']).toBeGreaterThan(1000);
    expect(result.findings.map(({ kind }) => kind)).toEqual(['inconclusive']);
  });
});

describe('starvation', () => {
  const stream = { bag: { count: 3000, duration: 3, arrivals: { every: 1 } } };
  const wide = { cluster: workers(1, 4), workload: [stream, ...listed({ id: 'wide', duration: 1, cores: 4, at: 10 })] };
  const limits = { time: 2000 };

  test('is found when narrow tasks keep a wide one out of a greedy queue', () => {
    expect(run({ ...wide, limits }).result.findings[0]).toMatchObject({ kind: 'starvation', tasks: ['wide'] });
  });

  test('is found when a queue takes the newest first', () => {
    const queue = () => {
      const stack = [];
      return {
        add: (task) => stack.push(task),
        schedule(offer) {
          while (stack.length > 0 && offer.tryStart(stack.at(-1)) === 'started') {
            stack.pop();
          }
        },
      };
    };
    const overloaded = { cluster: workers(1, 2), workload: [stream], limits };
    expect(run(overloaded).result.verdict).toBe('inconclusive');
    expect(run(overloaded, { seams: { queue } }).result.verdict).toBe('starvation');
  });

  test('is not found when the queue holds cores back for it', () => {
    expect(run({ ...wide, limits, scheduler: { queue: 'fifo' } }).result.verdict).toBe('inconclusive');
  });

  test('is not found when its wait comes to an end', () => {
    expect(run(wide).result.verdict).toBe('ok');
  });

  test.each([0, 11])('is not found while it waits for a long task submitted at %d s', (at) => {
    const workload = [...listed({ id: 'long', duration: '30d', at }), ...wide.workload];
    expect(run({ ...wide, workload, limits }).result.verdict).toBe('inconclusive');
  });
});

describe('a task that runs on after its cancel', () => {
  const document = {
    cluster: workers(2),
    workload: listed({ id: 'a', duration: 500, cancelAt: 5 }, { id: 'b', duration: 600 }),
  };
  const without = (kind) => (message) => (message.kind === kind ? undefined : message);

  test('is found when the manager ignores the request', () => {
    const { result } = run(document, { seams: { manager: wrapping({ input: without('cancel') }) } });
    expect(result.findings).toMatchObject(
      ['ran-after-cancel', 'cancel-ignored'].map((rule) => ({ tasks: ['a'], details: { rule } })),
    );
  });

  test('is found when a lost kill is never made good', () => {
    const input = (message, nowUs) => (message.kind === 'heartbeat' && nowUs > 0 ? undefined : message);
    const faults = [{ kind: 'drop', type: 'kill', nth: 1 }];
    const { result } = run({ ...document, faults }, { seams: { manager: wrapping({ input }) } });
    expect(result.findings).toMatchObject([{ details: { rule: 'ran-after-cancel' } }]);
  });

  test.each([
    [{ kind: 'repeat', type: 'heartbeat' }],
    [{ kind: 'latency', link: 'all', add: '1ms', at: 0 }],
    [{ kind: 'drop', type: 'heartbeat', at: 0, nth: 1 }],
    [{ kind: 'pause', worker: 'node0', at: 1, for: 2 }],
  ])('is found beside the fault %o, whether or not other work keeps the run going', (fault) => {
    const seams = { worker: wrapping({ input: without('kill') }) };
    for (const workload of [document.workload, listed({ id: 'a', duration: 500, cancelAt: 15 })]) {
      const faulty = { ...document, workload, faults: [fault] };
      expect(run(faulty).result.verdict).toBe('ok');
      expect(run(faulty, { seams }).result.findings).toMatchObject([{ details: { rule: 'ran-after-cancel' } }]);
    }
  });

  test('is excused while its worker is out of reach', () => {
    expect(run({ ...document, faults: [{ kind: 'cut', link: 'node0', at: 1 }] }).result.verdict).toBe('ok');
  });
});

describe('a fault that goes on swallowing messages blocks a run, and is no stall', () => {
  test.each([[{ count: 1_000_000 }], [{ share: 0.999999 }]])('dropping %o', (amount) => {
    const faults = [{ kind: 'drop', at: 5, ...amount }];
    expect(run({ cluster: workers(1), workload: listed({ id: 'a', duration: 10 }), faults }).result.verdict).toBe(
      'blocked',
    );
  });

  test("refusing a batch client's channels", () => {
    const workload = [{ computations: { steps: [{ duration: 10 }] } }];
    const faults = [{ kind: 'drop', type: 'channel', at: 1 }];
    expect(run({ cluster: workers(1), workload, faults }).result.findings).toMatchObject([
      { kind: 'blocked', details: { 'no-channel': 1 } },
    ]);
  });
});
