import type { Tres } from '../../../src/slurm/site.js';
import { InputError } from '../../input/input-error.js';
import { LIMITS } from '../../input/limits.js';
import { quote } from '../../input/quote.js';
import { formatCount, US_PER_SECOND } from '../../input/text/quantities.js';

const NO_LIMIT = /^(?:infinite|unlimited|-1)$/i;
const MIB_PER_UNIT: Readonly<Record<string, number>> = { k: 1 / 1024, m: 1, g: 1024, t: 1_048_576, p: 1_073_741_824 };
const LARGEST_COUNT = 0xffff_ffff;

export function listOf(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '' && item !== '(null)');
}

/** A spreadsheet may have saved it as 16.0 or 1.6E+01. In 1.000, the point may part thousands. */
export function parseCount(text: string): number {
  if (
    !/^\d+(?:\.0{1,2}|(?:\.\d+)?e\+\d+)?$/i.test(text) ||
    !Number.isInteger(Number(text)) ||
    Number(text) > LARGEST_COUNT
  ) {
    throw new InputError(
      `${quote(text)} is not a whole number up to ${formatCount(LARGEST_COUNT)}`,
      'Write digits only, as in 16.',
    );
  }
  return Number(text);
}

export function parseMib(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d+)?) ?([kmgtp])i?b?$/i.exec(text) ?? [];
  if (amount !== undefined) {
    const mib = Math.ceil(Number(amount) * (MIB_PER_UNIT[unit.toLowerCase()] as number));
    throw new InputError(`${quote(text)} has a unit, but Slurm takes a bare number of MiB`, `Write ${mib}.`);
  }
  return parseCount(text);
}

export function parseLimit(text: string): number {
  return NO_LIMIT.test(text) ? Infinity : parseCount(text);
}

/** A spreadsheet may have saved it with a decimal comma. */
export function parseFactor(text: string): number {
  if (!/^(?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:e[-+]\d\d?)?$/i.test(text)) {
    throw new InputError(`${quote(text)} is not a number`, 'Write, for example, 1.5.');
  }
  return Number(text.replace(',', '.'));
}

export function parseYesNo(text: string): boolean {
  if (!/^(?:yes|no|true|false|1|0)$/i.test(text)) {
    throw new InputError(`${quote(text)} is neither YES nor NO`, 'Write one of the two.');
  }
  return /^[yt1]/i.test(text);
}

/** A bare number is minutes, and one after a dash is hours. */
export function parseSlurmTimeUs(text: string): number {
  if (NO_LIMIT.test(text)) {
    return Infinity;
  }
  const match = /^(?:(\d{1,6})-)?(\d{1,9}(?::\d{1,6}){0,2})$/.exec(text);
  if (match === null) {
    throw new InputError(
      `${quote(text)} is not a time`,
      'Write minutes, hours:minutes:seconds, days-hours or UNLIMITED.',
    );
  }
  const [, days, clock = ''] = match;
  const parts = clock.split(':').map(Number);
  const [hours = 0, minutes = 0, seconds = 0] = days === undefined && parts.length < 3 ? [0, ...parts] : parts;
  return (((Number(days ?? 0) * 24 + hours) * 60 + minutes) * 60 + seconds) * US_PER_SECOND;
}

export function parseSecondsUs(text: string): number {
  return parseLimit(text) * US_PER_SECOND;
}

function parseTresList(text: string, amountOf: (amount: number, multiple: number) => number): Tres {
  const entries = listOf(text).flatMap((entry) => {
    const [, name, amount = '', unit = ''] = /^([a-z][^=\s]*)=(-1|\d+\.?\d*|\.\d+)([kmgtp]?)$/i.exec(entry) ?? [];
    if (name === undefined) {
      throw new InputError(
        `${quote(entry)} is not a resource with an amount`,
        'Write, for example, cpu=64,mem=200G,gres/gpu=2.',
      );
    }
    const resource = name.toLowerCase();
    const multiple =
      unit === '' ? 1 : (MIB_PER_UNIT[unit.toLowerCase()] as number) * (resource === 'mem' ? 1 : 1_048_576);
    return amount === '-1' ? [] : [[resource, amountOf(Number(amount), multiple)] as const];
  });
  return Object.fromEntries(entries);
}

export function parseTres(text: string): Tres {
  return parseTresList(text, (amount, multiple) => amount * multiple);
}

/** `Mem=0.25G` is a weight for each GiB. */
export function parseTresWeights(text: string): Tres {
  return parseTresList(text, (weight, multiple) => weight / multiple);
}

function hostListError(list: string): InputError {
  return new InputError(`${quote(list)} is not a list of nodes`, 'Write, for example, cpu[01-08,12],big1.');
}

function checkHostCount(count: number, list: string): void {
  if (count > LIMITS.workers) {
    throw new InputError(`${quote(list)} names too many nodes`, `The limit is ${formatCount(LIMITS.workers)}.`);
  }
}

function numbersIn(ranges: string, list: string): string[] {
  let count = 0;
  return ranges.split(',').flatMap((range) => {
    const [, first = '', last = first] = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(range) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (first === '' || length < 1) {
      throw hostListError(list);
    }
    count += length;
    checkHostCount(count, list);
    return Array.from({ length }, (_, offset) => String(Number(first) + offset).padStart(first.length, '0'));
  });
}

/** Expands a list such as `r[1-2]n[01-16],big1`. */
export function parseHostList(list: string): string[] {
  let hosts: string[] = [];
  for (const pattern of list.split(/,(?![\d,-]*\])/).filter((each) => each !== '')) {
    let names = [''];
    for (const [position, part] of pattern.split(/\[([^[\]]*)\]/).entries()) {
      if (position % 2 === 0 && !/^[\w.+-]*$/.test(part)) {
        throw hostListError(list);
      }
      const endings = position % 2 === 0 ? [part] : numbersIn(part, list);
      checkHostCount(hosts.length + names.length * endings.length, list);
      names = names.flatMap((name) => endings.map((ending) => name + ending));
    }
    hosts = hosts.concat(names);
  }
  return hosts;
}
