import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { checkedCores } from '../cells/cell.js';
import { BYTES_PER_UNIT, countHosts } from '../cells/resources.js';
import type { JobRequest } from '../job-log.js';
import { ONLY_CORES } from '../job-log.js';
import type { PbsRecord } from './record.js';

const SIZE = /^(\d+(?:\.\d+)?)([kmgtp]?)([bw]?)$/i;
const BYTES_PER_PREFIX: Readonly<Record<string, number>> = {
  '': 1,
  k: BYTES_PER_UNIT.KiB,
  m: BYTES_PER_UNIT.MiB,
  g: BYTES_PER_UNIT.GiB,
  t: BYTES_PER_UNIT.TiB,
  p: BYTES_PER_UNIT.TiB * BYTES_PER_UNIT.KiB,
};
const BYTES_PER_WORD = 8;
/** Torque lists cores as n1/0+n1/1 or n1/0-3,8, and PBS Pro gives a count as n1/0*4. */
const HOST = /^([^/*]+)(?:\/(\d+(?:[-,]\d+)*))?(?:\*(\d+))?$/;

function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) {
    throw new InputError(`${quote(text)} is not a count`, 'Write a whole number.');
  }
  return checkedCores(Number(text), text);
}

function parseSizeBytes(text: string): number {
  const [, amount, prefix = '', unit = ''] = SIZE.exec(text.toLowerCase()) ?? [];
  if (amount === undefined) {
    throw new InputError(`${quote(text)} is not an amount of memory`, 'Write an amount such as 4gb or 512000kb.');
  }
  return Math.round(Number(amount) * (BYTES_PER_PREFIX[prefix] as number) * (unit === 'w' ? BYTES_PER_WORD : 1));
}

function parseHosts(text: string): { hosts: number; slots: number } {
  const hosts = new Set<string>();
  let slots = 0;
  for (const entry of text.split('+')) {
    const [, host, indices = '0', multiple] = HOST.exec(entry) ?? [];
    if (host === undefined) {
      throw new InputError(`${quote(entry)} is not a host with its cores`, 'PBS writes n1/0+n1/1, n1/0-7 or n1/0*8.');
    }
    hosts.add(host);
    slots += multiple === undefined ? countHosts(`[${indices}]`) : Number(multiple);
  }
  return { hosts: hosts.size, slots: checkedCores(slots, text) };
}

/** A total over Torque's list of nodes, such as 2:ppn=8:gpus=1+big3:ppn=4. */
function totalOverNodes(text: string, key: string, usual: number): number {
  const total = text.split('+').reduce((sum, group) => {
    const [nodes = '', ...properties] = group.split(':');
    const each = properties.find((property) => property.startsWith(`${key}=`))?.slice(key.length + 1);
    return sum + (/^\d+$/.test(nodes) ? Number(nodes) : 1) * (each === undefined ? usual : parseCount(each));
  }, 0);
  return checkedCores(total, text);
}

/** What the job was given or, where that is more, what it asked for. Undefined if the record shows neither. */
export function readCores(record: PbsRecord): number | undefined {
  const counts = [
    record.get('exec_host', parseHosts)?.slots ??
      record.get('Resource_List.nodes', (text) => totalOverNodes(text, 'ppn', 1)),
    // On a Cray, the host is only the one that launches the job.
    ...['ncpus', 'procs', 'mppwidth'].map((key) => record.get(`Resource_List.${key}`, parseCount)),
  ];
  return Math.max(...counts.map((cores) => cores ?? 0)) || undefined;
}

export function readRequest(record: PbsRecord, cores: number): JobRequest {
  const isCray = record.text('Resource_List.mppwidth') !== undefined;
  const nodes = record.get('exec_host', parseHosts)?.hosts ?? record.get('Resource_List.nodect', parseCount);
  const perCoreBytes = record.get('Resource_List.pmem', parseSizeBytes) ?? 0;
  const memoryBytes = record.get('Resource_List.mem', parseSizeBytes) ?? perCoreBytes * cores;
  const gpus =
    record.get('Resource_List.ngpus', parseCount) ??
    record.get('Resource_List.nodes', (text) => totalOverNodes(text, 'gpus', 0));
  const isExclusive =
    /(^|:)excl(host)?(:|$)/.test(record.text('Resource_List.place') ?? '') ||
    /^single(job|task)$/i.test(record.text('Resource_List.naccesspolicy') ?? '');
  return {
    ...ONLY_CORES,
    nodes: isCray || !nodes ? undefined : Math.min(nodes, cores),
    holdsWholeNodes: isExclusive && !isCray,
    memoryBytes: Math.min(memoryBytes, Number.MAX_SAFE_INTEGER),
    gpus: gpus ?? 0,
  };
}
