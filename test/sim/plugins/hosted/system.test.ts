import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { simulate } from '../../../../sim/index.js';
import { clustersim, folderWith, ROOT, scratchFolder } from '../../../support/cli.js';
import { skipWithout } from '../../../support/programs.js';
import { pythonSystem, runPython } from '../../../support/systems.js';

beforeEach((context) => skipWithout('python3', context));

const MINIMAL = join(ROOT, 'scenarios/systems/minimal_system.py');
const BAG = {
  cluster: { workers: [{ count: 2, cores: 2 }], network: { latency: '500us' } },
  workload: [{ bag: { count: 12, duration: '10s' } }],
};
/** The worker runs `a`, and says so itself. */
const RUNS_A = `
async def worker(host):
    await host.run("a")
    host.move("a", "DONE")
`;
const rulesOf = ({ findings }) => findings.map(({ kind, details }) => details.rule ?? kind);

test('the minimal system takes a round trip to connect, and one for each wave of tasks', () => {
  const result = simulate({ version: 1, system: MINIMAL, ...BAG });
  expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 30.007, system: { name: 'minimal' }, waived: [] });
});

test('a saved run replays, explains and reports, and a search finds nothing wrong with the minimal system', () => {
  const cwd = folderWith({ ...BAG, faults: [{ kind: 'drop', type: 'outcome', nth: 2 }] });
  for (const words of [
    ['run', 's.json', '--system', MINIMAL, '--out', 'run'],
    ['replay', 'run'],
    ['explain', 'run', '--task', 'bag-1'],
    ['report', 'run'],
    ['explore', 's.json', '--system', MINIMAL, '--seeds', '1..10'],
  ]) {
    const { status, stdout, stderr } = clustersim(words, { cwd });
    expect(status, `${words}\n${stdout}${stderr}`).toBe(0);
  }
});

test('time and randomness are virtual, and follow from the seed', () => {
  const source = `
import os, random, uuid
async def manager(host):
    before = time.time(), time.monotonic_ns()
    await asyncio.sleep(90)
    note("slept", round(time.time() - before[0] + (time.monotonic_ns() - before[1]) / 1e9))
    note("draws", hash((random.random(), uuid.uuid4(), os.urandom(4), host.random.random(), "text")) % 10**9)
`;
  const [first, again, other] = [1, 1, 2].map((seed) => runPython(source, { seed }).peakSizes);
  expect(first).toEqual({ slept: 180, draws: again.draws });
  expect(other.draws).not.toBe(first.draws);
});

test('a generator with no seed follows from the seed of the run, and the calendar is virtual', () => {
  const source = `
import datetime, logging, pickle, random
logging.Formatter.converter = time.gmtime
async def manager(host):
    await asyncio.sleep(90)
    random.seed()
    for label, draw in enumerate([random.Random().random(), random.Random().random(), random.random()]):
        note(f"draw {label}", int(draw * 1e9))
    assert random.Random(1).random() == 0.13436424411240122
    assert time.strftime("%F %T") == "2020-01-01 00:01:30" and time.gmtime(0).tm_year == 1970
    assert time.gmtime()[:6] == time.localtime()[:6] == (2020, 1, 1, 0, 1, 30)
    assert time.ctime() == time.asctime() == "Wed Jan  1 00:01:30 2020"
    now = datetime.datetime(2020, 1, 1, 0, 1, 30)
    assert now == datetime.datetime.now() == datetime.datetime.utcnow() == datetime.datetime.today()
    assert datetime.datetime.now(datetime.timezone(datetime.timedelta(hours=2))).isoformat() == "2020-01-01T02:01:30+02:00"
    assert datetime.date.today() == now.date() and pickle.loads(pickle.dumps(datetime.datetime.now())) == now
    assert logging.Formatter().formatTime(logging.makeLogRecord({}), "%Y") == "2020"
`;
  const [first, again, other] = [1, 1, 2].map((seed) => runPython(source, { seed }));
  expect(rulesOf(first)).toEqual(['stall']);
  expect(first.peakSizes).toEqual(again.peakSizes);
  expect(new Set([first, other].flatMap(({ peakSizes }) => Object.values(peakSizes))).size).toBe(6);
});

