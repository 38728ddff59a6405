import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { simulate, startRun } from 'clustersim';
import { describe, expect, test } from 'vitest';
import 'clustersim/vitest';
import minimal from '../../../../scenarios/schedulers/minimal.js';
import { BIN, clustersim, execute, folderWith, ROOT } from '../../../support/cli.js';
import { refusal } from '../../../support/inputs.js';

const CRASH = {
  cluster: { workers: [{ count: 2 }] },
  workload: [{ tasks: [{ id: 'a', duration: '10s' }] }],
  faults: [{ kind: 'crash', worker: 'node0', at: '4s' }],
};

/** Never hears that a worker is lost. */
function deaf(setup) {
  const inner = minimal(setup);
  return { step: (input) => (input.kind === 'worker-lost' ? [] : inner.step(input)) };
}

const LAST_FIT = { seam: 'placement', create: () => ({ choose: (candidates) => candidates.list().at(-1) }) };

function messageOf(assertion) {
  try {
    assertion();
  } catch (thrown) {
    return thrown.message;
  }
  throw new Error('The assertion passed.');
}

describe('simulate', () => {
  test('gives what the command line prints, and its invariants see the lines of the trace', () => {
    const cwd = folderWith({ ...CRASH, name: 'crash' });
    const printed = JSON.parse(clustersim(['run', 's.json', '--json', '--out', 'run'], { cwd }).stdout);
    const lines = readFileSync(join(cwd, 'run/trace.jsonl'), 'utf8').trim().split('\n').slice(1);
    const seen = [];
    expect(simulate({ ...CRASH, name: 'crash' }, { invariants: { any: (record) => seen.push(record) } })).toEqual(
      printed,
    );
    expect(seen).toEqual(lines.map((line) => JSON.parse(line)));
    expect(simulate(join(cwd, 's.json'))).toEqual(printed);
    expect(simulate(pathToFileURL(join(cwd, 's.json')))).toEqual(printed);
  });

  test('takes a bundled name and the flags', () => {
    expect(simulate('cancel-race', { variant: 'fixed', seed: 7 })).toMatchObject({ verdict: 'ok', seed: 7 });
    expect(simulate(CRASH, { set: ['faults=[]'] }).makespanSeconds).toBe(10);
  });

  test('takes parts and schedulers as objects', () => {
    for (const placement of [LAST_FIT, { use: LAST_FIT }]) {
      expect(simulate({ ...CRASH, parts: { placement } }).metrics.attempts).toBe(1);
    }
    expect(simulate(CRASH, { scheduler: minimal }).verdict).toBe('ok');
    expect(simulate(CRASH, { scheduler: deaf }).verdict).toBe('stall');
    expect(simulate({ ...CRASH, parts: { manager: deaf } }).verdict).toBe('stall');
  });

  test('a scheduler that hangs is a finding', () => {
    const scheduler = () => ({
      step() {
        for (;;) {}
      },
    });
    expect(simulate(CRASH, { scheduler, schedulerTimeoutMs: 200 }).findings[0].details.error.kind).toBe('hung');
  });

  test.each([
    [{ ...CRASH, fault: [] }, {}, 'faults'],
    [undefined, {}, 'neither a scenario'],
    [CRASH, { sed: 1 }, 'Did you mean "se'],
    [CRASH, { set: 'seed=1' }, 'not a list'],
    [CRASH, { scheduler: minimal, schedulerCommand: 'true' }, 'Keep one'],
    [CRASH, { scheduler: { step: () => [] } }, 'has no part'],
    [{ ...CRASH, parts: { queue: LAST_FIT } }, {}, 'parts.placement'],
    [CRASH, { invariants: { late: async () => false } }, 'not a synchronous function'],
  ])('refuses bad input %$', (scenario, options, words) => {
    expect(refusal(() => simulate(scenario, options)).message).toContain(words);
  });
});

