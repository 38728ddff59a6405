import { describe, expect, test } from 'vitest';
import { ORIGIN, runSite } from '../../support/sites.js';

const nodes = (count, more = '') => `NodeName=n[1-${count}] CPUs=4 RealMemory=4000 ${more}\n`;
const PARTITION = 'PartitionName=main Nodes=ALL Default=YES\n';
const ONE = nodes(1) + PARTITION;
const TWO = nodes(2) + PARTITION;

describe('selection', () => {
  test('takes the lightest node that suits, and there the fullest', () => {
    const conf = `NodeName=big CPUs=8 RealMemory=9000 Weight=9 Features=fat\n${TWO}`;
    const jobs = [{ cpus: 2 }, { cpus: 3 }, { cpus: 1 }, { features: 'fat' }, { tres: 'mem=5000M' }];
    expect(runSite(conf, jobs).nodes).toEqual(['n1', 'n2', 'n2', 'big', 'big']);
  });

  test('takes the least loaded node under LLN', () => {
    expect(runSite(`${nodes(2)}PartitionName=p Nodes=ALL LLN=YES`, [{}, {}, {}]).nodes).toEqual(['n1', 'n2', 'n1']);
  });

  test('takes the smallest row of free nodes that is enough', () => {
    const conf = `NodeName=n[1-6] CPUs=4\nDownNodes=n4 State=DOWN\n${PARTITION}`;
    expect(
      runSite(conf, [{ cpus: 8, nodes: 2 }])
        .records('process-started')
        .map(({ worker }) => worker),
    ).toEqual(['n5', 'n6']);
  });

  test('matches the type of a GPU', () => {
    const conf = `NodeName=a CPUs=4 Gres=gpu:v100:2\nNodeName=b CPUs=4 Gres=gpu:A100:1(S:0,1)\n${PARTITION}`;
    const typed = { tres: 'gres/gpu=1,gres/gpu:a100=1' };
    const { nodes, starts } = runSite(conf, [typed, typed, { tres: 'gres/gpu=2' }]);
    expect({ nodes, starts }).toMatchObject({
      nodes: ['b', 'b', 'a'],
      starts: [0, 100, expect.toSatisfy((start) => start <= 30)],
    });
  });

  test.for([
    ['CR_Core_Memory', 100],
    ['CR_Core', 0],
  ])('under %s, the second of two large jobs starts at %d', ([parameter, start]) => {
    const job = { tres: 'mem=3000M' };
    expect(runSite(`SelectTypeParameters=${parameter}\n${ONE}`, [job, job]).starts).toEqual([0, start]);
  });

  test.for([
    [`${nodes(1)}PartitionName=p Nodes=ALL OverSubscribe=EXCLUSIVE`, {}],
    [`SelectType=select/linear\n${ONE}`, {}],
    [ONE, { cpus: 4, asked: 'cpu=1,node=1' }],
  ])('gives a job its whole node: %j', ([conf, job]) => {
    const run = runSite(conf, [job, {}]);
    expect(run.starts).toEqual([0, 100]);
    expect(run.records('process-started')[0].cores).toBe(4);
  });

  test('keeps the total of a job that is uneven, or that Slurm spread', () => {
    const coresOf = (job) =>
      runSite(nodes(3) + PARTITION, [job])
        .records('process-started')
        .map(({ cores }) => cores);
    expect(coresOf({ cpus: 7, nodes: 3 })).toEqual([3, 2, 2]);
    expect(coresOf({ cpus: 6, nodes: 3, asked: 'cpu=6,node=1' })).toEqual([4, 2]);
    expect(coresOf({ cpus: 6, nodes: 3, asked: 'cpu=6,node=1', tres: 'mem=12000M' })).toEqual([2, 2, 2]);
  });
});

