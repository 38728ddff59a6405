import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { test } from 'vitest';
import { loadScenario } from '../../../dist/sim/scenario/node/load-scenario.js';
import { isLimitReason } from '../../../dist/src/protocol/pending-reasons.js';
import { requestedTres } from '../../../dist/src/slurm/demand.js';
import { Directory } from '../../../dist/src/slurm/directory.js';
import { Priority } from '../../../dist/src/slurm/priority.js';
import { ROOT } from '../../support/cli.js';
import { observe } from '../../support/runs.js';

const USER = userInfo().username;
const COMMON = `AccountingStorageEnforce=limits
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
PriorityType=priority/multifactor
`;

/** Jobs whose names differ only in their last digit make one case, and no case holds up another. */
function alike(name, count, flags, more = {}) {
  return Array.from({ length: count }, (_, index) => ({
    name: name + index,
    flags: [flags].flat().at(index) ?? [flags].flat().at(-1),
    seconds: 12,
    ...more,
  }));
}

const manage = (...commands) => commands.map((command) => `sacctmgr --immediate ${command}`);

const LIMITS = {
  conf: `${COMMON}PriorityWeightJobSize=1000
PriorityWeightPartition=2000
PriorityWeightQOS=3000
PriorityWeightAssoc=500
PriorityWeightTRES=CPU=700,Mem=1100
NodeName=a CPUs=64 RealMemory=8000
NodeName=b CPUs=4 RealMemory=1000
NodeName=c CPUs=4 RealMemory=1000
PartitionName=main Nodes=a Default=YES PriorityJobFactor=4
PartitionName=billed Nodes=a TRESBillingWeights="CPU=2,Mem=4G"
PartitionName=capped Nodes=a
PartitionName=whole Nodes=b,c OverSubscribe=EXCLUSIVE
`,
  setup: [
    ...manage(
      'add qos account MaxJobsPA=1',
      'add qos group GrpTRES=mem=1G Priority=10',
      'add qos billing MaxTRESPU=billing=8 Priority=40',
      'add qos minutes GrpTRESRunMins=cpu=12',
      'add qos nodes MaxTRESPU=cpu=6',
      'add qos roomy MaxJobsPU=2',
      'add qos over MaxJobsPU=2 Flags=OverPartQOS',
      'add qos part MaxJobsPU=1',
      'add account school GrpTRES=cpu=3',
      'add account lab,shop parent=school',
      'add account single MaxJobs=1',
      'add account left,right',
      `add user ${USER} account=lab,shop,single,left,right`,
      `modify user ${USER} set qos=normal,account,group,billing,minutes,nodes,roomy,over defaultqos=normal`,
      `modify user ${USER} where account=shop set priority=7`,
    ),
    'sed -i "s/^PartitionName=capped .*/& QOS=part/" "$SLURM_CONF"',
    'scontrol update PartitionName=capped QOS=part',
  ],
  jobs: [
    ...alike('per-account', 3, ['-A left -q account', '-A left -q account', '-A right -q account']),
    ...alike('group-memory', 3, '-A left -q group --mem=400'),
    ...alike('billing', 3, '-A left -q billing -p billed --mem=512'),
    ...alike('run-minutes', 3, '-A left -q minutes'),
    ...alike('whole-nodes', 2, '-A left -q nodes -p whole'),
    ...alike('parent', 3, ['-A lab -c 2', '-A lab -c 2', '-A shop']),
    ...alike('overridden', 3, ['-A single', '-A single -q roomy', '-A single']),
    ...alike('partition-qos', 3, ['-A right -p capped', '-A right -p capped', '-A right -p capped -q over']),
  ],
};

const BY_QOS = {
  conf: `${COMMON}PreemptType=preempt/qos
PreemptMode=REQUEUE
NodeName=a CPUs=4 RealMemory=1000
NodeName=b CPUs=2 RealMemory=1000
NodeName=c CPUs=2 RealMemory=1000
NodeName=d CPUs=2 RealMemory=1000
${[...'abcd'].map((node) => `PartitionName=${node} Nodes=${node}\n`).join('')}`,
  setup: manage(
    'add qos low Priority=1',
    'add qos middle Priority=2',
    'add qos doomed PreemptMode=cancel',
    'add qos graced PreemptMode=cancel GraceTime=8',
    'add qos high Priority=3 Preempt=low,middle,doomed,graced',
    'add account lab',
    `add user ${USER} account=lab qos=normal,low,middle,doomed,graced,high defaultqos=normal`,
  ),
  jobs: [
    ...alike('lowest-first', 2, ['-A lab -p a -c 2 -q middle', '-A lab -p a -c 2 -q low'], { seconds: 20 }),
    { name: 'lowest-first2', flags: '-A lab -p a -c 2 -q high', seconds: 4, after: 'lowest-first1' },
    { name: 'cancel0', flags: '-A lab -p b -q doomed', seconds: 200 },
    { name: 'cancel1', flags: '-A lab -p b -c 2 -q high', seconds: 2, after: 'cancel0' },
    { name: 'grace0', flags: '-A lab -p c -q graced', seconds: 200 },
    { name: 'grace1', flags: '-A lab -p c -c 2 -q high', seconds: 2, after: 'grace0' },
    { name: 'unlisted0', flags: '-A lab -p d', seconds: 15 },
    { name: 'unlisted1', flags: '-A lab -p d -c 2 -q high', seconds: 2, after: 'unlisted0' },
  ],
};

