import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { LONGEST_VALUE } from './cell.js';
import { type DecimalMark, parseNumber } from './numbers.js';

const KIB = 1024;
const MIB = KIB * KIB;
const GIB = KIB * MIB;
const TIB = KIB * GIB;

export const BYTES_PER_UNIT = {
  B: 1,
  kB: 1e3,
  MB: 1e6,
  GB: 1e9,
  TB: 1e12,
  KiB: KIB,
  MiB: MIB,
  GiB: GIB,
  TiB: TIB,
} as const;
export type SizeUnit = keyof typeof BYTES_PER_UNIT;
export const SIZE_UNITS = Object.keys(BYTES_PER_UNIT) as SizeUnit[];

/** A letter alone is a power of 1,024, as in Slurm. */
export function sizeUnitSpelled(word: string, isAlwaysBinary: boolean = false): SizeUnit | undefined {
  const lower = word.toLowerCase().replace(/^(?:([kmgt])(?:ilo|ega|iga|era))?bytes?$/, '$1b');
  const spelling = lower.replace(isAlwaysBinary ? /^([kmgt])[ib]?$/ : /^([kmgt])i?$/, '$1ib');
  return SIZE_UNITS.find((unit) => unit.toLowerCase() === spelling);
}

export interface Memory {
  readonly bytes: number;
  /** Undefined if the text does not say. */
  readonly per: 'core' | 'node' | undefined;
}

export interface MemoryStyle {
  /** Of a bare number. */
  readonly unit: SizeUnit;
  readonly isAlwaysBinary: boolean;
  readonly decimal: DecimalMark | undefined;
}

/** Slurm writes "?" where it does not know whether an amount is for a core or for a node. */
const MEMORY = /^(.*[\d.,])\s*([a-z]*?)([cn?])?$/i;
const SCOPES: Readonly<Record<string, Memory['per']>> = { c: 'core', n: 'node' };
/** Slurm sets a top bit of the MiB to mean "for each core", and some versions print it as part of the amount. */
const PER_CORE_FLAG_32 = 0x8000_0000;
const PER_CORE_FLAG_64 = 0x8000_0000_0000_0000n;

export function parseMemory(text: string, style: MemoryStyle): Memory {
  const [, amount = '', word = '', scope = ''] = (text.length <= LONGEST_VALUE && MEMORY.exec(text)) || [];
  const unit = word === '' ? style.unit : sizeUnitSpelled(word, style.isAlwaysBinary);
  if (amount === '' || unit === undefined) {
    throw new InputError(`${quote(text)} is not an amount of memory`, 'Write an amount such as 4000M or 8 GiB.');
  }
  const bytes = Math.max(0, parseNumber(amount, style.decimal)) * BYTES_PER_UNIT[unit];
  if (bytes / MIB >= Number(PER_CORE_FLAG_64)) {
    const isExact = unit === 'MiB' && /^\d{19}$/.test(amount);
    return { bytes: isExact ? (Number(BigInt(amount) - PER_CORE_FLAG_64) % PER_CORE_FLAG_32) * MIB : 0, per: 'core' };
  }
  if (bytes / MIB >= PER_CORE_FLAG_32) {
    return { bytes: Math.round((bytes / MIB) % PER_CORE_FLAG_32) * MIB, per: 'core' };
  }
  return { bytes: Math.round(bytes), per: SCOPES[scope.toLowerCase()] };
}

export function totalMemoryBytes({ bytes, per }: Memory, cores: number, nodes: number | undefined): number {
  const parts = { core: cores, node: nodes ?? 1, job: 1 }[per ?? 'job'];
  return Math.min(bytes * parts, Number.MAX_SAFE_INTEGER);
}

export interface Gpus {
  readonly count: number;
  readonly types: readonly string[];
}

/** As in gres/gpu=2, gres/gpu:a100=2, gpu:2, gpu:a100:2(IDX:0-1) and gpu. Not gres/gpumem. */
const GPU_ENTRY = /^(?:gres[/:])?gpu(?::([^:=(]*[^\d:=(][^:=(]*|\d+(?=[:=])))?(?:[:=](\d{1,8}))?(?:\(.*)?$/i;

const GPU_SHARE = /(?:^|,)(?:gres[/:])?(?:shard|mps)(?![^,]*[:=]0(?:,|$))(?:[:=,]|$)/i;
const OTHER_GRES = /(?:^|,)gres[/:](?!gpu|shard|mps)/i;
const TRES_ENTRIES = { cpu: /(?:^|,)cpu=([^,]+)/i, node: /(?:^|,)node=([^,]+)/i, mem: /(?:^|,)mem=([^,]+)/i } as const;
export type Tres = keyof typeof TRES_ENTRIES;

export function tresAmount(list: string, resource: Tres): string | undefined {
  return TRES_ENTRIES[resource].exec(list)?.[1];
}

/** How the generic resources in one of Slurm's lists differ from what is simulated. */
export function gresChanges(list: string): string[] {
  return [
    ...(GPU_SHARE.test(list) ? ['a share of a GPU, so it takes a whole one'] : []),
    ...(OTHER_GRES.test(list) ? ['a generic resource other than GPUs, so that is left out'] : []),
  ];
}

/** The GPUs in one of Slurm's lists of resources. An entry with no type is the sum of those that have one. */
export function parseGpus(list: string): Gpus | undefined {
  const entries = list
    .split(',')
    .map((entry) => GPU_ENTRY.exec(entry.trim().slice(0, LONGEST_VALUE)))
    .filter((entry) => entry !== null)
    .map(([, type, count = '1']) => ({ type, count: Number(count) }));
  const typed = entries.filter(({ type }) => type !== undefined);
  const sum = (some: typeof entries): number => some.reduce((total, { count }) => total + count, 0);
  const count = Math.max(sum(typed), sum(entries) - sum(typed), Number(GPU_SHARE.test(list)));
  return count === 0 ? undefined : { count, types: typed.map(({ type }) => type as string) };
}

function countInRanges(ranges: string): number {
  return ranges.split(',').reduce((count, range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return count + Math.abs(last - first) + 1;
  }, 0);
}

/** How many hosts a list such as a[01-02],b7 names. */
export function countHosts(list: string): number {
  let hosts = 0;
  for (const [pattern] of list.matchAll(/(?:[^,[\]]|\[[\d,-]*\])+/g)) {
    hosts += [...pattern.matchAll(/\[([\d,-]*)\]/g)].reduce(
      (count, [, ranges = '']) => count * countInRanges(ranges),
      1,
    );
  }
  return hosts;
}
