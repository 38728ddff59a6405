import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../../dist/sim/input/input-error.js';
import { loadScenario, scenarioFromData } from '../../../../dist/sim/scenario/node/load-scenario.js';
import { parseHostList, parseSlurmTimeUs } from '../../../../dist/sim/scenario/site/values.js';
import { clustersim, scratchFolder } from '../../../support/cli.js';
import { refusal, scratchFiles } from '../../../support/inputs.js';
import { runSite, sacctOf, siteScenario } from '../../../support/sites.js';

const CONF = 'NodeName=n[1-2] CPUs=4 RealMemory=4000\nPartitionName=main Nodes=n[1-2]\n';
const MIB = 1_048_576;

test.for([
  ['n[08-10,12],big1', ['n08', 'n09', 'n10', 'n12', 'big1']],
  ['r[1-2]n[9-10]-ib', ['r1n9-ib', 'r1n10-ib', 'r2n9-ib', 'r2n10-ib']],
])('the host list %s', ([list, hosts]) => expect(parseHostList(list)).toEqual(hosts));

test.for([
  ['90', 5400],
  ['1:30', 90],
  ['1:00:05', 3605],
  ['0-5', 18_000],
  ['30-0', 2_592_000],
  ['1-0:01', 86_460],
  ['INFINITE', Infinity],
])('the time %s is %d s', ([text, seconds]) => expect(parseSlurmTimeUs(text)).toBe(seconds * 1e6));

test('slurm.conf is read with its defaults, includes, sets, continued lines and any case', () => {
  const { site, cluster } = siteScenario({
    'slurm.conf': `ClusterName=Mars # a comment
Include /etc/slurm/%c-nodes.conf
include conf.d/*.conf
SchedulerParameters==bf_window=2880,bf_continue
prioritydecayhalflife = 14-0`,
    'Mars-nodes.conf': `NodeName=DEFAULT Sockets=2 CoresPerSocket=4 RealMemory=1000
NodeName=DEFAULT ThreadsPerCore=2
NodeName=a[1-2] Feature=ib,old CoreSpecCount=1 \\
  MemSpecLimit=100 Weight=7
NodeName=a3 Procs=6 Gres=gpu:t4:2 Reason="new, and untested"
NodeSet=fast Feature=ib`,
    'conf.d/p.conf':
      'PartitionName=DEFAULT MaxTime=60\nPartitionName=p Nodes=fast Priority=3\nPartitionName=q Nodes=ALL Default=yes',
  });
  expect(cluster.workers.map(({ name }) => name)).toEqual(['a1', 'a2', 'a3']);
  expect(site).toMatchObject({
    nodes: [{ cores: 14, memoryBytes: 900 * MIB, weight: 7 }, {}, { cores: 6, gpus: 2, gpuTypes: ['t4'] }],
    partitions: [
      { name: 'q', nodes: [0, 1, 2] },
      { name: 'p', nodes: [0, 1], tier: 3, jobFactor: 3, maxTimeUs: 3600e6 },
    ],
    backfill: { windowUs: 2 * 86_400e6, intervalUs: 30e6 },
    priority: { halfLifeUs: 14 * 86_400e6 },
    unmodelled: [],
  });
});

test('a setting that is not modelled is named with its line, and one with no bearing is not', () => {
  const conf = `${CONF}SlurmdDebug=info\nLicenses=matlab:2\nTopologyPlugin=topology/none\nPreemptMode=SUSPEND,GANG
SchedulerParameters=bf_continue,bf_busy_nodes\nPartitionName=p Nodes=n1 OverSubscribe=FORCE:4 AllowGroups=lab\nQuantumQueue=1`;
  const { result } = runSite(
    { 'slurm.conf': conf, 'qos.psv': 'Name|GrpTRESMins|MaxTRES\nnormal|cpu=5|license/x=1\n' },
    [{}],
  );
  expect(result.site.unmodelled.map(({ setting, line }) => `${line} ${setting}`).sort()).toEqual([
    '2 GrpTRESMins=cpu=5',
    '2 MaxTRES=license/x=1',
    '4 Licenses=matlab:2',
    '6 PreemptMode=GANG',
    '6 PreemptMode=SUSPEND',
    '7 bf_busy_nodes=yes',
    '8 OverSubscribe=FORCE:4',
    '9 QuantumQueue=1',
  ]);
});

