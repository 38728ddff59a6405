// Runs searches, each within a limit on its CPU time.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** So that a busy machine is not taken for a scheduler that hangs. */
export const PATIENCE = '--scheduler-timeout=100s';

const SIGNAL_STATUSES_FROM = 128;

export async function inScratchFolder(act) {
  const folder = mkdtempSync(join(tmpdir(), 'clustersim-mutant-'));
  try {
    return await act(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Searches up to the first failure, on one thread: more would make the same runs. */
export function hunt(bin, words, cpuLimitSeconds = 'unlimited', inspect = () => ({})) {
  return inScratchFolder(async (out) => {
    const script = `(ulimit -c 0; ulimit -t ${cpuLimitSeconds}; exec "$@" >/dev/null); echo $?; times`;
    const search = [
      process.execPath,
      bin,
      'explore',
      ...words,
      PATIENCE,
      '--fail-fast',
      '--no-shrink',
      '--jobs=1',
      '--out',
      out,
    ];
    const { stdout, stderr } = await promisify(execFile)('/bin/sh', ['-c', script, 'sh', ...search]);
    const cpuSeconds = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, min, s]) => sum + 60 * min + Number(s),
      0,
    );
    const wasKilled = Number.parseInt(stdout, 10) > SIGNAL_STATUSES_FROM;
    const names = ['explore.json', ...(wasKilled ? ['explore-partial.json'] : [])];
    const report = names.map((name) => join(out, name)).find(existsSync);
    if (report === undefined) {
      throw new Error(`${words.join(' ')} failed.\n${stderr}`);
    }
    const { runs, failures, inconclusive } = JSON.parse(readFileSync(report, 'utf8'));
    const more = failures.length === 0 ? {} : await inspect(failures[0]);
    return { ...more, runs, inconclusive, cause: failures[0]?.cause, cpuSeconds: Number(cpuSeconds.toFixed(1)) };
  });
}
