// The work that is compared. Each program has a command, its answer as a list of seconds, and how far that may differ.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { backfill, CROWDS } from './crowds.mjs';
import { GROWING_WORK, growth } from './growth.mjs';
import { compareWithLive } from './live.mjs';
import { BenchError, BIN, besideThis, buildSimGridProgram, pythonWithSimPy, runCommand } from './programs.mjs';
import { RELEASE } from './release.mjs';
import { PLAIN, SEARCHES } from './searches.mjs';
import { siteYear } from './site-year.mjs';
import { measureTaskVine } from './taskvine.mjs';

const MESSAGE_SECONDS = 256 / 1.25e9;

const withinRounding = () => 1e-6;

function bagScenario(tasks, workers) {
  const durations = Array.from({ length: Math.min(tasks, 1000) }, (_, task) => `${1000 + ((task * 7919) % 1000)}ms`);
  return `version: 1
cluster:
  workers: [{ name: node, count: ${workers}, cores: 1 }]
  network: { bandwidth: 1.25GB/s, latency: 50us }
workload:
  - bag: { count: ${tasks}, duration: { cycle: [${durations.join(', ')}] } }
`;
}

function bagProgram(name, tasks, workers, folder, commandFor = runCommand) {
  const file = join(folder, `bag-${tasks}-${workers}.yaml`);
  writeFileSync(file, bagScenario(tasks, workers));
  return { name, command: commandFor(file), answer: (result) => [result.makespanSeconds], tolerance: withinRounding };
}

function bag(tasks, workers) {
  const sizes = [String(tasks), String(workers)];
  return {
    title: `Bag of ${tasks} tasks on ${workers} workers`,
    answerTitle: 'makespan s',
    caveat: 'SimGrid also sends its 256-byte messages through its bandwidth model; SimPy and clustersim do not.',
    ours: (folder) => bagProgram('clustersim', tasks, workers, folder),
    peers: (folder) => [
      {
        name: 'SimGrid',
        command: [buildSimGridProgram('bag', folder), ...sizes, 'sleep'],
        answer: (result) => [result.makespan],
        // Its messages queue on the manager's link, which also changes who gets which of the last tasks.
        tolerance: (seconds) => 2 * workers * MESSAGE_SECONDS + seconds * 1e-3,
      },
      {
        name: 'SimPy',
        command: [pythonWithSimPy(), besideThis('peers/bag_simpy.py'), ...sizes],
        answer: (result) => [result.makespan],
        tolerance: withinRounding,
      },
    ],
  };
}

/** The bag with something written. Its peers are SimGrid and the run that writes nothing. */
function writingBag(what, commandIn, tasks, workers) {
  const plain = bag(tasks, workers);
  return {
    ...plain,
    title: `${plain.title}, writing ${what}`,
    caveat: 'SimGrid writes nothing.',
    ours: (folder) => bagProgram('clustersim', tasks, workers, folder, (file) => commandIn(folder, runCommand(file))),
    peers: (folder) => [bagProgram('no writing', tasks, workers, folder), plain.peers(folder)[0]],
  };
}

function files(tasks, workers) {
  return writingBag('the run folder', (folder, run) => [...run, '--out', join(folder, 'run')], tasks, workers);
}

function trace(tasks, workers) {
  const script = 'rm -f "$0"; exec "$@" --trace "$0"';
  const commandIn = (folder, run) => ['sh', '-c', script, join(folder, 'trace.jsonl'), ...run];
  return writingBag('the trace to a file', commandIn, tasks, workers);
}

/** Nobody waits for the reader of a process substitution, so its CPU is not counted. */
function pipe(tasks, workers) {
  const script = 'exec "$@" --trace >("$1" "$0" > /dev/null)';
  const commandIn = (_folder, run) => ['bash', '-c', script, besideThis('slow-reader.mjs'), ...run];
  return writingBag('the trace into a slow pipe', commandIn, tasks, workers);
}