test.for([
  ['a held task', 'host.held = asyncio.create_task(fail())', 'KeyError'],
  ['a held gather', 'host.held = asyncio.gather(fail())', 'KeyError'],
  ['a cancelled program', 'held = asyncio.create_task(fail()); held.cancel(); await held', 'CancelledError'],
  ['a task that is asked later', 'host.t = asyncio.create_task(fail()); await asyncio.sleep(0.5); host.t.exception()'],
  ['a cancelled task', 'host.held = asyncio.create_task(fail()); host.held.cancel()'],
])('the exception of %s is reported only if nobody took it', ([, line, name]) => {
  const { findings } = runPython(`${RUNS_A}async def fail(): raise KeyError(1)\nasync def manager(host):\n    ${line}`);
  expect(findings.map(({ details }) => details.error.text.split(':')[0])).toEqual(name === undefined ? [] : [name]);
});

test.for([
  ['create_task', '150s', ['KeyError']],
  ['gather', '150s', ['KeyError']],
  ['create_task', '50s', []],
])('an exception held by %s on a host that crashes at %s is reported as %j', ([holder, at, names]) => {
  const source = `
async def fail(): raise KeyError(1)
async def worker(host):
    if host.incarnation == 0:
        host.held = asyncio.${holder}(fail())
    else:
        await host.run("a")
        host.move("a", "DONE")
`;
  const { findings } = runPython(source, { faults: [{ kind: 'crash', worker: 'node0', at, for: '1s' }] });
  expect(findings.map(({ details }) => details.error.text.split(':')[0])).toEqual(names);
});

test('the report of a stall names its threshold, the costs that are ignored, and no nameless system', () => {
  const cwd = folderWith({ ...BAG, costs: { perInput: '1ms', perResult: '1ms' } });
  const system = pythonSystem('async def manager(host): await asyncio.sleep(900)');
  const { stdout, stderr } = clustersim(['run', 's.json', '--system', system], { cwd });
  expect(stdout).toMatch(/threshold is 200 s.*longest_timeout/s);
  expect(stdout).not.toContain('the real');
  expect(stdout + stderr).toContain('costs.perInput, costs.perResult');
  expect(clustersim(['run', 's.json', '--scheduler', system], { cwd }).stderr).toContain('--system');
});

test('a story says of tries only what the system reports', () => {
  const source = `
async def worker(host):
    for tries_left in (None, 2):
        await host.run("a")
        host.move("a", "READY", "task-failed", tries_left)
`;
  const cwd = folderWith({
    cluster: { workers: [{}] },
    workload: [{ tasks: [{ id: 'a', duration: 1, fails: true }] }],
  });
  clustersim(['run', 's.json', '--system', pythonSystem(source), '--out', 'run'], { cwd });
  const { lines } = JSON.parse(clustersim(['explain', 'run', '--task', 'a', '--json'], { cwd }).stdout);
  const retries = lines.filter(({ entry }) => entry?.from === 'RUNNING' && entry.to === 'READY');
  expect(retries.map(({ text }) => text.split('; ')[1])).toEqual([undefined, '2 tries left']);
});

test.for(['import socket; socket.socket()', 'time.sleep(1)', 'import threading; threading.Thread().start()'])(
  '%s is a violation that names its line',
  (escaping) => {
    const [{ details }] = runPython(`async def worker(host):\n    ${escaping}`).findings;
    expect(details).toMatchObject({ rule: 'scheduler-threw', host: 'node0', error: { place: 'mine.py:12' } });
    expect(details.error.text).toMatch(/^RealWorldError/);
  },
);

test('a crash runs no finally block, and leaves what was synced', () => {
  const source = `
async def worker(host):
    note(f"log {host.log}")
    host.append(1); host.sync(); host.append(2)
    try: await asyncio.sleep(5)
    finally: note(f"ended {host.incarnation}")
`;
  const { peakSizes } = runPython(source, { faults: [{ kind: 'crash', worker: 'node0', at: '1s', for: '1s' }] });
  expect(peakSizes).toEqual({ 'log []': 0, 'log [1]': 2_000_000, 'ended 1': 7_000_000 });
});

