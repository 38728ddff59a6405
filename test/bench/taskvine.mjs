// What it costs to run the real TaskVine manager. CLUSTERSIM_PYTHON names the installation.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, run } from './programs.mjs';

const SEARCH_SEEDS = 400;
const cluster = { workers: [{ count: 4, cores: 4 }], network: { bandwidth: '1.25GB/s', latency: '50us' } };
const bag = (count, duration) => [{ bag: { count, duration } }];

/** The manager's process is no child that `time` could count, and the two strictly take turns. So this is real time. */
function timed(folder, workload, command, ...words) {
  const file = join(folder, 'taskvine.json');
  writeFileSync(file, JSON.stringify({ version: 1, system: 'taskvine', cluster, workload }));
  const startMs = performance.now();
  const printed = run(
    [process.execPath, BIN, command, file, '--json', ...words],
    'Set CLUSTERSIM_PYTHON to a Python with TaskVine.',
  );
  return { ...JSON.parse(printed), realSeconds: (performance.now() - startMs) / 1000 };
}

export function measureTaskVine(folder) {
  const hour = timed(folder, bag(1000, { uniform: ['30s', '85s'] }), 'run');
  console.log(`\nThe real TaskVine ${hour.system.version}, on four workers with four cores`);
  const ratio = hour.makespanSeconds / hour.realSeconds;
  console.log(
    `  ${hour.makespanSeconds.toFixed(0)} virtual s take ${hour.realSeconds.toFixed(2)} s, or 1/${ratio.toFixed(0)}`,
  );
  for (const jobs of ['1', '2']) {
    const words = ['--seeds', `1..${SEARCH_SEEDS}`, '--jobs', jobs, '--no-vary', '--no-shrink'];
    const { realSeconds } = timed(folder, bag(100, { uniform: ['1s', '2s'] }), 'explore', ...words);
    console.log(
      `  a search of 100 tasks with --jobs ${jobs}: ${(SEARCH_SEEDS / realSeconds).toFixed(1)} runs a second`,
    );
  }
  for (const count of [1000, 8000]) {
    const { managerCpu } = timed(folder, bag(count, { uniform: ['1s', '2s'] }), 'run');
    console.log(
      `  ${count} tasks: ${managerCpu.msPerTaskByQuarter.map((ms) => ms.toFixed(2)).join(', ')} ms a task, by quarter`,
    );
  }
  return true;
}