/** GNU time counts in hundredths of a second, so each program is started many times. */
function startup() {
  const starts = 20;
  const script = `for i in $(seq ${starts}); do out=$("$@") || exit; done; echo {}`;
  const repeated = (command) => ['sh', '-c', script, 'sh', ...command];
  const program = (name, command) => ({ name, command: repeated(command), answer: () => [], tolerance: () => 0 });
  return {
    title: `${starts} starts: an empty Node process, and a run of ten tasks`,
    answerTitle: '',
    ours: () => program('node -e 0', [process.execPath, '-e', '0']),
    peers(folder) {
      const file = join(folder, 'ten-tasks.yaml');
      writeFileSync(file, bagScenario(10, 2));
      return [program('clustersim', [process.execPath, BIN, 'run', file])];
    },
  };
}

function shuffle(hosts) {
  const answer = (result) => [result.lastFinish, result.finishSum];
  const tolerance = (seconds) => Math.max(20e-6, seconds * 1e-5);
  return {
    title: `Shuffle among ${hosts} hosts`,
    answerTitle: 'last finish s, sum of finishes s',
    ours: () => ({
      name: 'clustersim',
      command: [process.execPath, besideThis('shuffle.mjs'), String(hosts)],
      answer,
      tolerance,
    }),
    peers: (folder) => [
      {
        name: 'SimGrid',
        command: [buildSimGridProgram('shuffle', folder), String(hosts), '--cfg=network/optim:Full'],
        answer,
        tolerance,
      },
    ],
  };
}

function finishing(name, file) {
  return { name, command: runCommand(file), answer: ({ tasks }) => [tasks.done + tasks.failed], tolerance: () => 0 };
}

function log(file) {
  return {
    title: `${basename(file)}, as it is`,
    answerTitle: 'tasks ended',
    ours: () => finishing('clustersim', file),
    peers: () => [],
  };
}

/** Here the peer is the same run with failures, so the ratio is what they cost. */
function failures(file) {
  const program = (name, faults, folder) => {
    const scenario = join(folder, `${name}-${basename(file)}.json`);
    const cluster = { workers: [{ count: 1000, cores: 1 }], network: { bandwidth: '1.25GB/s', latency: '50us' } };
    const keys = { version: 1, cluster, scheduler: { queue: 'easy' }, workload: [{ file: resolve(file) }], faults };
    writeFileSync(scenario, JSON.stringify(keys));
    return finishing(name, scenario);
  };
  return {
    title: `${basename(file)} on 1,000 workers, each failing silently every 30 days for an hour`,
    answerTitle: 'tasks ended',
    ours: (folder) => program('healthy', [], folder),
    peers: (folder) => [
      program('failing', [{ kind: 'crash', worker: 'all', silent: true, mtbf: '30d', mttr: '1h' }], folder),
    ],
  };
}

/** Here the peers are the same search on one thread, and the plain one, which is closest to the released build's. */
function explore(tasks, workers) {
  const runs = 10_000;
  const program = (name, jobs, folder, ...flags) => {
    const file = join(folder, `explore-${tasks}-${workers}.json`);
    const cluster = { workers: [{ count: workers, cores: 4 }], network: { bandwidth: '1.25GB/s', latency: '50us' } };
    const workload = [{ bag: { count: tasks, duration: { uniform: ['1s', '2s'] } } }];
    writeFileSync(file, JSON.stringify({ version: 1, cluster, workload }));
    const command = [process.execPath, BIN, 'explore', file, '--seeds', `1..${runs}`, '--jobs', jobs, '--json'];
    const isPlain = flags.length > 0;
    const tolerance = () => (isPlain ? Infinity : 0);
    return {
      name,
      command: [...command, ...flags],
      isNew: isPlain,
      answer: ({ verdicts }) => [verdicts.ok],
      tolerance,
    };
  };
  return {
    title: `Search of ${runs} seeds, with ${tasks} tasks on ${workers} workers`,
    answerTitle: 'runs that were ok',
    runs,
    ours: (folder) => program('two threads', '2', folder),
    comparisons: [['two, plain', `two threads, ${RELEASE}`]],
    peers: (folder) => [program('one thread', '1', folder), program('two, plain', '2', folder, ...PLAIN)],
  };
}

