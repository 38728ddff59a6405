// The CPU that the real Dask takes, in Node and in every process that it starts. It reads /proc, and so needs Linux.
// Usage: CLUSTERSIM_PYTHON=... node test/bench/dask.mjs search | idle [COMMAND]
// COMMAND is an adapter for --scheduler-command, to measure in place of --system dask.
import { readdirSync, readFileSync } from 'node:fs';
import { measureBaseline } from '../../dist/sim/experiments/explore/baseline.js';
import { Explorer } from '../../dist/sim/experiments/explore/explorer.js';
import { openSearch } from '../../dist/sim/experiments/explore/node/open-search.js';
import { DRAWN_KINDS } from '../../dist/sim/experiments/explore/schedule/draw-schedule.js';
import { simulate } from '../../dist/sim/index.js';

const TICKS_PER_SECOND = 100;
const IDLE_REPEATS = 2;

function statOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number);
    return [{ pid: Number(pid), parent: fields[1], ticks: fields[11] + fields[12] + fields[13] + fields[14] }];
  } catch {
    return [];
  }
}

function cpuSeconds() {
  const stats = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? statOf(name) : []));
  const ticksOf = ({ pid, ticks }) =>
    stats.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + ticksOf(child), ticks);
  return ticksOf(statOf(process.pid)[0]) / TICKS_PER_SECOND;
}

function cpuOf(times, act) {
  const before = cpuSeconds();
  for (let time = 1; time <= times; time++) {
    act(time);
  }
  return (cpuSeconds() - before) / times;
}

/** A task of 501 s less one of 1 s. The first run pays for the imports. */
function idleSeconds(keys, options) {
  const run = (duration) => {
    const cluster = { workers: [{}], network: { latency: '200us' } };
    return () => simulate({ version: 1, ...keys, cluster, workload: [{ bag: { count: 1, duration } }] }, options);
  };
  run('1s')();
  return cpuOf(IDLE_REPEATS, run('501s')) - cpuOf(IDLE_REPEATS, run('1s'));
}

function search() {
  const { loaded, runner } = openSearch({ scenario: 'dask-workflow' });
  const baseline = measureBaseline(loaded.scenario, runner.run);
  for (const [title, kinds, seeds] of [
    ['no faults', [], 20],
    ['every fault', DRAWN_KINDS, 100],
  ]) {
    const explorer = new Explorer({ document: loaded.saved, baseline, kinds, firstSeed: 0 }, runner);
    const seconds = cpuOf(seeds, (seed) => explorer.try({ seed }));
    console.log(`A seed of 16 tasks with ${title}: ${(seconds * 1000).toFixed(0)} ms`);
  }
}

const [row, schedulerCommand] = process.argv.slice(2);
if (row === 'search') {
  search();
} else {
  const seconds =
    schedulerCommand === undefined ? idleSeconds({ system: 'dask' }) : idleSeconds({}, { schedulerCommand });
  console.log(`500 idle seconds: ${seconds.toFixed(2)} s`);
}
