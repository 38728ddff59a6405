import type { DataObject, Place } from '../../input/data-document.js';
import { isDataObject, valueAt } from '../../input/data-document.js';
import type { InputLocation } from '../../input/input-error.js';
import { InputError } from '../../input/input-error.js';
import { slipFor } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { validate } from '../../input/validate.js';
import type { ScenarioEnvironment } from '../environment.js';
import { expandShorthand, type Layer, type LayeredDocument, mergingLayer } from '../layers.js';
import { type ClusterSettings, readClusterSettings } from './cluster-settings.js';
import { type Conf, sortLines, textToSave } from './conf.js';
import { readConfLines } from './conf-lines.js';
import { folderOfTexts, type SiteFile, type SiteFolder } from './files.js';
import { type NodeGroup, readNodeGroups } from './node-groups.js';
import { type SiteKeys, siteKeysSchema } from './schema.js';
import { changesAt, Omissions, Settings } from './settings.js';

const OTHER_FILES = ['associations.psv', 'qos.psv', 'reservations.txt', 'events.psv'] as const;

/** A site whose nodes are known. The rest is read once the run's workers and dates are. */
export interface OpenSite {
  readonly keys: SiteKeys;
  readonly place: Place;
  readonly conf: Conf;
  readonly files: Readonly<Partial<Record<(typeof OTHER_FILES)[number], SiteFile>>>;
  readonly settings: ClusterSettings;
  readonly groups: readonly NodeGroup[];
  readonly omissions: Omissions;
  readonly notes: readonly string[];
  /** The value of `site` that gives the same from any folder. */
  readonly saved: DataObject;
}

function folderOf(keys: SiteKeys, merged: LayeredDocument, environment: ScenarioEnvironment): SiteFolder {
  const place = merged.top.at('site', 'folder');
  if (keys.folder !== undefined && environment.siteFolder === undefined) {
    throw place.error('no folder can be read here', 'Give the texts of its files under "site.files".');
  }
  const reference = { path: keys.folder ?? '', folder: merged.folderOf(place.path), sha256: undefined, place };
  const folder =
    (keys.folder === undefined ? undefined : environment.siteFolder?.(reference)) ?? folderOfTexts(keys.files ?? {});
  if (!folder.names.includes('slurm.conf')) {
    const hint =
      keys.folder === undefined ? 'Name its folder with --site or "site.folder".' : 'Copy it there from /etc/slurm.';
    throw place.error('the site has no slurm.conf', hint);
  }
  return folder;
}

/** A file that was meant for the site would otherwise be passed over in silence. */
function notesOnNames({ names }: SiteFolder): string[] {
  const missing = OTHER_FILES.filter((name) => !names.includes(name));
  return names.flatMap((name) => {
    const meant =
      missing.find((wanted) => name.toLowerCase().split('.')[0] === wanted.split('.')[0]) ?? slipFor(name, missing);
    return meant === undefined
      ? []
      : [`The site's file ${quote(name)} is not read. If it is meant to be, name it ${meant}.`];
  });
}

/** Nothing if the scenario has no site. */
export function openSite(merged: LayeredDocument, environment: ScenarioEnvironment): OpenSite | undefined {
  if (merged.data.site === undefined) {
    return undefined;
  }
  const place = merged.top.at('site');
  const given = expandShorthand(merged.data.site, ['site']);
  const keys = validate(siteKeysSchema, given, place);
  const folder = folderOf(keys, merged, environment);
  const lines = readConfLines(folder);
  const conf = sortLines(lines);
  if (conf.nodes.length === 0 || conf.partitions.length === 0) {
    const problem = `there is no ${conf.nodes.length === 0 ? 'NodeName' : 'PartitionName'} line`;
    const hint =
      'Copy all of slurm.conf, with the files that it includes. What "scontrol show config" prints will not do.';
    throw new InputError(problem, hint, { file: folder.read('slurm.conf').file });
  }
  const omissions = new Omissions();
  const others = OTHER_FILES.filter((name) => folder.names.includes(name)).map(
    (name) => [name, folder.read(name)] as const,
  );
  const { folder: _, ...changes } = given as DataObject;
  const texts = Object.fromEntries(others.map(([name, file]) => [name, file.lines.join('\n')]));
  return {
    keys,
    place,
    conf,
    files: Object.fromEntries(others),
    settings: readClusterSettings(
      new Settings([...conf.cluster, ...changesAt(keys.settings, place.at('settings'))], omissions),
    ),
    groups: readNodeGroups(conf.nodes, keys.nodes, place.at('nodes'), omissions),
    omissions,
    notes: notesOnNames(folder),
    saved: { ...changes, files: { 'slurm.conf': textToSave(lines), ...texts } },
  };
}

/** The site's nodes as groups of workers. It lies under the scenario, as a profile does. */
export function workersLayer({ groups, settings, place }: OpenSite): Layer {
  const workers = groups.map(({ name, hosts, cores, memoryBytes, gpus, features, gpuTypes }) => ({
    name,
    count: hosts.length,
    cores,
    ...(settings.tracksMemory && { memory: memoryBytes }),
    gpus,
    features: [...new Set([...features, ...gpuTypes])],
  }));
  return mergingLayer({ cluster: { workers } }, () => place.error('').location as InputLocation, undefined);
}

/** What `site.nodes` says of the workers. It lies over all else. */
export function nodeChangesLayer({ groups, place }: OpenSite): Layer {
  let listed: unknown[] = [];
  const groupAt = (position: unknown): NodeGroup | undefined =>
    groups.find(({ name }) => name === valueAt(listed, [Number(position), 'name']));
  return {
    folder: undefined,
    holds: ([top, list, position, key]) =>
      top === 'cluster' &&
      list === 'workers' &&
      key !== undefined &&
      Object.hasOwn(groupAt(position)?.workerKeys ?? {}, key),
    locate: ([, , position, ...rest]) =>
      place.at('nodes', groupAt(position)?.name ?? '', ...rest).error('').location as InputLocation,
    apply(below: DataObject): DataObject {
      const workers = valueAt(below, ['cluster', 'workers']);
      if (!Array.isArray(workers) || !workers.every(isDataObject)) {
        return below;
      }
      listed = workers;
      const changed = workers.map((group, position) => ({ ...group, ...groupAt(position)?.workerKeys }));
      return { ...below, cluster: { ...(below.cluster as DataObject), workers: changed } };
    },
  };
}

/** Workers that are just what the site gives are not saved, so that a change to the saved site still changes them. */
export function savedKeysOf(site: OpenSite, { cluster }: DataObject): DataObject {
  const { workers, ...rest } = cluster as DataObject;
  const ofSite = nodeChangesLayer(site).apply(workersLayer(site).apply({}));
  const isOfSite = JSON.stringify(workers) === JSON.stringify(valueAt(ofSite, ['cluster', 'workers']));
  return { site: site.saved, cluster: isOfSite ? rest : cluster };
}
