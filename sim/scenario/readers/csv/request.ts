import { isBlank, LONGEST_VALUE } from '../cells/cell.js';
import { parseConstraints } from '../cells/constraints.js';
import { isNumber } from '../cells/numbers.js';
import { countHosts, type Gpus, gresChanges, type Memory, parseGpus, totalMemoryBytes } from '../cells/resources.js';
import { type JobRequest, type LoggedJob, ONLY_CORES } from '../job-log.js';
import type { Table, TableRow } from './table.js';
import { REQUESTED_CORE_NAMES, type Role } from './titles.js';
import type { TableValues } from './values.js';

const MEMORY_SCOPES: readonly (readonly [Role, Memory['per']])[] = [
  ['memory', undefined],
  ['memoryPerNode', 'node'],
  ['memoryPerCore', 'core'],
];

/** The cell's text, unless it is a number or has no value. */
function wordsIn(row: TableRow, role: Role): string | undefined {
  const text = row.texts[role] ?? '';
  return isBlank(text) || isNumber(text) ? undefined : text;
}

/** The cell is a count, or a list of hosts. */
export function readNodes(values: TableValues, row: TableRow): number | undefined {
  const hosts = wordsIn(row, 'nodes')?.replace(/['"]|^\[(?=\D)|(?<=['"])\]$/g, '');
  if (hosts === undefined) {
    return Math.ceil(values.count(row, 'nodes') ?? 0) || undefined;
  }
  return /^none assigned$/i.test(hosts) ? undefined : countHosts(hosts.replace(/[\s;+]+/g, ',')) || undefined;
}

/** The cell is a count, one of Slurm's lists such as gpu:a100:2, yes or no, or the name of a model. */
function gpusIn(values: TableValues, row: TableRow, role: Role, changes: string[]): Gpus | undefined {
  const words = wordsIn(row, role);
  if (words === undefined) {
    const count = values.count(row, role);
    if (count !== undefined && !Number.isInteger(count)) {
      changes.push('rounded up to whole GPUs');
    }
    return count ? { count: Math.ceil(count), types: ONLY_CORES.gpuTypes } : undefined;
  }
  if (role === 'gpusPerNode' || /=|(?:gpu|shard|mps)\b.*:/i.test(words.slice(0, LONGEST_VALUE))) {
    changes.push(...gresChanges(words));
    return parseGpus(words);
  }
  if (/^(?:no?|false)$/i.test(words)) {
    return undefined;
  }
  if (!/^\p{L}[\p{L}\d _-]*$/u.test(words)) {
    // This refuses the cell, with its line.
    values.count(row, role);
  }
  changes.push('no count of its GPUs, so it takes one');
  return { count: 1, types: /^(?:y|yes|true|gpu|all|any)$/i.test(words) ? [] : [values.name(row, role) ?? words] };
}

function readMemoryBytes(values: TableValues, row: TableRow, cores: number, nodes: number | undefined): number {
  for (const [role, per] of MEMORY_SCOPES) {
    const memory = values.memory(row, role);
    if (memory?.bytes) {
      return totalMemoryBytes({ bytes: memory.bytes, per: memory.per ?? per }, cores, nodes);
    }
  }
  return 0;
}

export function readRequest(
  values: TableValues,
  row: TableRow,
  { cores, nodes }: { readonly cores: number; readonly nodes: number | undefined },
  changes: string[],
): JobRequest {
  const inAll = gpusIn(values, row, 'gpus', changes);
  const gpus = inAll ?? gpusIn(values, row, 'gpusPerNode', changes);
  const gpuType = isBlank(row.texts.gpuType ?? '') ? undefined : values.name(row, 'gpuType');
  const constraints = row.texts.features ?? '';
  return {
    nodes,
    holdsWholeNodes: false,
    memoryBytes: readMemoryBytes(values, row, cores, nodes),
    gpus: inAll?.count ?? (gpus?.count ?? 0) * (nodes ?? 1),
    gpuTypes: gpus && gpuType ? [gpuType] : (gpus?.types ?? ONLY_CORES.gpuTypes),
    features: isBlank(constraints) ? ONLY_CORES.features : parseConstraints(constraints, nodes ?? 1, changes),
  };
}

/**
 * Where nodes are given out whole, users ask for nodes and leave the cores at one for each. A table that has only
 * those requests would then make a full machine look idle.
 */
export function showsWholeNodes({ columns }: Table, jobs: readonly LoggedJob[]): boolean {
  const coresTitle = columns.get('cores')?.name;
  if (!columns.has('nodes') || columns.has('coresPerNode')) {
    return false;
  }
  if (coresTitle === undefined) {
    return true;
  }
  const spread = jobs.filter(({ request }) => (request.nodes ?? 1) > 1);
  const nominal = spread.filter(({ cores, request }) => cores === request.nodes);
  return REQUESTED_CORE_NAMES.includes(coresTitle) && 2 * nominal.length > spread.length;
}
