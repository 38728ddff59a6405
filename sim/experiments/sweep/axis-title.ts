import { type DataObject, isDataObject } from '../../input/data-document.js';
import { escapeControls } from '../../input/quote.js';
import { capitalized, wordsOfKey } from '../../input/text/words.js';
import type { Axis } from './axis.js';
import { scaleOf } from './scale.js';

/** What to call each varied path in the middle of a sentence. */
export type AxisNames = ReadonlyMap<string, string>;

const PLAIN_PATH = /^[a-z][a-zA-Z0-9]*(\.[a-zA-Z0-9]+)*$/;
const LIST_ENTRY = /^(cluster\.workers|workload|faults)\.(\d+)\.(.*)$/;
const SECTION = /^(cluster|scheduler)\./;

/** Where the keys do not speak for themselves. A list's position is left out. */
const NAMES: ReadonlyMap<string, string> = new Map([
  ['cluster.workers.count', 'workers'],
  ['cluster.workers.cores', 'cores per worker'],
  ['cluster.workers.memory', 'memory per worker'],
  ['cluster.workers.disk', 'disk per worker'],
  ['cluster.workers.gpus', 'GPUs per worker'],
  ['cluster.workers.speed', 'worker speed'],
  ['cluster.workers.elastic.min', 'fewest workers'],
  ['cluster.workers.elastic.max', 'most workers'],
  ['scheduler.queue', 'queue policy'],
  ['scheduler.placement', 'placement policy'],
  ['workload.bag.count', 'tasks'],
  ['workload.bag.duration', 'task duration'],
  ['workload.bag.cores', 'cores per task'],
  ['faults.at', 'time'],
  ['faults.for', 'duration'],
  ['faults.mtbf', 'mean time between failures'],
  ['faults.mttr', 'mean time to repair'],
]);

/** The unit of a bare number, by the end of its path. */
const BARE_UNITS: readonly (readonly [ending: RegExp, unit: string])[] = [
  [/(\.at|At|\.for|duration|latency|timeout|backoff|interval|\.every|\.limit|mtbf|mttr|warmUp|startUp|\.idle)$/, 's'],
  [/(Duration|Timeout|Backoff|Start|Poll|perInput|perResult)$/, 's'],
  [/(memory|disk|outputSize|output\.size)$/, 'B'],
  [/(bandwidth|uplink)$/, 'B/s'],
];

function entriesOf(scenario: DataObject, list: string): unknown[] {
  const entries = list
    .split('.')
    .reduce<unknown>((data, key) => (isDataObject(data) ? data[key] : undefined), scenario);
  return Array.isArray(entries) ? entries : [];
}

/** Which entry of a list is meant, if there is any doubt. */
function whichEntry(scenario: DataObject, list: string, position: number): string {
  const entries = entriesOf(scenario, list);
  if (list === 'faults') {
    return entries.length > 1 ? ` of fault ${position}` : ' of the fault';
  }
  if (entries.length <= 1) {
    return '';
  }
  if (list === 'workload') {
    return ` in source ${position}`;
  }
  const names = entries.map((group) => (isDataObject(group) ? group.name : undefined));
  const name = names[position];
  const isTelling = typeof name === 'string' && names.indexOf(name) === names.lastIndexOf(name);
  return isTelling ? ` in group "${name}"` : ` in group ${position}`;
}

function wordsOfPath(path: string): string {
  return path.split('.').map(wordsOfKey).join(' ');
}

function nameOf(path: string, scenario: DataObject): string {
  if (!PLAIN_PATH.test(path)) {
    return path;
  }
  const [, list, position, rest] = LIST_ENTRY.exec(path) ?? [];
  if (list === undefined || rest === undefined) {
    return NAMES.get(path) ?? wordsOfPath(path.replace(SECTION, ''));
  }
  return (NAMES.get(`${list}.${rest}`) ?? wordsOfPath(rest)) + whichEntry(scenario, list, Number(position));
}

export function axisNames({ axes, scenario }: { axes: readonly Axis[]; scenario: DataObject }): AxisNames {
  return new Map(axes.map(({ path }) => [path, nameOf(path, scenario)]));
}

export function axisName(path: string, names: AxisNames): string {
  return escapeControls(names.get(path) ?? path);
}

/** Labels keep the units that they were written with, but amounts on a scale need theirs in the title. */
export function axisTitle(axis: Axis, names: AxisNames, shows: 'labels' | 'amounts'): string {
  const writtenUnit = scaleOf(axis)?.unit;
  const bareUnit = writtenUnit === '' ? BARE_UNITS.find(([ending]) => ending.test(axis.path))?.[1] : undefined;
  const unit = bareUnit ?? (shows === 'amounts' ? writtenUnit : undefined);
  return capitalized(axisName(axis.path, names)) + (unit ? ` (${unit})` : '');
}
