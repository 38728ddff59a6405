import { BYTES_PER_MIB } from '../../../src/slurm/tres.js';
import type { DataObject, Place } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { NO_BEARING_ON_NODE } from './conf.js';
import type { ConfLine } from './conf-lines.js';
import type { SiteKeys } from './schema.js';
import { changesAt, errorAt, type Omissions, type Setting, Settings } from './settings.js';
import { parseCount, parseHostList, parseMib } from './values.js';

interface Hardware {
  readonly cores: number;
  readonly memoryBytes: number;
  readonly gpus: number;
  readonly gpuTypes: readonly string[];
  readonly features: readonly string[];
  readonly weight: number;
  readonly isDown: boolean;
}

/** Consecutive nodes that are alike, and whose names begin alike. */
export interface NodeGroup extends Hardware {
  readonly name: string;
  /** As the files have them. */
  readonly hosts: readonly string[];
  /** A node that a scenario adds joins the partitions of this one. */
  readonly model: string;
  readonly settings: readonly Setting[];
  /** What the scenario gives as keys of its workers. */
  readonly workerKeys: DataObject;
}

const STATES = ['UNKNOWN', 'IDLE', 'CLOUD', 'DOWN', 'DRAIN', 'FAIL', 'FAILING', 'FUTURE'];
/** Those of a node's keys that a worker does not have too. */
const SLURM_KEYS = [
  'CPUs',
  'Procs',
  'Boards',
  'Sockets',
  'SocketsPerBoard',
  'CoresPerSocket',
  'ThreadsPerCore',
  'CoreSpecCount',
  'CpuSpecList',
  'RealMemory',
  'MemSpecLimit',
  'Gres',
  'Weight',
  'State',
];

function readGpus(settings: Settings): Pick<Hardware, 'gpus' | 'gpuTypes'> {
  const setting = settings.find('Gres') as Setting;
  const entries = (settings.text('Gres') ?? '')
    .replace(/\([^)]*\)/g, '')
    .split(',')
    .filter((entry) => entry !== '');
  const types = new Set<string>();
  let gpus = 0;
  for (const entry of entries) {
    const [, type, count = '1'] = /^gpu(?::(?!\d+$)([^:]+))?(?::(\d{1,6}))?$/i.exec(entry) ?? [
      undefined,
      undefined,
      '0',
    ];
    if (count === '0' && /^gpu(?::|$)/i.test(entry) && !/:0$|no_consume/.test(entry)) {
      throw errorAt(setting, `${quote(entry)} is not a count of GPUs`, 'Write gpu:4 or gpu:a100:4.');
    }
    if (count === '0' && !entry.endsWith(':0')) {
      settings.omissions.add(setting, entry);
    }
    gpus += Number(count);
    if (type !== undefined) {
      types.add(type.toLowerCase());
    }
  }
  if (types.size > 1) {
    settings.omissions.add(setting);
  }
  return { gpus, gpuTypes: [...types] };
}

function readHardware(lineSettings: readonly Setting[], omissions: Omissions): Hardware {
  const settings = new Settings(lineSettings, omissions);
  const count = (keys: string): number | undefined => settings.get(keys, parseCount);
  const threads = count('ThreadsPerCore') ?? 1;
  const [perBoard, sockets, boards = 1] = [count('SocketsPerBoard'), count('Sockets'), count('Boards')];
  const product =
    (perBoard === undefined ? (sockets ?? boards) : perBoard * boards) * (count('CoresPerSocket') ?? 1) * threads;
  const specialised = (count('CoreSpecCount') ?? 0) * threads;
  const setAside = settings.get('CpuSpecList', (list) => parseHostList(`[${list}]`).length) ?? specialised;
  const [state = 'UNKNOWN'] = settings.choices('State', STATES);
  const hardware = {
    cores: (count('CPUs|Procs') ?? product) - setAside,
    memoryBytes:
      ((settings.get('RealMemory', parseMib) ?? 1) - (settings.get('MemSpecLimit', parseMib) ?? 0)) * BYTES_PER_MIB,
    ...readGpus(settings),
    features: settings.list('Features|Feature'),
    weight: count('Weight') ?? 1,
    isDown: STATES.indexOf(state) >= STATES.indexOf('DOWN'),
  };
  settings.finish(NO_BEARING_ON_NODE);
  return hardware;
}

function prefixOf(host: string): string {
  return (
    /^\D*/
      .exec(host)?.[0]
      .replace(/[-_.]+$/, '')
      .replaceAll('.', '-') || 'node'
  );
}

