import type { Outage, Site, SiteNode } from '../../../src/slurm/site.js';
import type { DataObject } from '../../input/data-document.js';
import { printable, quote } from '../../input/quote.js';
import { listSome } from '../../input/text/quantities.js';
import type { WorkerConfig } from '../scenario.js';
import { type ImportedSource, isJobLog } from '../workload/imported-file.js';
import type { Source } from '../workload/source-schema.js';
import { readAssociations } from './associations.js';
import type { NodeGroup } from './node-groups.js';
import type { NodeNames } from './node-names.js';
import type { OpenSite } from './open-site.js';
import { otherSchedulerIn } from './other-schedulers.js';
import { readPartitions } from './partitions.js';
import { readQoses } from './qos.js';
import { Settings, type Unmodelled } from './settings.js';
import { readOutages, readReservations, type SpellContext } from './spells.js';
import { checkUnenforcedLimits } from './unenforced-limits.js';

/** A site as a run has it. */
export interface ScenarioSite extends Site {
  readonly unmodelled: readonly Unmodelled[];
}

const MOST_LISTED = 20;

/** Of the first log that has dates. */
export function datesOf(
  sources: readonly Source[],
  imports: ReadonlyMap<number, ImportedSource>,
): SpellContext['dates'] {
  for (const [position, { contents }] of imports) {
    if (isJobLog(contents) && contents.originUs !== undefined) {
      const lastUs = contents.jobs.reduce((last, job) => Math.max(last, job.submitUs + job.durationUs), 0);
      return {
        originUs: contents.originUs - (sources[position]?.at ?? 0),
        endUs: contents.originUs + lastUs,
        isLocal: contents.hasLocalTimes === true,
      };
    }
  }
  return undefined;
}

function nodeOf({ capacity, features }: WorkerConfig, group: NodeGroup): SiteNode {
  const memoryBytes = capacity.memoryBytes === Infinity ? group.memoryBytes : capacity.memoryBytes;
  return {
    cores: capacity.cores,
    memoryBytes,
    gpus: capacity.gpus,
    gpuTypes: group.gpuTypes,
    features,
    weight: group.weight,
  };
}

/** The nodes that `slurm.conf` itself keeps out of service. */
function standingOutage({ conf, omissions }: OpenSite, names: NodeNames): Outage {
  const listed = conf.downNodes.flatMap((line) => new Settings(line, omissions).get('DownNodes', names.existing) ?? []);
  const marked = [...names.groups.keys()].filter((node) => names.groups[node]?.isDown);
  return { nodes: [...listed, ...marked], startUs: 0, endUs: Infinity, stopsJobs: false };
}

function notesOn(unmodelled: readonly Unmodelled[]): string[] {
  const named = unmodelled.map(({ setting, file, line }) => `${setting} (${file}${line === null ? '' : `:${line}`})`);
  return named.length === 0
    ? []
    : [`These settings may affect scheduling, and are not modelled: ${listSome(named, MOST_LISTED)}.`];
}

function notesOnAddedNodes(names: NodeNames, { partitions }: Site): string[] {
  const addedTo = (nodes: readonly number[]): Set<NodeGroup> =>
    new Set(nodes.filter((node) => names.isAdded(node)).map((node) => names.groups[node] as NodeGroup));
  const gains = partitions.map(({ name, nodes }) => ({ name, groups: addedTo(nodes) }));
  return [...addedTo([...names.hosts.keys()])].map((group) => {
    const joined = gains.filter(({ groups }) => groups.has(group)).map(({ name }) => quote(name));
    const where =
      joined.length === 0
        ? 'no partition'
        : `the partition${joined.length > 1 ? 's' : ''} ${listSome(joined, MOST_LISTED)}`;
    return `The nodes added to the group ${quote(group.name)} join ${where}. To choose, set site.partitions.NAME.Nodes.`;
  });
}

/** It gives no site if the scenario has chosen another scheduler for its nodes. */
export function buildSite(
  site: OpenSite,
  names: NodeNames,
  workers: readonly WorkerConfig[],
  dates: SpellContext['dates'],
  scenario: DataObject,
): { site: ScenarioSite | undefined; notes: Set<string> } {
  const other = otherSchedulerIn(scenario);
  if (other !== undefined) {
    return {
      site: undefined,
      notes: new Set([`"${other}" is set, so the site gives only its nodes: no partitions, priorities or limits.`]),
    };
  }
  const { keys, place, conf, files, omissions } = site;
  const { name: cluster, defaults, ...settings } = site.settings;
  const notes = [...site.notes];
  names.defineSets(conf.nodeSets, omissions);
  const nodes = workers.map((worker, node) => nodeOf(worker, names.groups[node] as NodeGroup));
  const qoses = readQoses(files['qos.psv'], keys.qos, place.at('qos'), defaults.preemptMode, omissions);
  const spells: SpellContext = { nodes: names, omissions, notes, dates, cores: nodes.map(({ cores }) => cores) };
  const qosNames = qoses.map(({ name }) => name);
  const built: Site = {
    ...settings,
    nodes,
    qoses,
    partitions: readPartitions(conf.partitions, keys.partitions, place.at('partitions'), {
      nodes: names,
      defaults,
      qosNames,
      omissions,
    }),
    associations: readAssociations(files['associations.psv'], keys.accounts, place.at('accounts'), {
      cluster,
      omissions,
      notes,
    }),
    reservations: readReservations(files['reservations.txt'], spells),
    outages: [standingOutage(site, names), ...readOutages(files['events.psv'], spells)].filter(
      (each) => each.nodes.length > 0,
    ),
  };
  const lacking = new Set(
    built.associations.flatMap(({ defaultQos }) => defaultQos ?? []).filter((name) => !qosNames.includes(name)),
  );
  if (lacking.size > 0) {
    notes.push(
      `qos.psv lacks the default QOS of some associations: ${listSome([...lacking].map(printable), MOST_LISTED)}.`,
    );
  }
  notes.push(...checkUnenforcedLimits(site, built), ...notesOnAddedNodes(names, built));
  const unmodelled = omissions.all;
  return { site: { ...built, unmodelled }, notes: new Set([...notes, ...notesOn(unmodelled)]) };
}
