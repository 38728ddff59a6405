import { expect, test } from 'vitest';
import { loadScenario } from '../../../../dist/sim/scenario/node/load-scenario.js';
import { refusal, scratchFiles } from '../../../support/inputs.js';
import { ORIGIN, runSite, sacctOf, siteScenario } from '../../../support/sites.js';

const CONF = 'NodeName=n[1-2] CPUs=4 RealMemory=4000\nPartitionName=main Nodes=n1\n';
const ENFORCING = `${CONF}AccountingStorageEnforce=limits\n`;
const TWO_PARTITIONS = `${CONF}PartitionName=debug Nodes=n2\n`;

function load(files, ...set) {
  const path = scratchFiles({ 'slurm.conf': CONF, 'sacct.psv': sacctOf([{}]), ...files });
  return loadScenario(path('sacct.psv'), { set: [`site=${path()}`, ...set] });
}

test.for([
  ['a copy', '1', '1', {}, [0, 0, 0]],
  ['nothing', '', '', {}, [0, 0, 0]],
  ['a limit of their own', '1', '2', {}, [0, 0, 100]],
  ['the old value under another', '2', '1', {}, [0, 100, 200]],
  ['a change of their own', '1', '1', { lab: { MaxJobs: 1 } }, [0, 100, 200]],
])('a raised limit, where the rows below hold %s', ([, ofLab, ofUser, others, starts]) => {
  const rows = `Account|ParentName|User|MaxJobs\nroot|||\nphys|root||1\nlab|phys||${ofLab}\nlab||ada|${ofUser}\n`;
  const site = { accounts: { phys: { MaxJobs: 5 }, ...others } };
  expect(runSite({ 'slurm.conf': ENFORCING, 'associations.psv': rows }, [{}, {}, {}], { site }).starts).toEqual(starts);
});

test('a row keeps its own resources, and inherits priority and default QOS', () => {
  const rows = 'Account|User|MaxTRES|Priority|QOS\nlab||cpu=1|7|normal\nlab|ada|cpu=1,node=2||+high\n';
  const site = { accounts: { lab: { MaxTRESPerJob: 'cpu=4' } } };
  const user = siteScenario({ 'slurm.conf': ENFORCING, 'associations.psv': rows }, [{}], { site }).site.associations.at(
    -1,
  );
  expect([user.limits.tres.MaxTRES, user.priority, user.defaultQos]).toEqual([{ node: 2 }, 7, undefined]);
});

const reserved = (keys) => ({ 'reservations.txt': `\nReservationName=class ${keys}\n` });
const HOUR = `StartTime=${ORIGIN} Duration=60`;
const LOCAL_LOG = sacctOf([{}]).replace(ORIGIN, '2023-11-14T22:14:00');
const LOCAL_HOUR = 'StartTime=2023-11-15T08:00:00 Duration=60 Nodes=n1';

test.for([
  [{ 'slurm.conf': TWO_PARTITIONS }, [], /no partition.*"main"/],
  [{ 'qos.psv': 'Name|Priority\nnormal|0\nhigh|1\n' }, [], /no QOS/],
  [{ 'qos.psv': 'Name|MaxJobsPU\nnormal|1\n' }, [], /AccountingStorageEnforce.*QOS normal/],
  [{}, ['site.qos.normal.MaxJobsPU=1', 'site.settings.AccountingStorageEnforce=none'], /QOS normal/],
  [
    { 'slurm.conf': TWO_PARTITIONS, 'sacct.psv': sacctOf([{ partition: 'main' }]) },
    ['site.nodes.n.add=1'],
    /"n".*"debug"/,
  ],
  [{}, ['site.nodes.n.add=1'], /"n" join no partition/],
  [reserved(`${HOUR} Nodes=n[1,9]`), [], /only those.*"class".*reservations.txt:2.*n9/],
  [reserved(`${HOUR} Nodes=n01`), [], /left out.*"class".*reservations.txt:2.*n01/],
  [reserved(LOCAL_HOUR), [], /UTC.*"class"/],
  [{ ...reserved(`${HOUR} Nodes=n1`), 'sacct.psv': LOCAL_LOG }, [], /UTC.*"class"/],
  [{ ...reserved(LOCAL_HOUR), 'sacct.psv': LOCAL_LOG }, [], undefined],
  [reserved(`${HOUR} Nodes=n2`), ['site.nodes.n.count=1', 'site.qos.normal.MaxJobsPU=-1'], undefined],
])('%j with %j has the note %s', ([files, set, note]) => {
  expect(load(files, ...set).notes).toEqual(note === undefined ? [] : [expect.stringMatching(note)]);
});

test("a reservation's Duration is in minutes", () => {
  expect(load(reserved(`${HOUR} Nodes=ALL`)).scenario.site.reservations).toEqual([
    { name: 'class', nodes: [0, 1], startUs: 0, endUs: 3600e6 },
  ]);
});

test.for([
  ['site.qos.normal.MaxJobsPU=1', 'AccountingStorageEnforce=limits'],
  ['site.accounts.lab.MaxWall=1h', 'AccountingStorageEnforce=limits'],
  ['site.nodes.n.RealMemory=512G', '524288'],
  ['site.nodes.n.cpus=8', '"CPUs"'],
])('%s is refused with the fix %s', ([flag, fix]) => {
  const { location, hint } = refusal(() => load({ 'associations.psv': 'Account|User\nlab|\n' }, flag));
  expect([location.file, hint]).toEqual([`--set ${flag}`, expect.stringContaining(fix)]);
});
