import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario, scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { decodeRecord } from '../../../../sim/trace/decode-record.js';
import { exportRun } from '../../../../sim/views/export/node/export-run.js';
import { writePerfetto } from '../../../../sim/views/export/perfetto/perfetto.js';
import { clustersim, scratchFolder } from '../../../support/cli.js';
import { listed, workers } from '../../../support/runs.js';

function exported(scenario) {
  const simulation = new Simulation(scenario);
  const entries = [];
  simulation.trace.onEvery((record) => entries.push(decodeRecord(record, simulation.names)));
  const result = simulation.result();
  const lines = [];
  const read = (kinds, onEntry) => entries.filter(({ kind }) => kinds.includes(kind)).forEach(onEntry);
  writePerfetto({ read, facts: undefined, warn: () => {} }, (line) => lines.push(line));
  return { result, entries, events: JSON.parse(lines.join('\n')).traceEvents };
}

const exportedData = (data) => exported(scenarioFromData({ version: 1, ...data }));
const endOf = (slice) => slice.ts + slice.dur;
const slicesOf = (events, cat) => events.filter((event) => event.ph === 'X' && event.cat === cat);
const hostOf = (events, { pid }) => events.find((it) => it.name === 'process_name' && it.pid === pid).args.name;
const counterOf = (events, name) => events.filter((event) => event.ph === 'C' && event.name === name);

const REQUIRED_KEYS = {
  X: ['name', 'cat', 'pid', 'tid', 'ts', 'dur'],
  i: ['name', 'cat', 'pid', 'tid', 'ts', 's'],
  C: ['name', 'pid', 'ts', 'args'],
  M: ['name', 'pid', 'args'],
  s: ['name', 'cat', 'pid', 'tid', 'ts', 'id'],
  f: ['name', 'cat', 'pid', 'tid', 'ts', 'id', 'bp'],
};

/** The ways in which the events break the format's rules. */
function breaches(events) {
  const found = [];
  const named = new Set(events.filter(({ name }) => name === 'thread_name').map(({ pid, tid }) => `${pid}/${tid}`));
  for (const event of events) {
    found.push(...REQUIRED_KEYS[event.ph].filter((key) => event[key] === undefined).map((key) => `no ${key}`));
    if (event.tid !== undefined && !named.has(`${event.pid}/${event.tid}`)) {
      found.push('an unnamed lane');
    }
    if (event.ts < 0 || event.dur < 0 || (event.ph === 'C' && !Object.values(event.args).every((it) => it >= 0))) {
      found.push('a negative number');
    }
  }
  const slices = events.filter(({ ph }) => ph === 'X').sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  const stacks = new Map();
  for (const slice of slices) {
    const stack = (stacks.get(slice.tid) ?? []).filter((outer) => endOf(outer) > slice.ts);
    if (stack.length !== (slice.cat === 'wait' ? 1 : 0) || stack.some((outer) => endOf(outer) < endOf(slice))) {
      found.push('an overlap');
    }
    stacks.set(slice.tid, [...stack, slice]);
  }
  const beginnings = new Set(slices.map(({ tid, ts }) => `${tid}/${ts}`));
  for (const start of events.filter(({ ph }) => ph === 's')) {
    const ends = events.filter(({ ph, id }) => ph === 'f' && id === start.id);
    const isBound = [start, ...ends].every(({ tid, ts }) => beginnings.has(`${tid}/${ts}`));
    if (ends.length !== 1 || ends[0].ts <= start.ts || !isBound) {
      found.push('a loose flow');
    }
  }
  return found;
}