describe('the loops', () => {
  const running = { cpus: 4, run: 600, limit: 10 };
  const wide = { cpus: 8, nodes: 2, at: 10 };
  const short = { at: 20, run: 60, limit: 5 };
  const long = { at: 20, run: 60, limit: 11 };

  test('backfilling starts a job only if its limit ends before the first in line needs the node', () => {
    const run = runSite(TWO, [running, wide, long, short]);
    expect(run.starts).toEqual([0, 600, 700, expect.toSatisfy((start) => start <= 50)]);
    expect([2, 3].map((id) => run.reasons(id)[0])).toEqual(['Resources', 'Priority']);
  });

  test.for([
    ['SchedulerType=sched/builtin', short, 700],
    ['SchedulerParameters=bf_interval=-1', short, 700],
    ['SchedulerParameters=bf_max_job_test=1', short, 700],
    ['SchedulerParameters=bf_max_job_user=1', short, 700],
    ['SchedulerParameters=bf_max_job_user=1', { ...short, user: 'bo' }, 50],
    ['SchedulerParameters=bf_window=5', long, 50],
    ['SchedulerParameters=bf_min_age_reserve=3600', long, 20],
    ['SchedulerParameters=bf_resolution=400', { ...short, limit: 7 }, 700],
    ['', { ...short, limit: 7 }, 50],
  ])('with "%s", %j starts by %d', ([setting, job, latest]) => {
    expect(runSite(`${setting}\n${TWO}`, [running, wide, job]).starts[2]).toSatisfy(
      (start) => start <= latest && start >= latest - 30,
    );
  });

  test('a blocked partition holds up a lower tier on its nodes, and no partition elsewhere', () => {
    const conf = `SchedulerType=sched/builtin\n${nodes(3)}PartitionName=high Nodes=n[1-2] PriorityTier=2 Default=YES
PartitionName=low Nodes=n2\nPartitionName=other Nodes=n3`;
    const jobs = [running, wide, { partition: 'low', at: 20 }, { partition: 'other', at: 20 }];
    expect(runSite(conf, jobs).starts).toEqual([0, 600, 700, 20]);
  });
});

describe('priority', () => {
  const blocker = { cpus: 4, run: 1000 };
  const qos = 'Name|Priority|UsageFactor\nnormal|0|1\nhigh|10|1\nfree|0|0\n';
  const associations = 'Account|User|Share|Priority\na||1|\na|ada|1|\nb||1|\nb|bo|1|5\n';
  const partitions = `${nodes(1)}${PARTITION}PartitionName=quick Nodes=ALL PriorityJobFactor=9`;

  test.for([
    ['', {}, false],
    ['PriorityWeightQOS=100', { qos: 'high' }, true],
    ['PriorityWeightQOS=100\nPriorityType=priority/basic', { qos: 'high' }, false],
    ['PriorityWeightQOS=100\nPriorityWeightAge=10000\nPriorityMaxAge=60', { qos: 'high' }, false],
    ['PriorityWeightPartition=100', { partition: 'quick' }, true],
    ['PriorityWeightJobSize=100', { cpus: 4 }, true],
    ['PriorityWeightJobSize=100\nPriorityFavorSmall=YES', { cpus: 4 }, false],
    ['PriorityWeightJobSize=10000\nPriorityFlags=SMALL_RELATIVE_TO_TIME', { limit: 2 }, true],
    ['PriorityWeightTRES=Mem=100', { tres: 'mem=2000M' }, true],
    ['PriorityWeightAssoc=100', { user: 'bo' }, true],
    ['PriorityWeightFairshare=100', { user: 'bo' }, true],
    ['PriorityWeightFairshare=100\nPriorityFlags=NO_FAIR_TREE', { user: 'bo' }, true],
  ])('with %j, a later job with %j goes first: %s', ([settings, later, passes]) => {
    const files = { 'slurm.conf': `${settings}\n${partitions}`, 'qos.psv': qos, 'associations.psv': associations };
    const { starts } = runSite(files, [blocker, { cpus: 3, at: 10 }, { cpus: 3, at: 500, ...later }]);
    expect(starts.slice(1)).toEqual(passes ? [1100, 1000] : [1000, 1100]);
  });

  test.for([
    ['', {}, 'bo'],
    ['TRESBillingWeights="CPU=1,Mem=2G"', {}, 'ada'],
    ['TRESBillingWeights="CPU=1,Mem=0.25G"', {}, 'bo'],
    ['', { qos: 'free' }, 'ada'],
  ])('billed by %j and %j, %s has used less', ([weights, ofAda, first]) => {
    const conf = `PriorityWeightFairshare=100\n${nodes(1)}PartitionName=p Nodes=ALL ${weights}`;
    const users = ['ada', 'bo'];
    const jobs = [
      { cpus: 3, run: 1000, ...ofAda },
      { user: 'bo', run: 1000, tres: 'mem=3G' },
      ...users.map((user) => ({ user, cpus: 4, at: 10 })),
    ];
    const { starts } = runSite({ 'slurm.conf': conf, 'qos.psv': qos, 'associations.psv': associations }, jobs);
    expect(users[starts.slice(2).indexOf(1000)]).toBe(first);
  });
});