/** The export, with the full length of each job that Slurm cancelled, which its log cannot know. */
async function record({ conf, setup, jobs }, folder) {
  writeFileSync(join(folder, 'site.conf'), conf);
  writeFileSync(join(folder, 'work.json'), JSON.stringify({ setup, jobs }));
  const env = { ...process.env, CLUSTERSIM_SLURM_SITE: join(folder, 'site.conf') };
  const words = [process.execPath, join(ROOT, 'test/support/record-site.mjs'), folder];
  await promisify(execFile)(join(ROOT, 'test/support/with-slurm.sh'), words, { env });

  const { ids, reasons } = JSON.parse(readFileSync(join(folder, 'reasons.json'), 'utf8'));
  const log = join(folder, 'site/sacct.psv');
  const rows = parse(readFileSync(log), { columns: true, delimiter: '|' });
  const recorded = jobs.map(({ name, seconds }) => {
    const runs = rows.filter(({ JobID }) => JobID === ids[name]);
    const last = runs.at(-1);
    const isDone = last.State === 'COMPLETED';
    last.Elapsed = isDone ? last.Elapsed : `00:${Math.floor(seconds / 60)}:${seconds % 60}`;
    return {
      name,
      id: ids[name],
      row: last,
      submit: Number(runs[0].Submit),
      start: Number(last.Start),
      end: Number(last.End),
      attempts: runs.length,
      isDone,
      reasons: reasons[name],
    };
  });
  writeFileSync(
    log,
    [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join('|')}\n`).join(''),
  );
  return { recorded, scenario: loadScenario(log, { set: [`site=${join(folder, 'site')}`] }).scenario };
}

/** What does not depend on the speed of this machine. Slurm counts whole seconds, so a victim may end as its preemptor comes. */
function fates(jobs) {
  return jobs.map(({ name, submit, start, attempts, isDone, reasons }) => ({
    name,
    attempts,
    isDone,
    limits: [...new Set(reasons.filter(isLimitReason))],
    hasWaited: jobs.some(
      (other) =>
        other.name.slice(0, -1) === name.slice(0, -1) &&
        other.name !== name &&
        other.end <= start &&
        other.end >= submit,
    ),
  }));
}

test.concurrent.for([
  ['limits', LIMITS],
  ['preemption by QOS', BY_QOS],
])('%s match a real Slurm', { timeout: 400_000 }, async ([, work], { expect, skip, onTestFinished }) => {
  skip(
    process.env.CLUSTERSIM_TEST_SLURM === undefined && process.env.CI !== 'true',
    'needs slurmdbd and mariadb-server, and to run under test/support/with-slurm.sh',
  );
  const folder = mkdtempSync(join(tmpdir(), 'clustersim-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { recorded, scenario } = await record(work, folder);
  const run = observe(scenario);
  const simulated = recorded.map(({ name, id }) => {
    const submit = scenario.workload.submitUs(scenario.workload.findTask(id)) / 1e6;
    const task = run.task(id);
    return {
      ...task,
      name,
      submit,
      isDone: task.state === 'DONE',
      reasons: run.records('held', { task: id }).map(({ reason }) => reason),
    };
  });

  expect([run.result.verdict, scenario.site.unmodelled]).toEqual(['ok', []]);
  expect(fates(simulated)).toEqual(fates(recorded));
  expect(fates(recorded).filter(({ hasWaited }) => hasWaited).length).toBeGreaterThan(3);

  const { site, workload } = scenario;
  const [directory, priority] = [new Directory(site), new Priority(site)];
  for (const { name, id, row, start, submit } of recorded) {
    const spec = workload.spec(workload.findTask(id));
    const owner = directory.ownerOf(spec.pool, spec.site);
    const tres = requestedTres(spec, owner.partition, site);
    if (!owner.partition.isExclusive) {
      expect(row.AllocTRES, name).toContain(`billing=${Math.floor(tres.billing)},`);
      expect(priority.total(priority.fixedPart(owner, tres, spec.limitUs), 0, 0), name).toBe(Number(row.Priority));
    }
    if (name === 'grace1') {
      expect(
        Math.min(start - submit, run.task(id).start - workload.submitUs(workload.findTask(id)) / 1e6),
      ).toBeGreaterThanOrEqual(8);
    }
  }
});