describe('stepping', () => {
  test('stops at a time, and at a record', () => {
    const run = startRun(CRASH);
    run.runTo('3999ms');
    expect(run.nowUs).toBe(3_999_000);
    expect(run.task('a')).toMatchObject({ state: 'RUNNING', worker: 'node0', attempts: 1, endUs: undefined });
    expect(run.runUntil(({ event }) => event === 'crashed')).toMatchObject({ timeUs: 4_000_000, worker: 'node0' });
    expect(run.runTo(4)).toContainEqual(expect.objectContaining({ kind: 'process-started', worker: 'node1' }));
    expect(run.isOver).toBe(false);
    run.runTo('1h');
    expect(run.isOver).toBe(true);
    expect(run.task('a')).toMatchObject({ state: 'DONE', attempts: 2, endUs: run.nowUs });
    expect(run.result()).toEqual(simulate(CRASH));
    expect(refusal(() => run.task('b')).message).toContain('no task "b"');
  });

  test.each([undefined, minimal, deaf])('changes nothing in the result %$', (scheduler) => {
    const run = startRun({ ...CRASH, workload: [{ tasks: [{ id: 'a', duration: 10, at: 2 }] }] }, { scheduler });
    expect(run.runTo(1).every(({ timeUs }) => timeUs === 0)).toBe(true);
    expect(run.task('a').submitUs).toBeUndefined();
    const stepped = startRun(CRASH, { scheduler });
    while (stepped.step().length > 0) {}
    expect(stepped.isOver).toBe(true);
    expect(stepped.result()).toEqual(simulate(CRASH, { scheduler }));
  });
});

test('an invariant breaks by returning false or by throwing, once, and leaves the run as it was', () => {
  const result = simulate(CRASH, {
    invariants: {
      'node1 stays idle': ({ worker, kind }) => !(kind.startsWith('process') && worker === 'node1'),
      'no faults': ({ kind }) => expect(kind).not.toBe('fault'),
      'says nothing': () => undefined,
    },
  });
  expect(result).toMatchObject({ verdict: 'violation', digest: simulate(CRASH).digest, expectation: { met: false } });
  expect(result.findings).toMatchObject([
    { message: expect.stringMatching(/^The invariant "no faults" broke at 4 s: expected/) },
    { tasks: ['a'], details: { rule: 'invariant', invariant: 'node1 stays idle' } },
  ]);
});

describe('matchers', () => {
  test('pass and fail as they say', () => {
    const [healthy, stalled] = [simulate(CRASH), simulate(CRASH, { scheduler: deaf })];
    expect(healthy).toMeetExpectation();
    expect(healthy).toHaveVerdict('ok');
    expect(healthy).not.toHaveFinding('stall');
    expect(stalled).not.toMeetExpectation();
    expect(stalled).not.toHaveVerdict('ok');
    expect(stalled).toHaveFinding('stall');
    expect(messageOf(() => expect(simulate(CRASH, { set: ['faults.0.at=1h'] })).toMeetExpectation())).toContain(
      'never fired',
    );
    expect(messageOf(() => expect(stalled).not.toHaveFinding('stal'))).toContain('Did you mean "stall"?');
    expect(messageOf(() => expect(startRun(CRASH)).not.toHaveVerdict('ok'))).toContain('Expected what simulate()');
  });

  test("a failure holds the verdict and the task's story", () => {
    const message = messageOf(() => expect(simulate(CRASH, { scheduler: deaf })).toHaveVerdict('ok'));
    expect(message).toMatch(/is stall.*Task a: RUNNING after 1 attempt.*node0 crashe.*clustersim run.*In place of/s);
  });

  test.each([
    ['a name', 'cancel-race', { variant: 'fixed', seed: 3, set: ['name=my case'] }],
    ['data', { ...CRASH, name: "it's" }, { scheduler: join(ROOT, 'scenarios/schedulers/minimal.ts') }],
    ['long data', { ...CRASH, description: 'long '.repeat(1000) }, {}],
  ])('the command in a failure replays the run, from %s', (_, scenario, options) => {
    const result = simulate(scenario, options);
    const line = messageOf(() => expect(result).toHaveVerdict('leak')).match(/^ +(.*npx clustersim.*)$/m)[1];
    const script = `${line.replace('npx clustersim', '"$0" "$1"')} --json`;
    expect(JSON.parse(execute('bash', ['-c', script, process.execPath, BIN]).stdout)).toMatchObject({
      digest: result.digest,
      seed: result.seed,
    });
  });
});
