// A made-up Slurm site with 500 users, and a log of its jobs.
// A million jobs take a year. Fewer arrive at the same pace, and so take less.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import seedrandom from 'seedrandom';
import { runCommand } from './programs.mjs';

const CORES = 32;
const USERS = 500;
const ACCOUNTS = 25;
const GAP_SECONDS = (365 * 86_400) / 1e6;
const LIMIT_MINUTES = [30, 60, 120, 240, 480, 720, 1440, 2880];

/** The share of the jobs that take part of one node. The others take 1 to 64 whole ones. */
const SHARED = { shared: 0.7, whole: 0 };

function drawJobs(count, mix) {
  const random = seedrandom.xor4096('site-year');
  const pick = (values) => values[Math.floor(random() * values.length)];
  let submit = 0;
  return Array.from({ length: count }, () => {
    submit -= GAP_SECONDS * Math.log(1 - random());
    const isShared = random() < SHARED[mix];
    const nodes = isShared
      ? 1
      : pick([1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 8, 8, 16, 32, random() < 0.3 ? 64 : 1]);
    const cores = isShared ? pick([1, 1, 2, 4, 8, 16]) : nodes * CORES;
    const user = Math.floor(USERS * random() * random());
    return {
      submit,
      nodes,
      cores,
      user,
      megabytes: cores * pick([1000, 2000, 4000]),
      length: -Math.log(1 - random()),
      slack: 1 + 3 * random(),
    };
  });
}

export function writeSiteYear(folder, count, nodeCount = 1000, load = 0.93, mix = 'shared') {
  const users = Array.from({ length: USERS }, (_, user) => `a${user % ACCOUNTS}|u${user}|1\n`);
  const accounts = Array.from({ length: ACCOUNTS }, (_, account) => `a${account}||${1 + (account % 5)}\n`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'associations.psv'), `Account|User|Share\n${[...accounts, ...users].join('')}`);
  writeFileSync(join(folder, 'qos.psv'), `Name|MaxTRESPU\nnormal|cpu=${Math.max(64, nodeCount / 8) * CORES}\n`);
  writeFileSync(
    join(folder, 'slurm.conf'),
    `AccountingStorageEnforce=limits
PriorityWeightAge=2000
PriorityWeightFairshare=10000
PriorityWeightJobSize=2000
NodeName=n[1-${nodeCount}] CPUs=${CORES} RealMemory=128000
PartitionName=batch Nodes=ALL Default=YES MaxTime=2-0
`,
  );

  const jobs = drawJobs(count, mix);
  const meanSeconds =
    (load * nodeCount * CORES * GAP_SECONDS * count) / jobs.reduce((sum, job) => sum + job.cores * job.length, 0);
  const log = join(folder, 'sacct.psv');
  writeFileSync(log, 'JobID|User|Account|Partition|QOS|State|Submit|ElapsedRaw|TimelimitRaw|NNodes|AllocCPUS|ReqMem\n');
  for (let first = 0; first < count; first += 10_000) {
    const rows = jobs
      .slice(first, first + 10_000)
      .map(({ submit, nodes, cores, user, megabytes, length, slack }, index) => {
        const seconds = Math.min(Math.ceil(meanSeconds * length), 60 * LIMIT_MINUTES.at(-1));
        const limit = LIMIT_MINUTES.find((minutes) => 60 * minutes >= seconds * slack) ?? LIMIT_MINUTES.at(-1);
        const owner = `u${user}|a${user % ACCOUNTS}|batch|normal`;
        return `${first + index + 1}|${owner}|COMPLETED|${1_700_000_000 + Math.floor(submit)}|${seconds}|${limit}|${nodes}|${cores}|${megabytes}M\n`;
      });
    appendFileSync(log, rows.join(''));
  }
  return log;
}

/** Here the peers are the same jobs under `easy`, and a tenth of the jobs. */
export function siteYear(jobs, nodes) {
  const program = (name, count, folder, ...flags) => {
    const site = join(folder, `site-${count}-${nodes}`);
    const command = [...runCommand(writeSiteYear(site, count, nodes)), '--site', site, ...flags];
    return { name, command, isNew: true, answer: ({ tasks }) => [tasks.done / tasks.total], tolerance: () => 0 };
  };
  return {
    title: `A Slurm site: ${jobs} jobs on ${nodes} nodes`,
    answerTitle: 'share of jobs done',
    ours: (folder) => program('the site', jobs, folder),
    peers: (folder) => [
      program('easy', jobs, folder, '--set', 'scheduler.queue=easy'),
      program('a tenth', Math.ceil(jobs / 10), folder),
    ],
  };
}