describe('preemption', () => {
  const conf = (settings, low = '') => `PreemptType=preempt/partition_prio\n${settings}\n${nodes(1)}
PartitionName=high Nodes=ALL PriorityTier=2 Default=YES\nPartitionName=low Nodes=ALL ${low}`;
  const low = { partition: 'low', cpus: 2, run: 1000 };

  test('stops no more jobs than it must, and the victim starts again once its credential has expired', () => {
    const run = runSite(conf('PreemptMode=REQUEUE'), [low, low, { at: 100, cpus: 2, run: 10 }]);
    expect(run.attempts).toEqual([2, 1, 1]);
    expect(run.starts).toEqual([expect.toSatisfy((start) => start >= 220 && start <= 250), 0, 100]);
    expect(run.reasons(1)).toEqual(['BeginTime']);
    expect(run.result).toMatchObject({
      verdict: 'ok',
      metrics: { maxWaitSeconds: expect.closeTo(run.task('1').start) },
    });
  });

  test('takes the youngest first if told to', () => {
    const jobs = [low, { ...low, at: 20 }, { at: 100, cpus: 2 }];
    expect(runSite(conf('PreemptMode=REQUEUE\nPreemptParameters=youngest_first'), jobs).attempts).toEqual([1, 2, 1]);
  });

  test.for(['PreemptMode=CANCEL', 'PreemptMode=REQUEUE\nJobRequeue=0'])(
    '%j ends the victim, as the site means to',
    (settings) => {
      const { result } = runSite(conf(settings), [low, { at: 100, cpus: 4 }]);
      expect(result).toMatchObject({ verdict: 'ok', failureReasons: { preempted: 1 } });
    },
  );

  test.for([
    ['PreemptMode=CANCEL', 'GraceTime=300', 400],
    ['PreemptMode=CANCEL\nPreemptExemptTime=10', '', 600],
    ['PreemptMode=CANCEL', 'PreemptMode=OFF', 1000],
  ])('with %j and %j, the preemptor waits until %d', ([settings, partition, earliest]) => {
    const { starts } = runSite(conf(settings, partition), [low, { at: 100, cpus: 4 }]);
    expect(starts[1]).toSatisfy((start) => start >= earliest && start <= earliest + 60);
  });

  test('a job that is preempted again and again is no livelock', () => {
    const jobs = [{ ...low, cpus: 4 }, ...Array.from({ length: 9 }, (_, turn) => ({ at: 100 + 400 * turn }))];
    const { result, attempts } = runSite(conf('PreemptMode=REQUEUE'), jobs, { limits: { time: 3200 } });
    expect([result.verdict, attempts[0]]).toEqual(['inconclusive', 9]);
  });
});

describe('the calendar', () => {
  const reservation = (flags = 'MAINT') => ({
    'slurm.conf': ONE,
    'reservations.txt': `ReservationName=r StartTime=${ORIGIN + 600} EndTime=${ORIGIN + 1200} Nodes=n1 Flags=${flags}`,
  });

  test('a reservation keeps out the jobs whose limits reach into it, and takes in its own', () => {
    const run = runSite(reservation(), [{ limit: 11 }, { limit: 9 }, { reservation: 'r' }]);
    expect(run.starts.map((start) => start - (start % 60))).toEqual([1200, 0, 600]);
    expect([1, 3].map(run.reasons)).toEqual([['ReqNodeNotAvail'], ['Reservation']]);
  });

  test('a daily reservation comes back', () => {
    const { starts } = runSite(reservation('DAILY'), [{ limit: 5 }, { at: 2 * 86_400 + 700 }]);
    expect(starts[1] - (starts[1] % 60)).toBe(2 * 86_400 + 1200);
  });

  test.for([
    ['DOWN*', [2, 1]],
    ['DRAIN', [1, 1]],
  ])('a node that is %s takes no jobs, and its job has %j attempts', ([state, attempts]) => {
    const events = `NodeName|TimeStart|TimeEnd|State\n|${ORIGIN}|Unknown|\nn1|${ORIGIN + 50}|${ORIGIN + 600}|${state}\n`;
    const run = runSite({ 'slurm.conf': ONE, 'events.psv': events }, [{}, { at: 60 }]);
    expect([run.attempts, run.starts[1] - (run.starts[1] % 60), run.result.verdict]).toEqual([attempts, 600, 'ok']);
  });
});
