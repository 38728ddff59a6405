// Rows with many racks, users, features or reservations. Each sets the crowded run beside a plainer one.
import { writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { runCommand } from './programs.mjs';

const DURATION = { uniform: ['5s', '15s'] };

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function program(name, command) {
  return { name, command, answer: ({ tasks }) => [(tasks.done + tasks.failed) / tasks.total], tolerance: () => 0 };
}

function scenarioProgram(name, scenario, file) {
  writeFileSync(file, JSON.stringify({ version: 1, ...scenario }));
  return program(name, runCommand(file));
}

/** The plain run comes first, so the ratio is what the crowd costs. Each is a name and a scenario. */
function pair(key, title, [plainName, plain], [crowdedName, crowded]) {
  return {
    title,
    answerTitle: 'share of tasks ended',
    comparisons: [[crowdedName, plainName]],
    ours: (folder) => scenarioProgram(plainName, plain, join(folder, `${key}-plain.json`)),
    peers: (folder) => [scenarioProgram(crowdedName, crowded, join(folder, `${key}-crowded.json`))],
  };
}

function racks(workers) {
  const reduction = (network) => ({
    cluster: { workers: [{ count: workers, cores: 2 }], network: { bandwidth: '1GB/s', ...network } },
    scheduler: { replicas: 2 },
    workload: [{ reduction: { leaves: 10 * workers, duration: DURATION, outputSize: '1GB' } }],
  });
  return pair(
    `racks-${workers}`,
    `Reduction of 1 GB files on ${workers} workers`,
    ['one switch', reduction({})],
    ['racks', reduction({ racks: { size: 20, oversubscription: 4 } })],
  );
}

function users(count) {
  const demands = { cores: { uniform: [1, 8] }, memory: { uniform: ['1GB', '4GB'] } };
  const sharing = (userCount) => ({
    cluster: { workers: [{ count: 16, cores: 8 }] },
    scheduler: { queue: 'fair' },
    workload: numbered(userCount, (user) => ({
      bag: { name: `u${user}x`, count: 10, ...demands, duration: DURATION, pool: `u${user}` },
    })),
  });
  return pair(
    `users-${count}`,
    `Fair sharing among ${count} users with ten tasks each`,
    ['as given', sharing(count)],
    ['10x users', sharing(10 * count)],
  );
}

function features(count) {
  const partitioned = (featureCount) => ({
    cluster: {
      workers: numbered(featureCount, (index) => ({ name: `w${index}x`, count: 2, cores: 4, features: [`f${index}`] })),
    },
    workload: numbered(featureCount, (index) => ({
      bag: { name: `b${index}x`, count: 100, duration: DURATION, requires: `f${index}` },
    })),
  });
  return pair(
    `features-${count}`,
    `${count} features, each with two workers and 100 tasks`,
    ['as given', partitioned(count)],
    ['10x features', partitioned(10 * count)],
  );
}

export const CROWDS = { racks, users, features };

export function backfill(nodes, cores, file) {
  const scenario = {
    profile: 'slurm-backfill',
    cluster: { workers: [{ count: nodes, cores }] },
    workload: [{ file: resolve(file) }],
  };
  return {
    title: `${basename(file)} as it is, and under slurm-backfill on ${nodes} nodes of ${cores} cores`,
    answerTitle: 'share of tasks ended',
    comparisons: [['slurm-backfill', 'as it is']],
    ours: () => program('as it is', runCommand(file)),
    peers: (folder) => [
      scenarioProgram('slurm-backfill', scenario, join(folder, `backfill-${nodes}-${cores}-${basename(file)}.json`)),
    ],
  };
}