test('a poll is no progress, costs no event each, and is stopped at twice the longest timeout', () => {
  const source = `
polls = 0
async def manager(host):
    global polls
    while True:
        await asyncio.sleep(0.01)
        polls += 1
def at_end(stopped_by): assert 20_000 <= polls <= 24_000 and stopped_by == "no-progress", polls
declared = {"at_end": at_end}
`;
  expect(rulesOf(runPython(source, { limits: { events: 100 } }))).toEqual(['stall']);
});

test('a final check that fails is a violation, with its traceback', () => {
  const { findings } = runPython(
    `${RUNS_A}def at_end(why):\n    assert why != "finished"\ndeclared = {"at_end": at_end}`,
  );
  expect(findings[0].evidence[0]).toBe('mine.py:16 in at_end: assert why != "finished"');
});

test('a waived rule is listed and not checked, and the others still are', () => {
  const greedy = (waives) => `
async def worker(host):
    await asyncio.gather(host.run("a"), host.run("b"))
    for task in "ab": host.move(task, "DONE")
declared = {"waives": ${JSON.stringify(waives)}}
`;
  const scenario = (cores) => ({
    cluster: { workers: [{ cores, memory: '1GB' }] },
    workload: [{ tasks: ['a', 'b'].map((id) => ({ id, duration: '1s', memory: '1GB' })) }],
  });
  const waives = { 'overcommitted-memory': 'It ignores memory.' };
  expect(rulesOf(runPython(greedy({}), scenario(2)))).toEqual(['overcommitted']);
  expect(rulesOf(runPython(greedy(waives), scenario(1)))).toEqual(['overcommitted']);
  expect(runPython(greedy(waives), scenario(2))).toMatchObject({
    verdict: 'ok',
    waived: [{ rule: 'overcommitted-memory', reason: 'It ignores memory.' }],
  });
});

test.for([
  ['a claim within the lease', 'host.claim("a")', 4, [], ['two-owners', 'stall']],
  ['a move within the lease', 'host.move("a", "READY")', 4, [], ['two-owners', 'stall']],
  ['a claim after the lease', 'host.claim("a")', 5, [], ['stall']],
  [
    "a claim after the owner's crash",
    'host.claim("a")',
    4,
    [{ kind: 'crash', worker: 'manager', at: '1s' }],
    ['stall'],
  ],
])('a second manager makes %s', ([, act, second, faults, rules]) => {
  const source = `
async def manager(host):
    await host.receive()
    if host.name == "manager": return host.claim("a", until=5)
    await asyncio.sleep(${second})
    ${act}
declared = {"faults": ["crash-manager"]}
`;
  expect(rulesOf(runPython(source, { cluster: { workers: [{}], managers: 2 }, faults }))).toEqual(rules);
});

test("the client's program hears of releases, resubmissions, later tasks and cancels", () => {
  const source = `
async def client(host):
    for position in range(9):
        request = await host.receive()
        note(f"{position} {request.type} {request.data.get('tasks') or request.data['task']}")
declared = {"faults": ["resubmit", "cancel"]}
`;
  const { peakSizes } = runPython(source, {
    workload: [
      {
        tasks: [
          { id: 'a', duration: '1s' },
          { id: 'b', duration: '1s', at: '5s', cancelAt: '6s' },
        ],
      },
    ],
    faults: [{ kind: 'resubmit', at: '1s', gap: '2s' }],
  });
  expect(peakSizes).toEqual({
    "0 submit ['a']": 0,
    "1 release ['a']": 1e6,
    "2 submit ['a']": 3e6,
    "3 submit ['b']": 5e6,
    '4 cancel b': 6e6,
  });
});

