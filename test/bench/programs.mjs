// Builds, finds and times the programs that the benchmark compares.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const GNU_TIME = '/usr/bin/time';
/** Debian's Python packages install for this interpreter, which need not be the first on the path. */
const SYSTEM_PYTHON = '/usr/bin/python3';

/** Node reads these certificates at every start, which can take three times as long as an empty process does. */
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** Printed without a stack trace. */
export class BenchError extends Error {}

export function besideThis(path) {
  return fileURLToPath(new URL(path, import.meta.url));
}

export const ROOT = besideThis('../../');
export const BIN = besideThis('../../dist/sim/bin/clustersim.js');

export const runCommand = (file) => [process.execPath, BIN, 'run', file, '--json'];

export function run([program, ...args], problem) {
  const result = spawnSync(program, args, { encoding: 'utf8', env: ENVIRONMENT });
  if (result.status !== 0) {
    throw new BenchError(
      `${result.error?.message ?? (result.stderr.trim() || result.stdout.slice(0, 2000))}\n\n${problem}`,
    );
  }
  return result.stdout;
}

export function buildSimGridProgram(name, folder) {
  const program = join(folder, name);
  if (!existsSync(program)) {
    run(
      ['g++', '-O2', '-std=c++17', besideThis(`peers/${name}.cpp`), '-lsimgrid', '-o', program],
      'Could not build against SimGrid. On Debian: apt install g++ libsimgrid-dev. Or pass --no-peers.',
    );
  }
  return program;
}

export function pythonWithSimPy() {
  run(
    [SYSTEM_PYTHON, '-c', 'import simpy'],
    'SimPy is missing. On Debian: apt install python3-simpy3. Or pass --no-peers.',
  );
  return SYSTEM_PYTHON;
}

/** Runs a command that prints one JSON document. */
export function measure(command, folder) {
  if (!existsSync(GNU_TIME)) {
    throw new BenchError('GNU time is missing. On Debian: apt install time.');
  }
  const usageFile = join(folder, 'usage.txt');
  const stdout = run([GNU_TIME, '-f', '%U %S %M %e', '-o', usageFile, ...command], `This failed: ${command.join(' ')}`);
  const [userSeconds, systemSeconds, peakKibibytes, realSeconds] = readFileSync(usageFile, 'utf8')
    .split(' ')
    .map(Number);
  return {
    output: JSON.parse(stdout),
    cpuSeconds: userSeconds + systemSeconds,
    realSeconds,
    peakBytes: peakKibibytes * 1024,
  };
}
