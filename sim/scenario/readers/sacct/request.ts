import { checkedCores } from '../cells/cell.js';
import { parseConstraints } from '../cells/constraints.js';
import { parseNumber } from '../cells/numbers.js';
import {
  BYTES_PER_UNIT,
  countHosts,
  gresChanges,
  type MemoryStyle,
  parseGpus,
  parseMemory,
  type Tres,
  totalMemoryBytes,
  tresAmount,
} from '../cells/resources.js';
import { type JobRequest, ONLY_CORES } from '../job-log.js';
import { CORE_FIELDS, NODE_FIELDS } from './fields.js';
import type { SacctRecord } from './records.js';

export const NO_NODES = /^none assigned$/i;
const COUNT_MULTIPLES: Readonly<Record<string, number>> = { K: 1024, M: 1024 * 1024 };
const SLURM_MEMORY: MemoryStyle = { unit: 'MiB', isAlwaysBinary: true, decimal: 'point' };
/** Slurm may round an amount to two decimals of a larger unit. */
const ROUNDING = 0.005;

/** The cell itself, or its entry if it is a list of trackable resources. */
function amountIn(text: string, field: string, resource: Tres): string | undefined {
  return field.endsWith('tres') ? tresAmount(text, resource) : text;
}

/** Slurm shortens 1536 to 1.50K. Zero gives undefined. */
function parseCount(count: string | undefined): number | undefined {
  if (count === undefined) {
    return undefined;
  }
  const multiple = COUNT_MULTIPLES[count.slice(-1).toUpperCase()];
  const amount =
    multiple === undefined ? parseNumber(count, 'point') : parseNumber(count.slice(0, -1), 'point') * multiple;
  return checkedCores(Math.round(amount), count) || undefined;
}

export function readCores(record: SacctRecord): number | undefined {
  return record.get(CORE_FIELDS, (text, field) => parseCount(amountIn(text, field, 'cpu')));
}

function parseNodes(text: string, field: string): number | undefined {
  if (field === 'nodelist') {
    return NO_NODES.test(text) ? undefined : countHosts(text) || undefined;
  }
  // A request may be a range, such as 2-4.
  return parseCount(amountIn(text, field, 'node')?.replace(/(?<=[\dK])-.*/, ''));
}

function readMemoryBytes(record: SacctRecord, cores: number, nodes: number | undefined): number {
  const totalIn = (text: string, field: string): number | undefined => {
    const amount = amountIn(text, field, 'mem');
    const bytes = amount === undefined ? 0 : totalMemoryBytes(parseMemory(amount, SLURM_MEMORY), cores, nodes);
    return (bytes > BYTES_PER_UNIT.MiB ? bytes - (bytes % BYTES_PER_UNIT.MiB) : bytes) || undefined;
  };
  const asked = record.get(['reqmem', 'reqtres'], totalIn) ?? 0;
  const held = record.get(['alloctres'], totalIn) ?? asked;
  return Math.abs(held - asked) <= held * ROUNDING ? Math.min(held, asked) : held;
}

/** The lists of trackable resources give a total, and the older ReqGRES a count for each node. */
function readGpus(record: SacctRecord, nodes: number | undefined): Pick<JobRequest, 'gpus' | 'gpuTypes'> {
  const gpusIn = (text: string, field: string): ReturnType<typeof parseGpus> => {
    const gpus = parseGpus(text);
    return gpus && field === 'reqgres' ? { ...gpus, count: gpus.count * (nodes ?? 1) } : gpus;
  };
  const asked = record.get(['reqtres', 'reqgres'], gpusIn);
  const held = record.get(['alloctres'], gpusIn) ?? asked ?? record.get(['allocgres'], gpusIn);
  // A job that asked for any GPU is not tied to the type that it happened to get.
  return { gpus: held?.count ?? 0, gpuTypes: (asked ?? held)?.types ?? ONLY_CORES.gpuTypes };
}

export function readRequest(record: SacctRecord, cores: number, changes: string[]): JobRequest {
  const nodes = record.get(NODE_FIELDS, parseNodes);
  const memoryBytes = readMemoryBytes(record, cores, nodes);
  const holdsAllMemory = memoryBytes === 0 && record.get(['reqmem'], (text) => /^0[KMGT]?n?$/.test(text));
  if (holdsAllMemory) {
    changes.push("asks for all of a node's memory, so it takes what the smallest that suits it has");
  }
  changes.push(...(record.get(['alloctres', 'reqtres', 'reqgres', 'allocgres'], gresChanges) ?? []));
  return {
    nodes,
    holdsWholeNodes: false,
    memoryBytes,
    ...(holdsAllMemory && { holdsAllMemory }),
    ...readGpus(record, nodes),
    features: record.get(['constraints'], (text) => parseConstraints(text, nodes ?? 1, changes)) ?? ONLY_CORES.features,
  };
}

/** Adds what the job asked for, where it was given more. */
export function withAsked(request: JobRequest, record: SacctRecord, cores: number): JobRequest {
  const askedCores =
    record.get(['reqcpus', 'reqtres'], (text, field) => parseCount(amountIn(text, field, 'cpu'))) ?? cores;
  const askedNodes = record.get(['reqnodes', 'reqtres'], parseNodes) ?? Infinity;
  return askedCores < cores || askedNodes < (request.nodes ?? 0) ? { ...request, askedCores, askedNodes } : request;
}
