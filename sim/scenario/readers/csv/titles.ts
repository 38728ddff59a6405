import { splitWords } from '../../../input/text/words.js';
import { LONGEST_VALUE } from '../cells/cell.js';
import type { TimeUnit } from '../cells/durations.js';
import { type SizeUnit, sizeUnitSpelled } from '../cells/resources.js';

export const INSTANT_ROLES = ['submit', 'eligible', 'start', 'end'] as const;
export const TIME_ROLES = ['duration', 'limit', 'estimate', 'wait', ...INSTANT_ROLES] as const;
export const MEMORY_ROLES = ['memory', 'memoryPerCore', 'memoryPerNode'] as const;
export const AMOUNT_ROLES = ['cores', 'coresPerNode', 'nodes', 'gpus', 'gpusPerNode', ...MEMORY_ROLES] as const;
const TEXT_ROLES = ['user', 'queue', 'account', 'cluster', 'state', 'gpuType', 'features', 'tres'] as const;
export const ROLES = ['id', ...AMOUNT_ROLES, ...TEXT_ROLES, 'priority', ...TIME_ROLES] as const;
export type Role = (typeof ROLES)[number];

/** What a column's title says. */
export interface Title {
  readonly text: string;
  /** In lower case, without spaces, punctuation or the unit. */
  readonly name: string;
  readonly unit: TimeUnit | undefined;
  /** What stood in brackets, if it was no unit or form of time. */
  readonly unknownUnit: string | undefined;
  readonly sizeUnit: SizeUnit | undefined;
  /** As "%cpu", "CPU (h)" and "memory (peak)" do, it tells what a job used, if it names a resource. */
  readonly tellsOfUse: boolean;
}

function requestNames(stems: string): string[] {
  return splitWords(stems).flatMap((stem) => [
    `req${stem}`,
    `requested${stem}`,
    `request${stem}`,
    `${stem}req`,
    `${stem}requested`,
    `${stem}request`,
    `num${stem}req`,
  ]);
}

/** What a job was given comes before what it asked for. */
function amountNames(stems: string): string[] {
  const given = splitWords(stems).flatMap((stem) => [
    stem,
    ...splitWords('n num numberof alloc allocated total').map((prefix) => prefix + stem),
    ...splitWords('alloc allocated num count limit').map((suffix) => stem + suffix),
  ]);
  return [...given, ...requestNames(stems)];
}

export const REQUESTED_CORE_NAMES: readonly string[] = requestNames('cpus cores processors procs');
const TRES_NAMES: readonly string[] = splitWords('alloctres tresalloc tres reqtres tresreq');
/** Titles from Slurm's records, in which a bare number is MiB. */
export const SLURM_MEMORY_NAMES: readonly string[] = splitWords('reqmem memreq mempercpu mempernode').concat(
  TRES_NAMES,
);

function instantNames(stems: string): string[] {
  const endings = ['', 'time', 'at', 'on', 'datetime', 'timestamp', 'ts', 'date'];
  return endings.flatMap((ending) => splitWords(stems).map((stem) => stem + ending));
}

/** It is the run time in some systems and the limit in others. */
export const WALL_TIME_NAMES: readonly string[] = splitWords('walltime wallclock wallclocktime wall');

/** In order of preference. */
export const NAMES: Readonly<Record<Role, readonly string[]>> = {
  id: splitWords('id jobid taskid job task jobnumber jobno name jobname taskname'),
  duration:
    splitWords(`realtime duration runtime elapsed elapsedtime executiontime exectime runningtime run actualruntime
    jobduration taskduration walltimeused usedwalltime servicetime bursttime length`),
  cores: splitWords(`cores cpus ncpus ncores numcores numcpus corecount cpucount alloccpus allocatedcores allocatedcpus
    processors procs nprocs numprocs numberofcores numberofcpus numberofprocessors allocatedprocessors vcpus slots`).concat(
    amountNames('cpus cores processors procs'),
    'cpunum',
    'corenum',
    'core',
    'cpu',
  ),
  coresPerNode: splitWords('corespernode cpuspernode procspernode ppn'),
  nodes: [...amountNames('nodes'), 'nodecount', 'nodenum', 'nodect', 'nhosts', 'numhosts'],
  gpus: [...amountNames('gpus'), ...amountNames('gpu'), 'accelerator', 'accelerators'],
  gpusPerNode: splitWords('gpuspernode gres reqgres allocgres trespernode'),
  memory: amountNames('memory mem ram'),
  memoryPerCore: splitWords('mempercpu mempercore memorypercpu memorypercore'),
  memoryPerNode: splitWords('mempernode memorypernode'),
  gpuType: splitWords('gputype gpumodel gpukind gpuname acceleratortype'),
  features: splitWords('constraints constraint features feature requires'),
  tres: TRES_NAMES,
  cluster: splitWords('cluster clustername'),
  state: splitWords('state status jobstate'),
  limit: splitWords(`limit timelimit walltimelimit walllimit runtimelimit requestedtime reqtime timerequested
    requestedwalltime reqwalltime walltimerequested maxruntime maxtime timeout`).concat(
    requestNames('wallclock walltime time'),
  ),
  estimate: splitWords('estimate estimatedruntime'),
  wait: splitWords('wait waittime waitingtime waited queuewait queuetime'),
  submit: instantNames('submit submitted submission arrival arrived arrive release queued created').concat('at'),
  eligible: instantNames('eligible'),
  start: instantNames('start started starting begin'),
  end: instantNames('end ended finish finished completion complete stop'),
  user: splitWords('user username userid owner uid'),
  queue: splitWords('queue partition queuename'),
  account: splitWords('account project'),
  priority: splitWords('priority prio'),
};

