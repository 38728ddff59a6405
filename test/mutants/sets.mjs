// What results/planted-bugs.md measures. A set is a list of entries, and a way to measure one in an empty folder.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../bundle.config.mjs';
import { QUEUE_NAMES } from '../../dist/src/settings.js';
import { bugsIn, CORRECT_SCHEDULER, plant as plantInSecond } from '../second-scheduler/plant.mjs';
import { hunt, PATIENCE } from './hunt.mjs';
import { MUTANTS } from './mutants.mjs';
import { plant } from './plant.mjs';

const BIN = join(ROOT, 'dist/sim/bin/clustersim.js');
const ENDLESS = '--seeds=1..1000000';

/** Sixty seconds on two cores for the held-out bugs. The rest get less, since there are so many. */
export const CPU_SECONDS = { heldOut: 120, seen: 40 };
export const RACE_STARTS = 10;
export const MOST_RACE_RUNS = 1000;

/** The four that took the most seeds before the search had guidance. */
const RACES = [
  'a cancel leaves a retrieval under way',
  'a task that was cancelled while held is queued again',
  'readers are not told that a recomputation failed',
  'inputs are not checked again after the wait',
];

const SOUND = [
  { name: 'the second scheduler', flag: `--scheduler=${CORRECT_SCHEDULER}`, seeds: 2500 },
  { name: '`minimal.ts`', flag: `--scheduler=${join(ROOT, 'scenarios/schedulers/minimal.ts')}`, seeds: 2500 },
  ...QUEUE_NAMES.map((queue) => ({ name: `queue \`${queue}\``, flag: `--set=scheduler.queue=${queue}`, seeds: 1400 })),
  ...['taskvine', 'slurm-builtin', 'slurm-backfill'].map((profile) => ({
    name: `profile \`${profile}\``,
    flag: `--set=profile=${profile}`,
    seeds: 1400,
  })),
];

/** A finding that the correct scheduler has in the same run says nothing of the bug. */
async function checkOnCorrect({ scenario, kind }) {
  const words = [BIN, 'run', scenario, '--scheduler', CORRECT_SCHEDULER, PATIENCE, '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, words).catch((failed) => failed);
  return { isAlsoInCorrect: JSON.parse(stdout).findings.some((finding) => finding.kind === kind) };
}

function ofSecond(file, cpuSeconds) {
  return {
    entries: () => bugsIn(file),
    async measure(bug, folder) {
      const words = ['--scheduler', plantInSecond(bug, folder), ENDLESS];
      const alone = await hunt(BIN, words, cpuSeconds, checkOnCorrect);
      const isMissed = alone.cause === undefined || alone.isAlsoInCorrect;
      const against = isMissed ? await hunt(BIN, [...words, '--against', CORRECT_SCHEDULER], cpuSeconds) : undefined;
      return { kind: bug.race ? `${bug.kind}, race` : bug.kind, ...alone, against };
    },
  };
}

/** Null for a start that found nothing. With `--no-vary` all runs are of one size, so that their numbers compare. */
async function runsByStart(bin, flags) {
  const counts = [];
  for (let start = 0; start < RACE_STARTS; start++) {
    const seeds = `--seeds=${start * MOST_RACE_RUNS + 1}..${(start + 1) * MOST_RACE_RUNS}`;
    const { runs, cause } = await hunt(bin, ['mixed', '--no-vary', seeds, ...flags]);
    counts.push(cause === undefined ? null : runs);
  }
  return counts;
}

export const SETS = {
  'held-out': ofSecond('held-out.yaml', CPU_SECONDS.heldOut),
  seen: ofSecond('seen.yaml', CPU_SECONDS.seen),
  core: {
    entries: () => MUTANTS,
    measure: async (mutant, folder) => ({
      kind: mutant.file.replace(/^src\/|\.ts$/g, ''),
      ...(await hunt(await plant(mutant, folder), ['mixed', ENDLESS], CPU_SECONDS.seen)),
    }),
  },
  races: {
    entries: () => RACES.map((race) => MUTANTS.find(({ name }) => name === race)),
    measure: async (mutant, folder) => {
      const bin = await plant(mutant, folder);
      return { guided: await runsByStart(bin, []), unguided: await runsByStart(bin, ['--no-guide']) };
    },
  },
  sound: {
    // Each has seeds of its own, and so other faults.
    entries: () => SOUND.map((entry, position) => ({ ...entry, first: 10_000 * position + 1 })),
    measure: ({ flag, first, seeds }) => hunt(BIN, [flag, `--seeds=${first}..${first + seeds - 1}`]),
  },
};