describe('a damaged line', () => {
  test.for([
    ['PriorityWeigthAge=5', 'PriorityWeightAge'],
    ['PriorityWeightAge=lots', '16'],
    ['PriorityMaxAge=7days', 'days-hours'],
    ['PreemptType=preempt/qoss', 'preempt/qos'],
    ['SchedulerParameters=bf_windw=5', 'bf_window'],
    ['SchedulerParameters=bf_continue, bf_window', 'Key=Value'],
    ['NodeNam=m1 CPUs=4', 'NodeName'],
    ['NodeName=m[1-3 CPUs=4', 'cpu[01-08'],
    ['NodeName=m[3-1]', 'cpu[01-08'],
    ['NodeName=m[1-9999][1-9999]', '1,000,000'],
    ['NodeName=n2', 'Keep one'],
    ['NodeName=m RealMemory=64G', '65536'],
    ['NodeName=m Gres=gpu:a100:two', 'gpu:4'],
    ['NodeName=m CPUS=0', 'CPUs'],
    ['PartitionName=main Nodes=n1', 'Keep one'],
    ['PartitionName=p Nodes=n[1-3]', 'NodeName'],
    ['PartitionName=p Nodes=n1 MaxTme=5', 'MaxTime'],
    ['Include nodes.conf', 'Copy'],
    ['Include slurm.conf', 'Remove'],
  ])('of slurm.conf is refused: %s', ([line, fix]) => {
    const { location, hint } = refusal(() => siteScenario(`${CONF}${line}\n`));
    expect([location.file.endsWith('slurm.conf'), location.line, hint]).toEqual([
      true,
      3,
      expect.stringContaining(fix),
    ]);
  });

  test.for([
    ['qos.psv', 'normal|0\n', 1],
    ['qos.psv', 'Name|Priority|MaxWall\nnormal|0|\nhigh|1', 3],
    ['qos.psv', 'Name|MaxTRESPU\nnormal|cpu:64\n', 2],
    ['qos.psv', 'Name|Priority\nnormal|1\nnormal|2\n', 3],
    ['associations.psv', 'Account|User|Share\nlab|ada|many\n', 2],
    ['associations.psv', 'Account|ParentName\na|b\nb|a\n', 2],
    ['reservations.txt', '\nReservationName=r StartTime=soon EndTime=5 Nodes=n1\n', 2],
    ['reservations.txt', 'ReservationName=r StartTime=5 Nodes=n1\n', 1],
    ['events.psv', 'NodeName|TimeStart|TimeEnd\nn1|9|5\n', 2],
  ])('of %s is refused: %j', ([name, text, line]) => {
    const { location, hint } = refusal(() => siteScenario({ 'slurm.conf': CONF, [name]: text }));
    expect([location.file.endsWith(name), location.line, hint.length > 0]).toEqual([true, line, true]);
  });

  test('never gives anything but a site or a message', () => {
    const files = {
      'slurm.conf': `${CONF}PriorityWeightTRES=CPU=1\nNodeName=g Gres=gpu:t4:1 State=DOWN\nSchedulerParameters=bf_window=60`,
      'qos.psv': 'Name|Priority|MaxTRESPU|Preempt\nnormal|0|cpu=4|low\n',
      'associations.psv': 'Account|ParentName|User|Share\nroot|||1\nlab|root||parent\nlab||ada|2\n',
      'reservations.txt':
        'ReservationName=r StartTime=2023-11-15T00:00:00 EndTime=2023-11-15T01:00:00 Nodes=n[1-2] Flags=DAILY',
    };
    const workload = [{ file: scratchFiles({ 'sacct.psv': sacctOf([{}]) })('sacct.psv') }];
    const edit = fc.tuple(
      fc.constantFrom(...Object.keys(files)),
      fc.nat(),
      fc.nat(6),
      fc.constantFrom('', '=', '|', '\n', '[', '"', ',', '0', ' ', '\\', '__proto__'),
    );
    const property = fc.property(edit, ([name, position, length, inserted]) => {
      const at = position % files[name].length;
      const text = files[name].slice(0, at) + inserted + files[name].slice(at + length);
      try {
        expect(
          scenarioFromData({ version: 1, site: { files: { ...files, [name]: text } }, workload }).site.nodes,
        ).not.toEqual([]);
      } catch (thrown) {
        expect(thrown, text).toBeInstanceOf(InputError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('the jobs', () => {
  test.for([[{ partition: 'gone' }], [{ cpus: 5 }], [{ tres: 'gres/gpu=1' }], [{ features: 'fat' }]])(
    '%j is refused with its line',
    ([job]) => {
      expect(refusal(() => siteScenario(CONF, [{}, job])).location.line).toBe(3);
    },
  );

  test('the rows of a requeued job are one job, but a reused id is another', () => {
    const { workload } = siteScenario(CONF, [
      { id: 7, state: 'PREEMPTED', start: 5, run: 20 },
      { id: 7, state: 'NODE_FAIL', at: 30, start: 200, run: 90 },
      { id: 7, at: 300, start: 500, run: 80 },
      { id: 7, at: 9000, start: 9000, run: 1 },
      { id: 8, state: 'PREEMPTED', start: 0, run: 60 },
      { id: 8, state: 'PREEMPTED', at: 70, start: 200, run: 10 },
    ]);
    expect(
      [0, 1, 2].map((task) => [
        workload.taskName(task),
        workload.submitUs(task) / 1e6,
        workload.durationUs(task) / 1e6,
      ]),
    ).toEqual([
      ['7', 0, 80],
      ['7#2', 9000, 1],
      ['8', 0, 60],
    ]);
    expect([...workload.histories[0].recordedWaitsUs]).toEqual([500e6, 0, 200e6]);
  });

  test('generated tasks go to the default partition', () => {
    const workload = [{ bag: { count: 3, cores: 4, duration: 100 } }];
    expect(runSite(CONF, [{}], { workload }).starts).toEqual([0, 0, 100]);
  });
});

describe('changes', () => {
  const conf =
    'NodeName=c[08-09] CPUs=4\nNodeName=c10 CPUs=8\nPartitionName=p Nodes=c[08-09]\nPartitionName=q Nodes=c10\nAccountingStoragePass=secret';
  const load = (...set) => {
    const path = scratchFiles({ 'slurm.conf': conf, 'sacct.psv': sacctOf([{}]) });
    return loadScenario(path('sacct.psv'), { set: [`site=${path()}`, ...set] });
  };
  const layout = ({ cluster, site }) =>
    site.partitions.map(({ nodes }) => nodes.map((node) => cluster.workers[node].name).join());

  test.for([
    ['site.nodes.c.add=2', ['c08,c09,c11,c12', 'c10']],
    ['site.nodes.c.count=1', ['c08', 'c10']],
    ['cluster.workers.1.count=2', ['c08,c09', 'c10,c11']],
    ['site.nodes.fat={ like: c-2, count: 2, CPUs: 64 }', ['c08,c09', 'c10,fat1,fat2']],
    ['site.partitions.all.Nodes=ALL', ['c08,c09', 'c10', 'c08,c09,c10']],
  ])('%s gives the partitions %j, also once saved', ([flag, partitions]) => {
    const { scenario, saved } = load(flag);
    expect(layout(scenario)).toEqual(partitions);
    expect(scenarioFromData(JSON.parse(JSON.stringify(saved))).site).toEqual(scenario.site);
    expect(JSON.stringify(saved)).not.toContain('secret');
  });

  test.for([
    'site.nodes.gpu.count=1',
    'site.nodes.c.CPU=1',
    'site.nodes.c.prize=1',
    'site.partitions.r.MaxTime=1',
    'site.partitions.p.MaxTime=soon',
    'site.settings.Preemption=on',
    'site.qos.high.Priority=1',
    'site.accounts.lab.Share=1',
  ])('%s is refused', (flag) => expect(refusal(() => load(flag)).location.file).toBe(`--set ${flag}`));

  test('another queue takes only the nodes', () => {
    const { site, cluster } = load('scheduler.queue=easy').scenario;
    expect([site, cluster.workers.length]).toEqual([undefined, 3]);
  });
});

test('a site can be explored', () => {
  const site = 'scenarios/examples/small-site';
  const words = ['explore', `${site}/sacct.psv`, '--site', site, '--seeds', '1..20', '--out', scratchFolder()];
  expect(clustersim(words).status).toBe(0);
});
