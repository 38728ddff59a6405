// Runs clustersim beside SimGrid and SimPy, checks that their answers agree, and compares what they cost.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { GROWING_WORK } from './growth.mjs';
import { BenchError, measure, run } from './programs.mjs';
import { RELEASE, releasedTwins } from './release.mjs';
import { parseRow } from './rows.mjs';
import { SEARCHES } from './searches.mjs';

const DEFAULT_ROWS = ['bag:1000000:1000', 'bag:1000000:10000', 'shuffle:128'];

const USAGE = `Usage: npm run bench -- [ROW...] [--repeats N] [--no-peers] [--released]

  ROW          bag:TASKS:WORKERS, shuffle:HOSTS, explore:TASKS:WORKERS, report:TASKS:WORKERS, sweep:TASKS:SEEDS,
               files:TASKS:WORKERS, trace:TASKS:WORKERS, pipe:TASKS:WORKERS, startup, log:FILE, failures:FILE, live,
               taskvine, site:JOBS:NODES, search:NAME:SEEDS with one of ${Object.keys(SEARCHES).join(', ')},
               racks:WORKERS, users:COUNT, features:COUNT, backfill:NODES:CORES:FILE,
               or WORK:TASKS:WORKERS with one of
               ${Object.keys(GROWING_WORK).join(', ')}
               (default: ${DEFAULT_ROWS.join(' ')})
  --repeats N  run each program N times, in turns (default: 1)
  --no-peers   run clustersim alone
  --released   also run each row with a build of ${RELEASE}

Example: npm run bench -- bag:100000:1000 shuffle:64 --repeats 3`;

const METHOD = `CPU is user plus system time of the whole process, as the median of the runs; memory is the highest peak.
The ratio is a program's CPU over clustersim's. Times drift with load, so compare them only within one benchmark.`;

function readOptions() {
  const options = {
    repeats: { type: 'string', default: '1' },
    'no-peers': { type: 'boolean' },
    released: { type: 'boolean' },
    help: { type: 'boolean' },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    throw new BenchError(`${error.message}\n\n${USAGE}`);
  }
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function costOf(runs) {
  return {
    cpuSeconds: median(runs.map(({ cpuSeconds }) => cpuSeconds)),
    realSeconds: median(runs.map(({ realSeconds }) => realSeconds)),
    peakBytes: Math.max(...runs.map(({ peakBytes }) => peakBytes)),
  };
}

function printLine(name, cpu, ratio, memory, answer) {
  console.log(`  ${name.padEnd(22)}${cpu.padStart(8)}${ratio.padStart(8)}${memory.padStart(9)}  ${answer}`);
}

/** Of the pairs that the row names, and of each program with its released twin. */
function printComparisons(row, programs, runs) {
  const costs = new Map(programs.map(({ name }, index) => [name, costOf(runs[index])]));
  const twins = programs.filter(({ twinOf }) => twinOf !== undefined).map(({ name, twinOf }) => [twinOf, name]);
  for (const names of [...twins, ...(row.comparisons ?? [])].filter((pair) => pair.every((name) => costs.has(name)))) {
    const [one, other] = names.map((name) => costs.get(name));
    const ratios = [
      `${(one.cpuSeconds / other.cpuSeconds).toFixed(2)} times the CPU`,
      `${(one.peakBytes / other.peakBytes).toFixed(2)} times the memory`,
      ...(row.runs === undefined
        ? []
        : [`${(other.realSeconds / one.realSeconds).toFixed(2)} times the runs a second`]),
    ];
    console.log(`  "${names[0]}" over "${names[1]}": ${ratios.join(', ')}`);
  }
}

/** The first program is clustersim. Returns whether every answer agrees with its first. */
function runRow(row, programs, repeats, folder) {
  console.log(`\n${row.title}`);
  for (const { before } of programs.filter((program) => program.before !== undefined)) {
    run(before, `This failed: ${before.join(' ')}`);
  }
  const runs = programs.map(() => []);
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const [index, program] of programs.entries()) {
      runs[index].push(measure(program.command, folder));
    }
  }
  const cpuSeconds = runs.map((list) => costOf(list).cpuSeconds);
  const ours = programs[0].answer(runs[0][0].output);
  let allAgree = true;
  printLine('program', 'CPU s', 'ratio', 'peak MB', row.answerTitle);
  for (const [index, program] of programs.entries()) {
    const answers = runs[index].map(({ output }) => program.answer(output));
    const agrees = answers.every((answer) =>
      answer.every((value, position) => Math.abs(value - ours[position]) <= program.tolerance(value)),
    );
    allAgree &&= agrees;
    printLine(
      program.name,
      cpuSeconds[index].toFixed(2),
      (cpuSeconds[index] / cpuSeconds[0]).toFixed(1),
      (costOf(runs[index]).peakBytes / 1e6).toFixed(0),
      answers[0].map((value) => value.toFixed(4)).join(', ') + (agrees ? '' : '  DISAGREES'),
    );
  }
  for (const [index, program] of row.runs === undefined ? [] : programs.entries()) {
    const { realSeconds } = costOf(runs[index]);
    const rate = (row.runs / realSeconds).toFixed(1);
    console.log(`  ${program.name}: ${realSeconds.toFixed(1)} s of real time with start-up, or ${rate} runs a second`);
  }
  printComparisons(row, programs, runs);
  if (row.afterwards !== undefined) {
    console.log(`  ${row.afterwards(folder)}`);
  }
  if (row.caveat !== undefined && programs.length > 1) {
    console.log(`  ${row.caveat}`);
  }
  return allAgree;
}

function main(folder) {
  const { values, positionals } = readOptions();
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (!/^[1-9]\d*$/.test(values.repeats)) {
    throw new BenchError(`--repeats takes a whole number above 0, not "${values.repeats}".`);
  }
  const given = (positionals.length > 0 ? positionals : DEFAULT_ROWS).map(parseRow);
  const rows = given.filter((row) => row.compare === undefined);
  // Build everything first, so that a missing package shows before minutes of running.
  const programs = rows.map((row) => {
    const programsIn = (place) => [row.ours(place), ...(values['no-peers'] ? [] : row.peers(place))];
    return [...programsIn(folder), ...(values.released ? releasedTwins(programsIn, folder) : [])];
  });
  const agreements = rows.map((row, index) => runRow(row, programs[index], Number(values.repeats), folder));
  if (rows.length > 0) {
    console.log(`\n${METHOD}`);
  }
  for (const row of given.filter(({ compare }) => compare !== undefined)) {
    agreements.push(row.compare(folder, Number(values.repeats)));
  }
  return agreements.every(Boolean) ? 0 : 1;
}

const folder = mkdtempSync(join(tmpdir(), 'clustersim-bench-'));
try {
  process.exitCode = main(folder);
} catch (error) {
  if (!(error instanceof BenchError)) {
    throw error;
  }
  console.error(error.message);
  process.exitCode = 2;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
