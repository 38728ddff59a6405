import { describe, expect, it } from 'vitest';
import { BUNDLED_PARTS } from '../../../../scenarios/parts.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { decodeRecord } from '../../../../sim/trace/decode-record.js';
import { Camera } from '../../../../sim/views/playground/film/camera.js';
import { splice } from '../../../../sim/views/playground/film/reel.js';
import { PLAYGROUND_LIMITS } from '../../../../sim/views/playground/limits.js';
import { pageEnvironment, resolveSetup } from '../../../../sim/views/playground/resolve-setup.js';

function filmOf(scenario, task = scenario.workload.taskName(0), sizeLabels = []) {
  const simulation = new Simulation(scenario);
  const camera = new Camera(simulation, scenario, { task, sizeLabels });
  const entries = [];
  simulation.trace.onEvery((record) => entries.push(decodeRecord(record, simulation.names)));
  const result = simulation.result();
  return { film: camera.finish(result), result, entries };
}

const bundled = (name, overrides) => loadScenario(name, overrides).scenario;
const namesOf = (holdings, side) => holdings.filter((held) => held[side] === 'there').map(({ name }) => name);
const holdingsOf = ({ workers }) => workers.flatMap(({ tasks, files }) => [...tasks, ...files]);

describe('the film of the task loop', () => {
  const { film, result } = filmOf(bundled('stuck-task-loop'), 'sum-5-1');
  const node1 = film.workers.findIndex(({ name }) => name === 'node1');

  it("shows node1's descriptors run out, and then the task go round", () => {
    const levels = film.frames.map(({ workers }) => workers[node1].gauges[0]?.value ?? 0);
    expect(levels).toEqual(levels.toSorted((a, b) => a - b));
    const dry = film.frames[levels.indexOf(64)];
    expect([dry.workers[node1].gauges[0].limit, dry.followed.returns]).toEqual([64, 0]);
    expect(film.keyMoments[0].timeUs).toBe(dry.timeUs);
    const [, rounds] = result.findings[0].evidence[0].match(/round (\d+) times/);
    expect(film.frames.at(-1).followed.returns).toBe(Number(rounds));
  });

  it('ends with an input that is believed to be coming to many workers, and is only on node1', () => {
    const copies = film.frames.at(-1).workers.map(({ files }) => files.find(({ name }) => name === 'sum-4-3.out'));
    expect(copies.flatMap((copy, worker) => (copy?.truth === 'there' ? [worker] : []))).toEqual([node1]);
    const phantoms = copies.filter((copy) => copy?.belief === 'coming' && copy.truth === 'absent' && copy.isAtOdds);
    expect(phantoms.length).toBeGreaterThan(3);
  });

  it('has nothing at odds once it is fixed, and shares one clock with that run', () => {
    const fixed = filmOf(bundled('stuck-task-loop', { variant: 'fixed' }), 'sum-5-1').film;
    expect(fixed.frames.flatMap(holdingsOf).filter(({ isAtOdds }) => isAtOdds)).toEqual([]);
    const stops = splice([film, fixed]);
    for (const [run, { frames }] of [film, fixed].entries()) {
      const latest = stops.map(({ timeUs }) => frames.findLast((frame) => frame.timeUs <= timeUs));
      expect(stops.filter((stop, position) => stop.frames[run] !== latest[position])).toEqual([]);
      expect(new Set(latest).size).toBe(frames.length);
    }
  });
});

it.for([
  ['mixed', 1],
  ['mixed', 2],
  ['crash', 1],
  ['peer-failure', 1],
  ['speculation-hang', 1],
  ['cancel-race', 1],
])('shows at every frame of %s, seed %i, the processes and transfers that its trace has open', ([name, seed]) => {
  const { film, entries, result } = filmOf(bundled(name, { seed }));
  const [processes, transfers] = [new Map(), new Map()];
  const idOf = (host) => film.workers.findIndex((worker) => worker.name === host);
  let next = 0;
  for (const frame of film.frames) {
    for (; entries[next]?.timeUs <= frame.timeUs; next++) {
      const { kind, task, attempt, worker, transfer, from, to } = entries[next];
      const [open, key, value] = kind.startsWith('process-')
        ? [processes, `${attempt} ${worker}`, `${idOf(worker)} ${task}`]
        : [transfers, transfer, `${idOf(from)} ${idOf(to)}`];
      open[kind.endsWith('-started') ? 'set' : 'delete'](key, value);
    }
    const running = frame.workers.flatMap(({ tasks }, id) => namesOf(tasks, 'truth').map((task) => `${id} ${task}`));
    expect(new Set(running)).toEqual(new Set(processes.values()));
    const wires = frame.wires.filter(({ kind }) => kind === 'transfer');
    const routes = wires.map(({ from, to }) => `${Math.max(-1, from)} ${Math.max(-1, to)}`);
    expect(new Set(routes)).toEqual(new Set(transfers.values()));
  }
  const { done, failed, cancelled } = result.tasks;
  expect(film.frames.at(-1).manager.counts).toMatchObject({ done, failed, cancelled });
});

it('shows a task as running by belief alone when its result is lost', () => {
  const { film } = filmOf(bundled('dead-result-channel'));
  const tasks = film.frames.at(-1).workers.flatMap((worker) => worker.tasks);
  expect(tasks).toMatchObject(Array(2).fill({ belief: 'there', truth: 'absent', isAtOdds: true }));
});

it('keeps a long run on a large cluster within its limits, with its key moments and its end', () => {
  const text = `version: 1
cluster: { workers: [{ count: 20 }] }
workload: [{ bag: { count: 4500, duration: { uniform: [1, 2] } } }]
faults: [{ kind: crash, worker: node3, at: 300.000001 }]`;
  const { film } = filmOf(resolveSetup({ name: 'x', text }, pageEnvironment(BUNDLED_PARTS, {})));
  expect(film).toMatchObject({ undrawnWorkers: 4, instantsPerFrame: 2 });
  expect(film.frames.length).toBeLessThanOrEqual(PLAYGROUND_LIMITS.frames);
  expect(film.frames.find(({ timeUs }) => timeUs === 300_000_001).workers[3].trueStatus).toBe('crashed');
  expect(film.frames.at(-1).manager.counts.done).toBe(4500);
});
