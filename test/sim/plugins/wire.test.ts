import { describe, expect, test } from 'vitest';
import minimal from '../../../scenarios/schedulers/minimal.js';
import { observe } from '../../support/runs.js';
import { runWithPart, SMALL, withPart } from '../../support/schedulers.js';

/** A scheduler that answers the first pass with these outputs. */
function answering(...outputs) {
  return () => ({ step: ({ kind }) => (kind === 'pass' ? outputs.splice(0) : []) });
}

function inputsOf(document) {
  const inputs = [];
  runWithPart(document, (setup) => {
    const inner = minimal(setup);
    return {
      step(input) {
        inputs.push(input);
        return inner.step(input).filter(({ kind }) => kind !== 'refuse');
      },
    };
  });
  return inputs;
}

const DISPATCH = { kind: 'dispatch', task: 'a', worker: 'node0', attempt: 1 };

describe('inputs', () => {
  test('are plain JSON, with names, and with only the keys that a task uses', () => {
    const inputs = inputsOf(SMALL);
    expect(JSON.parse(JSON.stringify(inputs))).toStrictEqual(inputs);
    expect(inputs[0]).toMatchObject({ kind: 'worker-joined', worker: 'node0', cores: 1, memoryBytes: null, nowUs: 0 });
    expect(inputs.filter(({ kind }) => kind === 'submit').map(({ tasks, spec }) => [tasks, spec])).toEqual([
      [['a'], { cores: 1, stage: expect.any(Number) }],
      [['b'], { cores: 1, stage: expect.any(Number), after: [{ on: 'success', tasks: ['a'] }] }],
    ]);
  });

  test('show a restart that went unseen as a loss and then a join', () => {
    const faults = [{ kind: 'crash', worker: 'node0', silent: true, at: 0.5, for: 1 }];
    const changes = inputsOf({ ...SMALL, faults }).filter(
      (input) => input.worker === 'node0' && /^worker/.test(input.kind),
    );
    expect(changes.map(({ kind, nowUs }) => [kind, nowUs])).toEqual([
      ['worker-joined', 0],
      ['worker-lost', 1.5e6],
      ['worker-joined', 1.5e6],
    ]);
  });
});

test('files can be fetched, recomputed and uploaded', () => {
  const tasks = [
    { id: 'a', duration: 1, inputs: ['in'], outputs: [{ name: 'f', size: '1MB' }] },
    { id: 'b', duration: 1, inputs: ['f'], outputs: [{ name: 'g', size: '1MB', returned: true }] },
  ];
  const fetch = (transfer, file, worker, source = null) => ({ kind: 'fetch', transfer, file, worker, source });
  const done = (task) => ({ kind: 'move', task, to: 'DONE' });
  const script = {
    'submit b': [fetch(1, 'in', 'node0'), DISPATCH],
    'result a': [
      done('a'),
      { kind: 'evict', worker: 'node0', file: 'f' },
      { kind: 'recompute', file: 'f', task: 'again' },
      { ...DISPATCH, task: 'again', attempt: 2 },
    ],
    'result again': [
      done('again'),
      fetch(2, 'f', 'node1', 'node0'),
      { ...DISPATCH, task: 'b', worker: 'node1', attempt: 3 },
    ],
    'result b': [{ kind: 'upload', worker: 'node1', transfer: 3, file: 'g' }],
    'upload-ended g': [done('b')],
  };
  const scheduler = () => ({
    policy: { recomputes: true },
    step: (input) => script[`${input.kind} ${input.task ?? input.tasks ?? input.file}`] ?? [],
  });
  const document = { ...SMALL, workload: [{ files: [{ name: 'in', size: '1MB' }] }, { tasks }] };
  const { result, records, task } = observe(withPart(document, scheduler));
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 2 } });
  expect(task('a').recoveries).toBe(1);
  expect(records('transfer-ended', { reason: 'success' }).map(({ file, from, to }) => `${file} ${from} ${to}`)).toEqual(
    ['in manager node0', 'f node0 node1', 'g node1 manager'],
  );
});

test('counted work takes time, and reported sizes are judged', () => {
  const hoarder = (setup) => {
    const inner = minimal(setup);
    let size = 0;
    const extras = () => [
      { kind: 'work', label: 'think', steps: 1 },
      { kind: 'size', label: 'hoard', size: ++size },
    ];
    return { step: (input) => [...(input.kind === 'result' ? extras() : []), ...inner.step(input)] };
  };
  const document = {
    cluster: { workers: [{ count: 1, cores: 1 }] },
    workload: [{ batches: { count: 200, size: 1, duration: 1 } }],
    costs: { steps: { think: '1s' } },
  };
  const result = runWithPart(document, hoarder);
  expect(result).toMatchObject({ verdict: 'leak', makespanSeconds: 400 });
  expect(result.findings[0].details.label).toContain('hoard');
});

