import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { replayLive } from '../../../../sim/index.js';
import { readRuns } from '../../../../sim/views/report/node/read-run.js';
import { drawChart, everyChart } from '../../../../sim/views/report/run-figures.js';
import { BIN, clustersim, execute, folderWith, ROOT, scratchFolder } from '../../../support/cli.js';
import { skipWithout } from '../../../support/programs.js';
import { listed, workers, wrapping } from '../../../support/runs.js';
import { ENDLESS, live, named } from './worlds.js';

describe("a live run's folder", () => {
  const folder = mkdtempSync(join(tmpdir(), 'clustersim-test-'));
  const out = join(folder, 'out');
  const recording = () => readFileSync(join(out, 'manager.jsonl'), 'utf8');
  let printed: ReturnType<typeof clustersim>;

  beforeAll(() => {
    const scenario = {
      version: 1,
      cluster: { ...workers(2, 2), network: { bandwidth: '1kB/s' } },
      scheduler: { placement: 'random', retry: { backoff: '1ms' }, exclusion: { afterFailures: 100 } },
      workload: [
        { reduction: { name: 'sum', leaves: 4, duration: '5ms', outputSize: 1000 } },
        { bag: { count: 3, duration: 0, fails: 1, arrivals: { every: '1ms' }, command: 'echo said $CLUSTERSIM_TASK' } },
      ],
      faults: [{ kind: 'crash', worker: 'node0', on: { event: 'DONE', nth: 4 } }],
    };
    writeFileSync(join(folder, 's.json'), JSON.stringify(scenario));
    printed = clustersim(['live', 's.json', '--out', 'out', '--json'], { cwd: folder });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test('holds the result, which is all that --json prints', () => {
    expect(printed.stderr).toMatch(/note: running the "command" of 3 tasks.*said bag-0/s);
    expect(printed.status).toBe(0);
    expect(printed.stdout).toBe(readFileSync(join(out, 'summary.json'), 'utf8'));
    expect(JSON.parse(printed.stdout)).toMatchObject({ live: true, verdict: 'ok', tasks: { done: 10 } });
  });

  test('can be explained and exported', () => {
    expect(clustersim(['explain', out, '--task', 'sum-0-0']).stdout).toContain('DONE');
    expect(clustersim(['export', out, '--format', 'taskvine']).stdout).toContain(' DONE ');
  });

  test('is not passed off as a simulation by its report or its charts', () => {
    const runs = [readRuns([out], () => {})[0].data];
    const figures = JSON.stringify(
      everyChart(runs).map((chart) => drawChart(chart, runs, { widthPx: 660, isTitled: true })),
    );
    expect(figures).toContain('A live run counts its steps');
    expect(figures + readFileSync(join(out, 'timeline.svg'), 'utf8')).not.toMatch(/Simulated time|\(limit /);
    clustersim(['report', out]);
    expect(readFileSync(join(out, 'report.html'), 'utf8')).toMatch(/This run was live.*recorded inputs again/s);
  });

  test('replays the same, from its own timers and draws and not from the seed', () => {
    const outputs = recording().match(/^\{"output"/gm).length;
    const kinds = new Set();
    const replay = replayLive(out, { set: ['seed=99'], onStep: ({ input }) => kinds.add(input.kind) });
    expect(replay).toMatchObject({ same: true, outputs, difference: null });
    expect(recording()).toContain('{"draw":');
    expect([...kinds]).toEqual(expect.arrayContaining(['submit', 'timer', 'result', 'pass']));
    expect(clustersim(['replay', out])).toMatchObject({ status: 0, stdout: expect.stringContaining('is the same') });
  });

  test.each([
    ['sets a timer a microsecond late', 'set-timer', (output) => [{ ...output, atUs: output.atUs + 1 }]],
    ['forgets a dispatch', 'dispatch', () => []],
  ])('catches a manager that %s', (_bug, kind, change) => {
    const outputs = (given) => given.flatMap((output) => (output.kind === kind ? change(output) : [output]));
    const { same, difference } = replayLive(out, { scheduler: { seam: 'manager', create: wrapping({ outputs }) } });
    const lines = recording().split('\n');
    expect(same).toBe(false);
    expect(difference.line - 1).toBe(lines.findIndex((line) => line.startsWith(`{"output":{"kind":"${kind}"`)));
    expect(difference.recorded).toEqual(JSON.parse(lines[difference.line - 1]));
  });

  test('replay names the first output that differs', () => {
    const { status, stdout } = clustersim(['replay', out, '--scheduler', 'scenarios/schedulers/minimal.ts']);
    expect(status).toBe(1);
    expect(stdout).toMatch(/differs at .* of manager.jsonl.*input .*recorded .*replayed /s);
  });

  test.each([
    [(text) => text.replace('{"end":true}\n', ''), /cut short/],
    [(text) => text.replace('{"output"', '{output'), /manager.jsonl:\d+: damaged recording/],
    [(text) => text.replace('"formatVersion":1', '"formatVersion":2'), /newer format/],
  ])('a damaged recording is refused', (damage, message) => {
    const copy = scratchFolder();
    cpSync(out, copy, { recursive: true });
    writeFileSync(join(copy, 'manager.jsonl'), damage(recording()));
    expect(() => replayLive(copy)).toThrow(message);
  });
});

test("a user's scheduler runs live", async () => {
  const scheduler = join(ROOT, 'scenarios/schedulers/minimal.ts');
  const { result } = await live({ cluster: workers(1), workload: [{ bag: { count: 3, duration: 0 } }] }, { scheduler });
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 3 } });
});

describe('however it ends, nothing is left', () => {
  beforeEach((context) => skipWithout('ps', context));

  const stateOf = (pid) => execute('ps', ['-o', 'stat=', '-p', pid]).stdout.trim().charAt(0);
  const isGone = (pid) => ['', 'Z'].includes(stateOf(pid));
  const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 50 });
  const escapes = process.platform === 'linux' ? 'setsid ' : '';

  /** Notes the ids of the worker, of the task, of a child, and of a child that leaves the task's group. */
  function forking(file) {
    const worker = '$(ps -o ppid= -p $PPID)';
    return `sleep 999 & child=$!; ${escapes}sleep 999 & echo ${worker} $$ $child $! > '${file}.part'; mv '${file}.part' '${file}'`;
  }

  const pidsIn = (file) => readFileSync(file, 'utf8').trim().split(/\s+/);

  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('%s, with a paused worker and a task that forks', async (signal) => {
    const pidFile = join(scratchFolder(), 'pids');
    const folder = folderWith({
      cluster: named('a', 'b'),
      workload: listed(
        { id: 'forks', duration: ENDLESS, requires: 'a', command: `${forking(pidFile)}; wait` },
        { id: 'cue', duration: 0, requires: 'b', command: `until [ -e '${pidFile}' ]; do sleep 0.02; done` },
      ),
      scheduler: { heartbeat: { timeout: ENDLESS } },
      faults: [{ kind: 'pause', worker: 'a0', on: { event: 'DONE' } }],
    });
    const temporary = join(folder, 'tmp');
    mkdirSync(temporary);
    const options = { cwd: folder, env: { ...process.env, TMPDIR: temporary }, stdio: 'ignore' } as const;
    const child = spawn(process.execPath, [BIN, 'live', 's.json', '--out', 'out'], options);
    onTestFinished(() => void child.kill());
    await eventually(() => expect(pidsIn(pidFile).slice(0, 3).map(stateOf)).toEqual(['T', 'T', 'T']));
    const children = execute('pgrep', ['-P', String(child.pid)])
      .stdout.trim()
      .split('\n');
    expect(children).toHaveLength(3);
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
    await eventually(() => {
      expect([...children, ...pidsIn(pidFile)].filter((pid) => !isGone(pid))).toEqual([]);
      expect(readdirSync(temporary)).toEqual([]);
      expect(existsSync(join(folder, 'out')) ? readdirSync(join(folder, 'out')) : []).toEqual([]);
    });
  });

  test.each(['its end', 'an error'])('%s, after a task that forked', async (ending) => {
    const pidFile = join(scratchFolder(), 'pids');
    const temporary = scratchFolder();
    vi.stubEnv('TMPDIR', temporary);
    onTestFinished(() => void vi.unstubAllEnvs());
    const meddle = (run) => {
      if (ending === 'an error' && run.endedTasks > 0) {
        throw new Error('planted');
      }
    };
    const workload = listed({ id: 'forks', duration: 0, command: `${forking(pidFile)}; mktemp > /dev/null` });
    const outcome = await live({ cluster: workers(1), workload }, { meddle }).then(
      ({ result }) => result.verdict,
      String,
    );
    expect(outcome).toBe(ending === 'an error' ? 'Error: planted' : 'ok');
    expect(readdirSync(temporary)).toEqual([]);
    await eventually(() => expect(pidsIn(pidFile).filter((pid) => !isGone(pid))).toEqual([]));
  });
});