test('files move as flows, and a task that is done runs again as a recovery task', () => {
  const source = `
async def worker(host):
    if host.name == "node0":
        await host.run("make-0")
        return host.move("make-0", "DONE")
    file = "make-0.out"
    note(await host.fetch(file, "node0"))
    await asyncio.sleep(2 - host.now)
    note(await host.fetch(file, "node0"))
    await host.run("make-0")
    await host.run("use-0")
    host.move("use-0", "DONE")
`;
  const result = runPython(source, {
    cluster: { workers: [{ count: 2 }], network: { bandwidth: '1MB/s' } },
    workload: [
      { bag: { name: 'make', count: 1, duration: '1s', output: { size: '3MB' } } },
      { bag: { name: 'use', count: 1, duration: '1s', inputs: 'make' } },
    ],
  });
  expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 7, metrics: { recoveryTasks: 1 } });
  expect(result.peakSizes).toEqual({ 'not-found': 0, success: 5e6 });
});

test('decay names the function with a linear scan, and leaves the system without it alone', () => {
  const healthy = readFileSync(MINIMAL, 'utf8');
  const scan =
    'seen = []\ndef remember(task):\n    assert not [each for each in seen if each == task]\n    seen.append(task)\n';
  const faulty = healthy.replace('host.move(task, "DONE")', '$&; remember(task)') + scan;
  const [good, bad] = [healthy, faulty].map((source) => {
    const system = join(scratchFolder(), 'mine.py');
    writeFileSync(system, source);
    const workload = [{ bag: { count: 400, duration: '1ms' } }];
    return simulate({
      version: 1,
      system,
      cluster: { workers: [{ count: 4 }] },
      workload,
      costs: { steps: { '*': '5us' } },
    });
  });
  expect(good.verdict).toBe('ok');
  expect(bad.findings).toMatchObject([{ kind: 'decay', details: { label: 'mine.py:remember' } }]);
});

test.for([
  ['host.run("nobody")', 'wrong-output'],
  ['host.send("nowhere", "x")', 'wrong-output'],
  ['import os; os._exit(3)', 'exited'],
  ['asyncio.get_running_loop().call_later(1, lambda: 1 / 0)', 'threw'],
])('%s ends the run as %s', ([line, kind]) => {
  expect(runPython(`async def worker(host):\n    ${line}`).findings[0].details.error.kind).toBe(kind);
});

test.for([
  ['a file that does not load', 'import no_such_package', {}, 'no_such_package'],
  ['a rule that does not exist', 'declared = {"waives": {"overcomitted-cores": ""}}', {}, 'overcomitted-cores'],
  ['a fault that it does not declare', '', { faults: [{ kind: 'pause', worker: 'manager', at: 1 }] }, 'pause-manager'],
  ['an undeclared cancel', '', { faults: [{ kind: 'cancel', task: 'bag-0', at: 1 }] }, 'to its "faults"'],
  ['its own refusal', 'async def manager(host): host.refuse("no way")', {}, 'no way'],
  ['a part', '', { parts: { recovery: 'retries-at-once' } }, 's.json:1'],
])('%s is bad input', ([, source, keys, cause]) => {
  const cwd = folderWith({ ...BAG, ...keys });
  const { status, stderr } = clustersim(['run', 's.json', '--system', pythonSystem(source)], { cwd });
  expect(stderr).toContain(cause);
  expect(status).toBe(2);
});

test('any executable can speak the protocol', () => {
  const system = join(scratchFolder(), 'mine');
  const answers = [
    { protocol: 1, longestTimeoutUs: 10_000_000 },
    { outputs: [{ kind: 'start-process', host: 'node0', process: 1, task: 'a' }] },
    { outputs: [{ kind: 'move', host: 'node0', task: 'a', to: 'DONE' }] },
    { outputs: [] },
  ];
  const lines = answers.map((answer) => `read -r _; echo '${JSON.stringify(answer)}'`);
  writeFileSync(system, ['#!/bin/sh', ...lines].join('\n'), { mode: 0o755 });
  expect(runPython('', { system })).toMatchObject({ verdict: 'ok', makespanSeconds: 1 });
});