test('a class does as well as a function', () => {
  class Mine {
    batchesResults = true;
    constructor(setup) {
      this.step = minimal(setup).step;
    }
  }
  expect(runWithPart(SMALL, Mine).digest).toBe(runWithPart(SMALL, minimal).digest);
});

test('another version of the protocol is refused', () => {
  expect(() => runWithPart(SMALL, () => ({ protocol: 2, step: () => [] }))).toThrow(/speaks protocol 2/);
});

test.for([
  [[{ ...DISPATCH, task: 'b' }], 'started-early'],
  [[{ kind: 'move', task: 'a', to: 'DONE' }], 'done-without-success'],
  [[DISPATCH, { ...DISPATCH, task: 'b', attempt: 2 }], 'overcommitted'],
  [[{ kind: 'move', task: 'a', to: 'FAILED' }, DISPATCH], 'ended-twice'],
])('the safety rules judge %j', ([outputs, rule]) => {
  expect(runWithPart(SMALL, answering(...outputs)).findings.map(({ details }) => details.rule)).toContain(rule);
});

test.for([
  ['is lost needs no kill', [{ kind: 'drop', type: 'dispatch', nth: 1 }], []],
  ['runs needs one', [], ['overcommitted']],
])('to give up a dispatch that %s', ([, faults, rules]) => {
  const retrying = ({ requestTimeoutUs }) => {
    const first = [DISPATCH, { kind: 'set-timer', timer: 'overdue', atUs: requestTimeoutUs }];
    const answers = {
      pass: () => first.splice(0),
      timer: () => [
        { kind: 'move', task: 'a', to: 'READY' },
        { ...DISPATCH, attempt: 2 },
      ],
      result: ({ outcome }) => (outcome === 'success' ? [{ kind: 'move', task: 'a', to: 'DONE' }] : []),
    };
    return { step: (input) => answers[input.kind]?.(input) ?? [] };
  };
  const { findings } = runWithPart(
    { ...SMALL, workload: [{ tasks: [{ id: 'a', duration: '1h' }] }], faults },
    retrying,
  );
  expect(findings.flatMap(({ details }) => details.rule ?? [])).toEqual(rules);
});

test.for([
  [answering({ ...DISPATCH, task: 'z' }), '"task" must be the name of a task that has been submitted, not "z"'],
  [answering({ ...DISPATCH, worker: 0 }), '"worker" must be the name of a worker, not 0'],
  [answering({ ...DISPATCH, attempt: undefined }), 'and is missing'],
  [answering({ ...DISPATCH, attempt: 1e12 }), '"attempt" must be'],
  [answering(DISPATCH, DISPATCH), 'higher than in the dispatch before'],
  [answering({ ...DISPATCH, cores: 0 }), '"cores":1'],
  [answering({ ...DISPATCH, rank: 1 }), '"rank" must be below'],
  [answering({ ...DISPATCH, speculate: true }), 'Did you mean "speculative"?'],
  [answering({ kind: 'dispach' }), 'Did you mean "dispatch"?'],
  [answering({ kind: 'constructor' }), 'no such kind'],
  [answering(null), 'an object with a "kind"'],
  [answering({ kind: 'evict', worker: 'node0', file: 'f' }), '"file" must be'],
  [answering({ kind: 'set-timer', timer: 't', atUs: -1 }), 'not in the past'],
  [answering({ kind: 'work', label: 'x', steps: NaN }), 'not NaN'],
  [answering(DISPATCH, { kind: 'move', task: 'a', to: 'WAITING' }), 'cannot move from RUNNING to WAITING'],
  [() => ({ step: () => undefined }), 'must return a list'],
  [() => ({ step: () => Promise.reject(new Error('late')) }), 'returned a promise'],
  [
    () => ({
      step() {
        throw Object.create(null);
      },
    }),
    'a value that cannot be shown',
  ],
])('nonsense %$ is a finding that gives the input', ([scheduler, problem]) => {
  const [finding] = runWithPart(SMALL, scheduler).findings;
  expect(finding.details.rule).toBe('scheduler-threw');
  expect(finding.details.error).toMatchObject({ text: expect.stringContaining(problem), input: { nowUs: 0 } });
});

test('an "error" output counts as a throw, at the place that ends its message', () => {
  const [{ message, details }] = runWithPart(SMALL, answering({ kind: 'error', message: 'no (at line 9)' })).findings;
  expect(details.error).toEqual({ kind: 'threw', text: 'no', place: 'line 9', input: { kind: 'pass', nowUs: 0 } });
  expect(message).toBe('The scheduler threw on manager: no (at line 9). The input was {"kind":"pass","nowUs":0}');
});
