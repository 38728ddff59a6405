import { expect, test } from 'vitest';
import minimal from '../../../scenarios/schedulers/minimal.js';
import { randomStream } from '../../../sim/engine/random.js';
import { InputError } from '../../../sim/input/input-error.js';
import { connectParts } from '../../../sim/plugins/connect-parts.js';
import { scenarioFromData } from '../../../sim/scenario/node/load-scenario.js';
import { randomScenario } from '../../support/random-scenario.js';
import { run, wrapping } from '../../support/runs.js';
import { coresOnlyScenario, runRequest, runWithPart, SMALL } from '../../support/schedulers.js';

const SEEDS = Number(process.env.CLUSTERSIM_SEEDS ?? 40);
const ODD_VALUES = [
  undefined,
  null,
  NaN,
  Infinity,
  -1,
  -2,
  0,
  1,
  3,
  0.5,
  1e5,
  2e9,
  1e300,
  '',
  'node0',
  't0',
  [],
  [99],
  {},
  true,
];

/** Now and then drops or doubles an output, or spoils one of its fields. */
function spoiler(seed) {
  const random = randomStream(seed, 'spoiler');
  const pick = (items) => items[Math.floor(random() * items.length)];
  const spoil = (value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      return pick(ODD_VALUES);
    }
    const key = pick(Object.keys(value));
    return { ...value, [key]: spoil(value[key]) };
  };
  return (outputs) =>
    outputs.flatMap((output) =>
      random() < 0.02 ? pick([[], [output, output], [spoil(output)], [spoil(output)]]) : [output],
    );
}

test.for(['manager', 'worker'])('the guard of a %s lets the built-in one run unchanged', (seam) => {
  for (let seed = 1; seed <= SEEDS / 2; seed++) {
    const { document } = randomScenario(seed);
    const guarded = runWithPart(document, { seam, create: (_setup, builtin) => builtin() }, seam);
    expect(guarded.findings, `seed ${seed}`).toEqual([]);
    // Sizes are sampled as a task ends, which behind a guard is after the whole step.
    const { digest: _digest, peakSizes: _peakSizes, ...figures } = run(document, { keepRecords: false }).result;
    expect(guarded, `seed ${seed}`).toMatchObject(figures);
  }
});

test('a scenario with no part from a file has no guard', () => {
  const scenario = scenarioFromData({ version: 1, ...SMALL, parts: { history: 'wrong-end-history' } });
  expect([Object.keys(connectParts(scenario).seams), connectParts(scenario).calls]).toEqual([['history'], undefined]);
});

test.for(['manager', 'worker', 'scheduler'])('spoiled outputs of a %s never break the world', (kind) => {
  let caught = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const outputs = spoiler(seed);
    const scheduler = (setup) => {
      const inner = minimal(setup);
      return { step: (input) => outputs(inner.step(input)) };
    };
    const limits = { events: 20_000 };
    try {
      const result =
        kind === 'scheduler'
          ? runWithPart({ ...coresOnlyScenario(seed).document, limits }, scheduler)
          : runWithPart(
              { ...randomScenario(seed).document, limits },
              { seam: kind, create: wrapping({ outputs }) },
              kind,
            );
      caught += Number(result.findings.some(({ message }) => message.includes('is wrong')));
    } catch (error) {
      expect.soft(error.stack, `seed ${seed}`).toBeUndefined();
    }
  }
  expect(caught).toBeGreaterThan(SEEDS / 4);
});

const COMPUTATIONS = {
  ...SMALL,
  workload: [
    {
      computations: {
        count: 3,
        steps: [
          { count: 2, duration: 5 },
          { count: 2, duration: 5 },
        ],
      },
    },
  ],
};

test('spoiled outputs of a batch client never break the world', () => {
  const runWith = (create) =>
    runWithPart({ ...COMPUTATIONS, limits: { events: 2000 } }, { seam: 'batchClient', create }, 'batchClient');
  expect(runWith(wrapping({})).digest).toBe(run(COMPUTATIONS).result.digest);
  const results = Array.from({ length: SEEDS }, (_, seed) => runWith(wrapping({ outputs: spoiler(seed) })));
  expect(results.some(({ findings }) => findings[0]?.details.error?.kind === 'wrong-output')).toBe(true);
});

const wrongOutput = (problem) => ({ kind: 'wrong-output', text: expect.stringContaining(problem) });

test.for([
  ['placement', () => ({ choose: async () => undefined }), '"choose" must be synchronous'],
  ['queue', async () => Promise.reject(new Error('late')), 'returned a promise'],
  ['history', () => undefined, 'must return an object'],
  ['history', (context) => ({ insert: () => context.countWork('x', NaN) }), '"steps" must be a finite number'],
  ['manager', () => ({}), 'a "step" method'],
  ['manager', () => ({ step: () => [], sizes: () => [{ label: 'x', size: NaN }] }), '"sizes" must give'],
  [
    'manager',
    wrapping({ outputs: (all) => all.map((one) => (one.to === 3 ? { ...one, to: 6 } : one)) }),
    'READY to DONE',
  ],
  ['worker', wrapping({ outputs: (all) => all.map((one) => ({ ...one, worker: 7 })) }), 'its own id'],
])('a faulty %s part is a finding', ([seam, create, problem]) => {
  expect(runWithPart(SMALL, { seam, create }, seam).findings[0].details.error).toMatchObject(wrongOutput(problem));
});

test.for([
  [{ acquire: () => 7 }, 'the name of a pool, not 7'],
  [{ sizes: () => [{ size: 1 }] }, '"sizes" must give'],
])('a faulty naming of pools %$ is a finding', ([fault, problem]) => {
  const document = { ...SMALL, workload: [{ loops: { count: 2, loopWorkers: 2, jobs: 1, tasks: 1, duration: 1 } }] };
  const create = () => ({ acquire: () => 'pool', release() {}, ...fault });
  expect(runWithPart(document, { seam: 'poolNaming', create }, 'poolNaming').findings[0].details.error).toMatchObject(
    wrongOutput(problem),
  );
});

const part = (seam, body) => `export default { seam: '${seam}', create: () => (${body}) };`;
const hungOn = (kind, host = 'manager') => ({ host, error: { kind: 'hung', input: { kind } } });

test.for([
  [
    'manager',
    'export default () => ({ step(input) { while (input.kind === "pass") {} return []; } });',
    hungOn('pass'),
  ],
  ['manager', 'export default () => { for (;;) {} };', { error: { kind: 'hung', input: null } }],
  ['placement', part('placement', '{ choose() { for (;;) {} } }'), hungOn('pass')],
  ['worker', part('worker', '{ step() { for (;;) {} } }'), hungOn('heartbeat-due', 'node0')],
  [
    'manager',
    'export default () => ({\n step() { process.exit(0); } });',
    { error: { text: 'it called process.exit(0)', input: { kind: 'worker-joined' } } },
  ],
])('a %s that hangs or exits is a finding', ([seam, source, details]) => {
  const document = { ...SMALL, parts: { [seam]: './mine.ts' } };
  expect(runRequest({ schedulerTimeoutMs: 500 }, { document, source }).findings[0].details).toMatchObject(details);
});

test('a syntax error gives its file and line', () => {
  const document = { ...SMALL, parts: { manager: './mine.ts' } };
  const load = () => runRequest({}, { document, source: 'const a = 1;\n\nconst = 2;\n' });
  expect(load).toThrow(InputError);
  expect(load).toThrow(/mine\.ts:3:7: the part failed to load: Unexpected token/);
});