/** Here too the peer is the same work on one thread. */
function sweep(tasks, seeds) {
  const program = (name, jobs) => {
    const words = ['bag', '--variant', 'arrivals', '--set', `workload.0.bag.count=${tasks}`, '--seeds', `1..${seeds}`];
    const axis = ['--vary', 'cluster.workers.0.count=4..7', '--metric', 'meanWaitSeconds'];
    const command = [process.execPath, BIN, 'sweep', ...words, ...axis, '--jobs', jobs, '--json'];
    const answer = ({ points }) => points.map(({ metrics }) => metrics.meanWaitSeconds.mean);
    return { name, command, answer, tolerance: () => 0 };
  };
  return {
    title: `Sweep of 4 points with ${seeds} seeds, with ${tasks} tasks a run`,
    answerTitle: 'mean wait s at each point',
    runs: 4 * seeds,
    ours: () => program('two threads', '2'),
    peers: () => [program('one thread', '1')],
  };
}

/** The run itself is not measured. Its trace takes 1.3 kB of the temporary folder for each task. */
function report(tasks, workers) {
  const runFolder = (folder) => join(folder, `report-${tasks}-${workers}`);
  const output = (command) => execFileSync(command[0], command.slice(1), { encoding: 'utf8' }).trim();
  return {
    title: `Report of a bag of ${tasks} tasks on ${workers} workers`,
    answerTitle: 'page MB',
    ours(folder) {
      const before = [...bag(tasks, workers).ours(folder).command, '--out', runFolder(folder)];
      const command = [process.execPath, BIN, 'report', runFolder(folder), '--json'];
      return { name: 'clustersim', before, command, answer: ({ bytes }) => [bytes / 1e6], tolerance: () => 0 };
    },
    peers: () => [],
    afterwards: (folder) =>
      output([process.execPath, besideThis('open-report.mjs'), join(runFolder(folder), 'report.html')]),
  };
}

export function parseRow(text) {
  const [kind, ...fields] = text.split(':');
  if ((kind === 'log' || kind === 'failures') && fields.length > 0) {
    return { log, failures }[kind](fields.join(':'));
  }
  if (text === 'startup') {
    return startup();
  }
  if (text === 'taskvine') {
    return { compare: measureTaskVine };
  }
  if (text === 'live') {
    return { compare: compareWithLive };
  }
  if (kind === 'search' && fields.length === 2 && Object.hasOwn(SEARCHES, fields[0]) && /^[1-9]\d*$/.test(fields[1])) {
    return SEARCHES[fields[0]](Number(fields[1]));
  }
  const sizes = fields.map(Number);
  const areCounts = sizes.every((size) => Number.isSafeInteger(size) && size > 0);
  if (Object.hasOwn(CROWDS, kind) && areCounts && sizes.length === 1) {
    return CROWDS[kind](...sizes);
  }
  if (/^backfill(:[1-9]\d*){2}:./.test(text)) {
    return backfill(sizes[0], sizes[1], fields.slice(2).join(':'));
  }
  const withTwoSizes = { bag, files, trace, pipe, explore, sweep, report, site: siteYear };
  if (Object.hasOwn(withTwoSizes, kind) && areCounts && sizes.length === 2) {
    return withTwoSizes[kind](...sizes);
  }
  if (Object.hasOwn(GROWING_WORK, kind) && areCounts && sizes.length === 2) {
    return growth(kind, ...sizes);
  }
  if (kind === 'shuffle' && areCounts && sizes.length === 1 && sizes[0] > 1) {
    return shuffle(...sizes);
  }
  throw new BenchError(
    `"${text}" is no row. Write bag:TASKS:WORKERS, files:TASKS:WORKERS, trace:TASKS:WORKERS, pipe:TASKS:WORKERS, startup, shuffle:HOSTS (2 or more), explore:TASKS:WORKERS, search:NAME:SEEDS with one of ${Object.keys(SEARCHES).join(', ')}, report:TASKS:WORKERS, sweep:TASKS:SEEDS, site:JOBS:NODES, racks:WORKERS, users:COUNT, features:COUNT, backfill:NODES:CORES:FILE, log:FILE, failures:FILE, live, taskvine, or WORK:TASKS:WORKERS with one of ${Object.keys(GROWING_WORK).join(', ')}.`,
  );
}
