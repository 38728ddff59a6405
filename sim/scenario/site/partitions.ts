import type { Access, Partition, PreemptMode } from '../../../src/slurm/site.js';
import type { Place } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import type { ConfLine } from './conf-lines.js';
import type { NodeNames } from './node-names.js';
import type { SiteKeys } from './schema.js';
import { changesAt, errorAt, type Omissions, type Setting, Settings } from './settings.js';
import { parseCount, parseLimit, parseSecondsUs, parseSlurmTimeUs, parseTresWeights, parseYesNo } from './values.js';

/** These decide who may submit, and what a job asks for by default. A log shows the outcome. */
const NO_BEARING =
  /^(?:allocnodes|allowgroups|alternate|cpubind|def(?:aulttime|cpuper.*|memper.*)|disablerootjobs|hidden|maxmemper.*|powerdownonidle|reqresv|resumetimeout|rootonly|suspendtimeout)$/;

/** What a partition has unless it says otherwise. */
export interface PartitionDefaults {
  readonly preemptMode: PreemptMode;
  readonly isExclusive: boolean;
  readonly prefersLeastLoaded: boolean;
}

/** Suspension is not modelled, so a job that would be suspended runs on. */
export function readPreemptMode(settings: Settings): PreemptMode | undefined {
  const modes = settings.choices(
    'PreemptMode',
    ['off', 'requeue', 'cancel', 'cluster'],
    ['suspend', 'gang', 'within', 'priority'],
  );
  const isSuspended = settings.list('PreemptMode').some((mode) => mode.toLowerCase() === 'suspend');
  return isSuspended ? 'off' : (modes.find((mode) => mode !== 'cluster') as PreemptMode | undefined);
}

function readAccess(settings: Settings, what: string): Access {
  const names = (key: string): string[] => settings.list(key).map((name) => name.toLowerCase());
  const allowed = names(`Allow${what}`);
  return {
    allowed: allowed.length === 0 || allowed.includes('all') ? undefined : allowed,
    denied: names(`Deny${what}`),
  };
}

function isExclusive(settings: Settings): boolean {
  const sharing = settings.text('OverSubscribe|Shared')?.toUpperCase();
  const exclusive = settings.text('Exclusive')?.toUpperCase();
  settings.omit('OverSubscribe|Shared', /^(?:no|exclusive|force:1|yes:1)$/i);
  settings.omit('Exclusive', /^(?:no|node)$/i);
  return sharing === 'EXCLUSIVE' || exclusive === 'NODE';
}

function readPartition(name: string, settings: Settings, nodes: NodeNames, defaults: PartitionDefaults): Partition {
  const priority = settings.get('Priority', parseCount) ?? 1;
  const [state] = settings.choices('State', ['UP', 'DOWN', 'DRAIN', 'INACTIVE']);
  settings.omit('ExclusiveUser|ExclusiveTopo|SelectTypeParameters|OverTimeLimit|Topology');
  settings.omit('MaxCPUsPerNode|MaxCPUsPerSocket|SuspendTime', /^(?:unlimited|infinite|-1)$/i);
  return {
    name,
    nodes: settings.get('Nodes', nodes.members) ?? [],
    // A partition that drains still starts the jobs that it has.
    isUp: state !== 'DOWN' && state !== 'INACTIVE',
    tier: settings.get('PriorityTier', parseCount) ?? priority,
    jobFactor: settings.get('PriorityJobFactor', parseCount) ?? priority,
    maxTimeUs: settings.timeUs('MaxTime', parseSlurmTimeUs) || Infinity,
    minNodes: settings.get('MinNodes', parseCount) ?? 0,
    maxNodes: settings.get('MaxNodes', parseLimit) ?? Infinity,
    isExclusive: isExclusive(settings) || defaults.isExclusive,
    prefersLeastLoaded: (settings.get('LLN', parseYesNo) ?? false) || defaults.prefersLeastLoaded,
    preemptMode: readPreemptMode(settings) ?? defaults.preemptMode,
    graceUs: settings.timeUs('GraceTime', parseSecondsUs) ?? 0,
    qos:
      settings
        .text('QOS')
        ?.toLowerCase()
        .replace(/^n\/a$/, '') || undefined,
    accounts: readAccess(settings, 'Accounts'),
    qoses: readAccess(settings, 'Qos'),
    billingWeights: settings.get('TRESBillingWeights', parseTresWeights),
  };
}

interface PartitionContext {
  readonly nodes: NodeNames;
  readonly defaults: PartitionDefaults;
  readonly qosNames: readonly string[];
  readonly omissions: Omissions;
}

/** The default comes first. */
export function readPartitions(
  lines: readonly ConfLine[],
  changes: SiteKeys['partitions'],
  place: Place,
  { nodes, defaults, qosNames, omissions }: PartitionContext,
): Partition[] {
  const byName = new Map<string, readonly Setting[]>();
  for (const [head, ...settings] of lines) {
    if (byName.has(head.value) || head.value === '') {
      throw errorAt(
        head,
        `the partition ${quote(head.value)} has no name of its own`,
        'Keep one line for each partition.',
      );
    }
    byName.set(head.value, settings);
  }
  for (const [name, keys] of Object.entries(changes ?? {})) {
    if (!byName.has(name) && keys.Nodes === undefined) {
      const hint = `${suggest(name, [...byName.keys()], 'partitions')} A new partition needs "Nodes".`;
      throw place.at(name).error(`the site has no partition ${quote(name)}`, hint);
    }
    byName.set(name, [...(byName.get(name) ?? []), ...changesAt(keys, place.at(name))]);
  }
  const partitions: Partition[] = [];
  for (const [name, own] of byName) {
    const settings = new Settings(own, omissions);
    const partition = readPartition(name, settings, nodes, defaults);
    if (partition.qos !== undefined && !qosNames.includes(partition.qos)) {
      omissions.add(settings.find('QOS') as Setting);
    }
    partitions[settings.get('Default', parseYesNo) ? 'unshift' : 'push'](partition);
    settings.finish(NO_BEARING);
  }
  return partitions;
}