function groupsInFiles(lines: readonly ConfLine[], omissions: Omissions): NodeGroup[] {
  const groups: (NodeGroup & { hosts: string[]; model: string })[] = [];
  const taken = new Set<string>();
  const prefixCounts = new Map<string, number>();
  let lastKind = '';
  for (const [head, ...settings] of lines) {
    const hardware = readHardware(settings, omissions);
    const hosts = new Settings([head], omissions).get('NodeName', parseHostList) ?? [];
    if (hosts.length === 0 || hardware.cores < 1 || hardware.memoryBytes < 1) {
      throw errorAt(
        head,
        'this line leaves jobs no node, no CPU or no memory',
        'Check NodeName, CPUs and RealMemory, and what is set aside of them.',
      );
    }
    const described = JSON.stringify(hardware);
    for (const host of hosts) {
      if (taken.has(host)) {
        throw errorAt(head, `the node ${quote(host)} is defined twice`, 'Keep one of its lines.');
      }
      taken.add(host);
      const prefix = prefixOf(host);
      if (prefix + described !== lastKind) {
        const number = (prefixCounts.get(prefix) ?? 0) + 1;
        prefixCounts.set(prefix, number);
        groups.push({
          ...hardware,
          name: number === 1 ? prefix : `${prefix}-${number}`,
          hosts: [],
          model: host,
          settings,
          workerKeys: {},
        });
        lastKind = prefix + described;
      }
      const group = groups.at(-1) as (typeof groups)[number];
      group.hosts.push(host);
      group.model = host;
    }
  }
  return groups;
}

type NodeChanges = NonNullable<SiteKeys['nodes']>[string];

/** Slurm's keys begin with a capital, and a worker's do not. */
function changed(
  group: NodeGroup,
  { count, add, like: _, ...keys }: NodeChanges,
  place: Place,
  omissions: Omissions,
): NodeGroup {
  if (count !== undefined && add !== undefined) {
    throw place.at('add').error('both "count" and "add" set the size of this group', 'Keep one of the two.');
  }
  for (const key of Object.keys(keys).filter((each) => /^[a-z]/.test(each))) {
    const meant = SLURM_KEYS.find((each) => [key, `${key}s`].some((form) => form.toLowerCase() === each.toLowerCase()));
    if (meant !== undefined) {
      throw place
        .at(key)
        .error(
          `${quote(key)} is not a key of a worker`,
          `Did you mean ${quote(meant)}? Slurm's keys begin with a capital.`,
        );
    }
  }
  const having = (initial: RegExp): DataObject =>
    Object.fromEntries(Object.entries(keys).filter(([key]) => initial.test(key)));
  const settings = [...group.settings, ...changesAt(having(/^[A-Z]/), place)];
  const size = add === undefined ? count : group.hosts.length + add;
  return {
    ...group,
    ...readHardware(settings, omissions),
    settings,
    workerKeys: { ...having(/^[^A-Z]/), ...(size !== undefined && { count: size }) },
  };
}

export function readNodeGroups(
  lines: readonly ConfLine[],
  changes: SiteKeys['nodes'],
  place: Place,
  omissions: Omissions,
): NodeGroup[] {
  const inFiles = groupsInFiles(lines, omissions);
  const groups = new Map(inFiles.map((group) => [group.name, group]));
  for (const [name, keys] of Object.entries(changes ?? {})) {
    const isNew = !groups.has(name);
    const wanted = isNew ? (keys.like ?? name) : name;
    const base = inFiles.find((group) => group.name === wanted);
    if (base === undefined) {
      const hint = `${suggest(
        wanted,
        inFiles.map((group) => group.name),
        'groups',
      )} A new group needs "like".`;
      throw place.at(name).error(`the site has no group of nodes named ${quote(wanted)}`, hint);
    }
    if (!isNew && keys.like !== undefined) {
      throw place
        .at(name, 'like')
        .error(`the site already has a group named ${quote(name)}`, 'Give the new group another name.');
    }
    groups.set(
      name,
      changed(
        isNew ? { ...base, name, hosts: [] } : base,
        isNew && keys.add === undefined ? { count: 1, ...keys } : keys,
        place.at(name),
        omissions,
      ),
    );
  }
  return [...groups.values()];
}

/** The group's own names, and then further numbers. */
export function hostsOf(group: NodeGroup, count: number, taken: Set<string>): string[] {
  const hosts = group.hosts.slice(0, count);
  const [, stem = '', digits = ''] = /^(.*?)(\d{0,9})$/.exec(group.hosts.at(-1) ?? group.name) ?? [];
  for (let number = Number(digits) + 1; hosts.length < count; number++) {
    const host = stem + String(number).padStart(digits.length, '0');
    if (!taken.has(host)) {
      taken.add(host);
      hosts.push(host);
    }
  }
  return hosts;
}