const KNOWN_NAMES: ReadonlySet<string> = new Set([WALL_TIME_NAMES, ...Object.values(NAMES)].flat());

const UNIT_SPELLINGS: readonly (readonly [TimeUnit, RegExp])[] = [
  ['us', /^(?:[u\u00b5\u03bc]s|usecs?|micros|microseconds?)$/],
  ['ms', /^(?:ms|msecs?|millis|milliseconds?)$/],
  ['s', /^(?:s|secs?|seconds?)$/],
  ['min', /^(?:m|mins?|minutes?|mm?:ss)$/],
  ['h', /^(?:h|hrs?|hours?|hh?:mm)$/],
  ['d', /^(?:d|days?)$/],
];
/** These describe cells that speak for themselves. */
const TIME_FORM = /^(?:utc|gmt|local|iso ?(?:8601)?|epoch|unix|(?:d+-)?hh?:mm:ss|[ymd]+[-/.][ymd]+[-/.][ymd]+.*)$/;
const USE_WORD = /\b(?:used?|usage|util\w*|peak|max|avg|average|mean|pct|percent|rss|load|time|h+:mm\S*)\b/;
const BRACKETS = /[([]([^)\]]*)[)\]]/;

function unitSpelled(word: string): TimeUnit | undefined {
  return UNIT_SPELLINGS.find(([, spelling]) => spelling.test(word))?.[0];
}

function isKnown(name: string): boolean {
  return KNOWN_NAMES.has(name);
}

/** Takes the unit from the end of "submit_s", "runtimeInSeconds" or "RUNTIMEMIN". */
function splitUnit(joined: string): { name: string; unit: TimeUnit | undefined } {
  for (let end = joined.length; end > 0; end--) {
    const name = joined.slice(0, end);
    const ending = joined.slice(end).replace(/^(?:in|utc$)/, '');
    const unit = unitSpelled(ending);
    if ((ending === '' || unit !== undefined) && isKnown(name)) {
      return { name, unit };
    }
  }
  return { name: joined, unit: unitSpelled(/(?:seconds|minutes|hours|days)$/.exec(joined)?.[0] ?? '') };
}

/** Takes the unit from the end of "mem_gb" or "MemoryInMiB". */
function splitSizeUnit(joined: string): { name: string; sizeUnit: SizeUnit | undefined } {
  const [, name = '', word = ''] = /^(.+?)(?:in)?([kmgt]i?b?|(?:kilo|mega|giga|tera)?bytes)$/.exec(joined) ?? [];
  const isMemory = MEMORY_ROLES.some((role) => NAMES[role].includes(name));
  return isMemory ? { name, sizeUnit: sizeUnitSpelled(word) } : { name: joined, sizeUnit: undefined };
}

export function readTitle(text: string): Title {
  const lower = text.slice(0, LONGEST_VALUE).toLowerCase();
  const bracketed = BRACKETS.exec(lower)?.[1]
    ?.trim()
    .replace(/^in |\.$/g, '');
  const sized = splitSizeUnit(lower.replace(BRACKETS, '').replace(/[^\p{L}\d]/gu, ''));
  const { name, unit: endingUnit } = splitUnit(sized.name);
  const sizeUnit = sizeUnitSpelled(bracketed ?? '') ?? sized.sizeUnit;
  const isPlain = bracketed === undefined || TIME_FORM.test(bracketed);
  const lastWord = /[\s_/](\p{L}+)$/u.exec(lower)?.[1] ?? '';
  const unit = isPlain ? (endingUnit ?? unitSpelled(lastWord)) : unitSpelled(bracketed);
  // As in "CPU (s)" and "core_hours". "CPU(s)" is a plural.
  const isTimeUsed = unit !== undefined && sizeUnit === undefined && !/\p{L}\(s\)/u.test(lower);
  const tellsOfUse = lower.includes('%') || USE_WORD.test(bracketed ?? '') || isTimeUsed;
  return { text, name, unit, unknownUnit: isPlain || unit !== undefined ? undefined : bracketed, sizeUnit, tellsOfUse };
}

/** Of a cell in a row of units beneath the header. */
export function unitIn(text: string): TimeUnit | undefined {
  return unitSpelled(text.toLowerCase().replace(/[()[\]]/g, ''));
}

export function isKnownTitle(text: string): boolean {
  return isKnown(readTitle(text).name);
}
