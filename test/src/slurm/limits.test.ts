import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { factsOf } from '../../../dist/sim/run/facts.js';
import { Simulation } from '../../../dist/sim/run/simulation.js';
import { World } from '../../../dist/sim/world/world.js';
import { ORIGIN, runSite, siteScenario } from '../../support/sites.js';

const conf = (partition = '') => `AccountingStorageEnforce=limits
NodeName=n[1-4] CPUs=4 RealMemory=8000 Gres=gpu:a100:4\nPartitionName=main Nodes=ALL ${partition}\n`;
const JOB = { cpus: 2, tres: 'mem=1G,gres/gpu=1,gres/gpu:a100=1' };
/** Ada and Bo share the account "lab", which lies beside Cy's under "school". */
const JOBS = ['ada', 'ada', 'bo', 'cy'].map((user) => ({ ...JOB, user }));

function files({ qos = ['Priority', 0], association = ['Priority', 0], on = 'ada', partition = '' }) {
  const rows = [
    ['school', 'root', ''],
    ['lab', 'school', ''],
    ['shop', 'school', ''],
    ['lab', '', 'ada'],
    ['lab', '', 'bo'],
    ['shop', '', 'cy'],
  ];
  const lines = rows.map((row) => [...row, (row[2] || row[0]) === on ? association[1] : ''].join('|'));
  return {
    'slurm.conf': conf(partition),
    'qos.psv': `Name|${qos[0]}\nnormal|${qos[1]}\n`,
    'associations.psv': `Account|Par Name|User|${association[0]}\n${lines.join('\n')}\n`,
  };
}

test.for([
  [{ qos: ['MaxJobsPU', 1] }, [0, 100, 0, 0], 'QOSMaxJobsPerUserLimit'],
  [{ qos: ['MaxJobsPA', 1] }, [0, 100, 200, 0], 'MaxJobsPerAccount'],
  [{ qos: ['GrpJobs', 1] }, [0, 100, 200, 300], 'QOSGrpJobsLimit'],
  [{ qos: ['MaxSubmitPU', 1] }, [0, 100, 0, 0], 'QOSMaxSubmitJobPerUserLimit'],
  [{ qos: ['MaxTRESPU', 'gres/gpu:a100=1'] }, [0, 100, 0, 0], 'QOSMaxGRESPerUser'],
  [{ qos: ['MaxTRESPA', 'mem=1500M'] }, [0, 100, 200, 0], 'MaxMemoryPerAccount'],
  [{ qos: ['GrpTRES', 'billing=3'] }, [0, 100, 200, 300], 'QOSGrpBilling'],
  [{ qos: ['GrpTRES', 'node=1'] }, [0, 0, 100, 100], undefined],
  [{ qos: ['GrpTRESRunMins', 'cpu=200'] }, [0, 100, 200, 300], 'QOSGrpCPURunMinutesLimit'],
  [{ association: ['MaxJobs', 1], on: 'school' }, [0, 100, 0, 0], 'AssocMaxJobsLimit'],
  [{ association: ['GrpTRES', 'cpu=2'], on: 'lab' }, [0, 100, 200, 0], 'AssocGrpCpuLimit'],
  [{ association: ['GrpJobs', 1], on: 'school' }, [0, 100, 200, 300], 'AssocGrpJobsLimit'],
  [{ association: ['MaxJobs', 1], qos: ['MaxJobsPU', 2] }, [0, 0, 0, 0], undefined],
])('%j starts the jobs at %j', ([limits, starts, reason]) => {
  const run = runSite(files(limits), JOBS);
  expect([run.starts, run.reasons(2)[0], run.result.verdict]).toEqual([starts, reason, 'ok']);
});

test('limits bind only if they are enforced', () => {
  const keys = { site: { settings: { AccountingStorageEnforce: 'associations' } } };
  expect(runSite(files({ qos: ['GrpJobs', 1] }), JOBS, keys).starts).toEqual([0, 0, 0, 0]);
});

test.for([
  ['', [0, 100]],
  ['OverPartQOS', [0, 0]],
])("a partition's QOS beside the job's with the flags %j gives %j", ([flags, starts]) => {
  const qos = `Name|MaxJobsPU|Flags\nnormal|2|${flags}\npart|1|\n`;
  expect(runSite({ 'slurm.conf': conf('QOS=part'), 'qos.psv': qos }, [{}, {}]).starts).toEqual(starts);
});

test.for([{ partition: 'MaxTime=1' }, { qos: ['MaxWall', '00:01:00'] }])('%j cuts a longer limit', (limits) => {
  const run = runSite(files(limits), [{ run: 50 }, { run: 70 }]);
  expect([run.task('1').state, run.task('2').reason, run.result.verdict]).toEqual(['DONE', 'time-limit', 'ok']);
});

