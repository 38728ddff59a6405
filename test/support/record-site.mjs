// Runs jobs on the Slurm of with-slurm.sh, and exports the site as the manual says: record-site.mjs FOLDER.
// FOLDER/work.json has `setup`, a list of commands, and `jobs`, each with a `name`, `flags` and `seconds` to sleep.
// A job with `after` is submitted once that one has run for three seconds.
// FOLDER/reasons.json gets what squeue said of each.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

if (process.env.CLUSTERSIM_TEST_SLURM === undefined) {
  throw new Error('Run this under test/support/with-slurm.sh.');
}

const [folder] = process.argv.slice(2);
const { setup, jobs } = JSON.parse(readFileSync(join(folder, 'work.json'), 'utf8'));
const shell = (script) => execFileSync('bash', ['-ec', script], { cwd: folder, encoding: 'utf8' });
const block = (page) => /```text\n(.*?)```/s.exec(page.slice(page.search(/## Export a site|### Slurm `sacct`/)))[1];
const manual = (name) => block(readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8'));

shell(setup.join('\n'));
const ids = {};
const reasons = Object.fromEntries(jobs.map(({ name }) => [name, []]));
const started = new Map();
for (let queue = []; queue.length > 0 || Object.keys(ids).length < jobs.length; await sleep(500)) {
  for (const { name, flags, seconds } of jobs.filter(
    (job) => !(job.name in ids) && (!job.after || Date.now() - started.get(job.after) > 3000),
  )) {
    ids[name] = shell(
      `sbatch --parsable -o /dev/null -J ${name} -t 5 --mem=10 ${flags} --wrap 'sleep ${seconds}'`,
    ).trim();
  }
  queue = shell('squeue --noheader --format="%j|%T|%r"').split('\n').slice(0, -1);
  for (const [name, state, reason] of queue.map((line) => line.split('|'))) {
    if (state !== 'PENDING') {
      started.set(name, started.get(name) ?? Date.now());
    } else if (!reasons[name].includes(reason)) {
      reasons[name].push(reason);
    }
  }
}

while (shell('sacct --allusers --allocations --noheader --format=State').match(/RUNNING|PENDING/)) {
  await sleep(500);
}
shell(
  `${manual('slurm-sites').replace('/etc/slurm/slurm.conf', '"$SLURM_CONF"')}${manual('workloads').trim()} > sacct.psv`,
);
writeFileSync(join(folder, 'reasons.json'), JSON.stringify({ ids, reasons }));
