// Writes test/data/formats/NAME/ with the present build. See docs/stored-files.md.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundlePrograms, ROOT } from '../../bundle.config.mjs';
import { SWEEP_FILE_VERSION } from '../../dist/sim/experiments/sweep/sweep-file.js';
import { checksumsDocument } from '../../dist/sim/run/node/folder/checksums.js';
import { SCENARIO_VERSION } from '../../dist/sim/scenario/schema.js';
import { VERSION } from '../../dist/sim/version.js';

const WRITER_PACKAGE = join(ROOT, 'dist/fixture-writer');

const INPUTS = {
  'profile.yaml': `version: ${SCENARIO_VERSION}\ncosts: { taskStart: 10ms }\n`,
  'scenario.yaml': `version: ${SCENARIO_VERSION}
profile: ./profile.yaml
cluster:
  workers: [{ name: node, count: 2, cores: 2, memory: 4GB }]
  network: { bandwidth: 1GB/s, latency: 50us }
scheduler: { replicas: 2 }
workload:
  - tasks:
      - { id: a, duration: 2s, outputs: [{ name: f, size: 2MB }] }
      - { id: b, duration: { uniform: [1s, 2s] }, limit: 1min, inputs: [f] }
faults:
  - { kind: pause, worker: node0, at: 1s, for: 2s }
expect: { verdict: ok }
`,
  'sweep.yaml': `version: ${SWEEP_FILE_VERSION}
scenario: scenario.yaml
vary: { cluster.workers.0.count: [2, 3] }
seeds: 1..2
metrics: [makespanSeconds]
`,
};

const COMMANDS = [
  'run scenario.yaml --out run',
  'export run --format taskvine --out transactions.txt',
  'export run --format vega-lite --chart throughput --size one-column --out figures',
  'analyze transactions.txt --out analysis',
  'live scenario.yaml --out live',
  'sweep sweep.yaml --jobs 1 --out sweep',
  'plan scenario.yaml --vary cluster.workers.0.count=2,3 --goal makespanSeconds<60 --jobs 1 --out plan',
  'explore scenario.yaml --seeds 1..2 --jobs 1 --shard 1/1 --out search-shard',
  'explore scenario.yaml --seeds 1..2 --jobs 1 --set name=small --corpus corpus.json',
];

/** With a version of its own, the fixtures' writer is another clustersim to every later build, released or not. */
async function buildWriter() {
  const contents = `export const VERSION = '${VERSION}-fixture';`;
  const setup = (bundler) => bundler.onLoad({ filter: /sim.version\.ts$/ }, () => ({ contents }));
  await bundlePrograms(WRITER_PACKAGE, [{ name: 'version', setup }]);
}

/** An analysis names its log by an absolute path, which would hold on this machine only. */
function makeLogRelative(folder) {
  const path = join(folder, 'analysis/scenario.json');
  writeFileSync(path, readFileSync(path, 'utf8').replace(folder, '..'));
  writeFileSync(join(folder, 'analysis/checksums.json'), checksumsDocument(join(folder, 'analysis')));
}

const name = process.argv[2] ?? '';
if (!/^\w[\w.-]*$/.test(name)) {
  console.error('Name the set of fixtures, as in: npm run fixtures -- v2');
  process.exit(2);
}
const cwd = join(ROOT, 'test/data/formats', name);
rmSync(cwd, { recursive: true, force: true });
mkdirSync(cwd, { recursive: true });
for (const [file, text] of Object.entries(INPUTS)) {
  writeFileSync(join(cwd, file), text);
}
try {
  await buildWriter();
  for (const command of COMMANDS) {
    execFileSync(process.execPath, [join(WRITER_PACKAGE, 'dist/sim/bin/clustersim.js'), ...command.split(' ')], {
      cwd,
      encoding: 'utf8',
    });
  }
  makeLogRelative(cwd);
} finally {
  rmSync(WRITER_PACKAGE, { recursive: true, force: true });
}