describe('the Perfetto export', () => {
  it('shows a transfer, the wait for it and the run, at the times worked out by hand', () => {
    const name = '</script>"\u2028';
    const { events } = exportedData({
      cluster: { workers: [{ features: ['a'] }, { features: ['b'] }], network: { bandwidth: '1MB/s' } },
      workload: listed(
        { id: 'make', duration: 2, requires: ['a'], outputs: [{ name: 'f', size: '3MB' }] },
        { id: name, duration: 1, requires: ['b'], inputs: ['f'] },
      ),
    });
    const slices = events.filter(({ ph }) => ph === 'X');
    expect(slices.map((it) => [hostOf(events, it), it.name, it.ts / 1e6, it.dur / 1e6])).toEqual([
      ['node0', 'make', 0, 2],
      ['node1', 'f from node0', 2, 3],
      ['node1', name, 2, 4],
      ['node1', 'waits for inputs or start', 2, 3],
    ]);
    expect(counterOf(events, 'all busy').map(({ ts, args }) => [ts / 1e6, args.cores])).toEqual([
      [0, 1],
      [2, 0],
      [5, 1],
      [6, 0],
    ]);
  });

  it('shows a fault for as long as it lasts, and links the attempt that it ends to the next', () => {
    const { events } = exportedData({
      cluster: workers(1),
      workload: listed({ id: 'a', duration: 10 }),
      faults: [{ kind: 'crash', worker: 'node0', at: 4, for: 3 }],
    });
    expect(slicesOf(events, 'fault')).toMatchObject([{ name: 'crash', ts: 4e6, dur: 3e6, args: { outcome: 'ended' } }]);
    const [lost, retry] = slicesOf(events, 'attempt');
    expect([lost.dur, retry.dur, retry.name]).toEqual([4e6, 10e6, 'a']);
    expect(events.filter(({ cat }) => cat === 'retry').map(({ ts }) => ts)).toEqual([lost.ts, retry.ts]);
  });

  it('shows every forsaken cycle of a loop, and the attempts that never end', () => {
    const { events, result, entries } = exported(loadScenario('scenarios/stuck-task-loop/recorded.yaml').scenario);
    const attempts = slicesOf(events, 'attempt');
    const ending = (outcome) => attempts.filter(({ args }) => args.outcome === outcome);
    expect(attempts).toHaveLength(result.metrics.attempts);
    expect(ending('input-missing')).toHaveLength(result.metrics.forsakenAttempts);
    expect(ending('unfinished').length).toBeGreaterThan(0);
    expect(new Set(ending('unfinished').map(endOf))).toEqual(new Set([entries.at(-1).timeUs]));
    expect(breaches(events)).toEqual([]);
  });

  it.each(['mixed', 'shuffle', 'crash', 'speculation-hang', 'cancel-race', 'late-heartbeat', 'repeated-release'])(
    "keeps the format's rules for %s, with a slice for each process",
    (name) => {
      const { events, entries } = exported(loadScenario(name).scenario);
      expect(breaches(events)).toEqual([]);
      const started = slicesOf(events, 'attempt').filter(({ args }) => args.cores !== undefined);
      expect(started).toHaveLength(entries.filter(({ kind }) => kind === 'process-started').length);
    },
  );

  it('keeps a task of no length apart from the next, and the check sees a planted overlap', () => {
    const { events } = exportedData({
      cluster: workers(1),
      workload: [{ bag: { count: 9, duration: { cycle: [0, 1, 1] } } }],
    });
    expect(breaches(events)).toEqual([]);
    const slice = slicesOf(events, 'attempt').find(({ dur }) => dur > 0);
    expect(breaches([...events, { ...slice, ts: slice.ts + 1 }])).toContain('an overlap');
  });

  it('exports an analysed log, and replaces its own earlier export', async () => {
    const cwd = scratchFolder();
    const out = join(cwd, 'out');
    clustersim(['run', 'crash', '--out', 'run'], { cwd });
    await exportRun(join(cwd, 'run'), 'taskvine', out, () => {});
    const dispatches = readFileSync(out, 'utf8').match(/ TASK \d+ RUNNING /g).length;
    clustersim(['analyze', 'out', '--out', 'log'], { cwd });
    await exportRun(join(cwd, 'run'), 'perfetto', out, () => {});
    expect(clustersim(['export', 'log', '--format', 'perfetto', '--out', 'out'], { cwd }).status).toBe(0);
    const events = JSON.parse(readFileSync(out, 'utf8')).traceEvents;
    expect(breaches(events)).toEqual([]);
    expect(slicesOf(events, 'attempt')).toHaveLength(dispatches);
  });
});