describe('the checks', () => {
  test.for([
    [{ qos: ['MaxTRES', 'cpu=1'] }, 'QOSMaxCpuPerJobLimit'],
    [{ qos: ['MinTRES', 'gres/gpu=2'] }, 'QOSMinGRES'],
    [{ qos: ['MaxTRESMins', 'cpu=100'] }, 'QOSMaxCpuMinutesPerJobLimit'],
    [{ association: ['MaxTRESPerNode', 'mem=512M'] }, 'AssocMaxMemPerNode'],
    [{ qos: ['MaxTRESPU', 'cpu=3'], partition: 'OverSubscribe=EXCLUSIVE' }, 'QOSMaxCpuPerUserLimit'],
    [{ partition: 'MinNodes=2' }, 'PartitionNodeLimit'],
    [{ partition: 'DenyAccounts=school' }, 'AccountNotAllowed'],
    [{ partition: 'AllowQos=high' }, 'QOSNotAllowed'],
    [{ partition: 'State=DOWN' }, 'PartitionDown'],
  ])('call a job blocked that %j never allows', ([limits, reason]) => {
    const run = runSite(files(limits), [JOB]);
    expect([run.task('1').reason, run.result.findings[0]]).toMatchObject([
      reason,
      { kind: 'blocked', details: { 'site-limit': 1 } },
    ]);
  });

  test('call a job blocked whose nodes stay down, and a run inconclusive that ends while they are reserved', () => {
    expect(runSite(`${conf()}DownNodes=n[1-4]`, [JOB]).result.verdict).toBe('blocked');
    const reserved = {
      'slurm.conf': conf(),
      'reservations.txt': `ReservationName=r StartTime=${ORIGIN} EndTime=${ORIGIN + 9e6} Nodes=ALL`,
    };
    expect(runSite(reserved, [JOB], { limits: { time: '30d' } }).result.verdict).toBe('inconclusive');
    expect(runSite(reserved, [JOB]).result.verdict).toBe('ok');
  });

  /** The controller is given one site, and the checks another. */
  function judged(runBy, judgedBy) {
    const world = new World(siteScenario(runBy, JOBS));
    const facts = { ...factsOf(world), site: siteScenario(judgedBy, JOBS).site };
    return new Simulation(world.scenario, world, undefined, facts).result().findings[0];
  }

  test.for([
    ['MaxJobsPU', 1],
    ['GrpTRES', 'cpu=7'],
    ['MaxTRESPA', 'mem=2G'],
    ['MaxTRESPU', 'gres/gpu=1'],
  ])('catch a controller that ignores %s=%s', (qos) => {
    expect(judged(files({}), files({ qos })).details.rule).toBe('over-limit');
  });

  test('catch a controller that leaves its partition, or that holds jobs by a limit that the site lacks', () => {
    expect(judged(files({}), files({ partition: 'Nodes=n[3-4]' })).details.rule).toBe('unsuited-worker');
    expect(judged(files({ qos: ['MaxTRES', 'cpu=1'] }), files({})).kind).toBe('stall');
  });
});

test('every job of a random site ends, within the limits, through crashes and preemption', () => {
  const job = fc.record({
    user: fc.constantFrom('ada', 'bo', 'cy'),
    partition: fc.constantFrom('main', 'low'),
    qos: fc.constantFrom('normal', 'high'),
    at: fc.nat(2000),
    run: fc.nat(600),
    limit: fc.integer({ min: 10, max: 60 }),
    nodes: fc.integer({ min: 1, max: 2 }),
    cpus: fc.integer({ min: 2, max: 4 }),
    tres: fc.constantFrom('', 'mem=7G', 'gres/gpu=2'),
    asked: fc.constantFrom('', '', 'node=1', 'cpu=1'),
  });
  const settings = fc.record({
    PreemptType: fc.constantFrom('preempt/none', 'preempt/qos', 'preempt/partition_prio'),
    PreemptMode: fc.constantFrom('REQUEUE', 'CANCEL'),
    PreemptExemptTime: fc.constantFrom(0, 2),
    PriorityWeightFairshare: fc.constantFrom(0, 1000),
    SchedulerParameters: fc.constantFrom(
      'defer',
      'bf_interval=-1',
      'default_queue_depth=1,bf_max_job_test=2',
      'bf_resolution=900',
      'bf_min_age_reserve=300',
      'sched_max_job_start=1,bf_max_job_start=1,partition_job_depth=1',
    ),
  });
  const faults = fc.subarray([
    { kind: 'crash', worker: 'n2', at: 700, for: 300 },
    { kind: 'crash', worker: 'manager', at: 900, for: 100 },
    { kind: 'pause', worker: 'n1', at: 300, for: 500 },
  ]);
  const site = {
    'slurm.conf': `${conf('PriorityTier=2')}PartitionName=low Nodes=n[1-3] GraceTime=60`,
    'qos.psv':
      'Name|Preempt|MaxTRESPU|GrpTRES|MaxSubmitPU|GrpTRESRunMins\nnormal||cpu=8|node=3|4|\nhigh|normal||gres/gpu=8||cpu=600\n',
    'reservations.txt': `ReservationName=r StartTime=${ORIGIN + 1500} EndTime=${ORIGIN + 1800} Nodes=n[2-4]`,
    'events.psv': `NodeName|TimeStart|TimeEnd|State\nn3|${ORIGIN + 400}|${ORIGIN + 600}|DOWN\n`,
  };
  const property = fc.property(
    fc.array(job, { minLength: 1, maxLength: 40, size: 'max' }),
    settings,
    faults,
    (jobs, settings, faults) => {
      expect(runSite(site, jobs, { site: { settings }, faults }).result.findings).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.CLUSTERSIM_SITE_RUNS ?? 40) });
});
