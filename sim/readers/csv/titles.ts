import { splitWords } from '../../text/words.js';
import { LONGEST_VALUE } from '../cells/cell.js';
import type { TimeUnit } from '../cells/durations.js';

export const INSTANT_ROLES = ['submit', 'eligible', 'start', 'end'] as const;
export const TIME_ROLES = ['duration', 'limit', 'wait', ...INSTANT_ROLES] as const;
export const ROLES = ['id', 'cores', 'user', 'queue', 'priority', ...TIME_ROLES] as const;
export type Role = (typeof ROLES)[number];

/** What a column's title says. */
export interface Title {
  readonly text: string;
  /** In lower case, without spaces, punctuation or the unit. */
  readonly name: string;
  readonly unit: TimeUnit | undefined;
  /** What stood in brackets, if it was no unit or form of time. */
  readonly unknownUnit: string | undefined;
}

function instantNames(stems: string): string[] {
  const endings = ['', 'time', 'at', 'on', 'datetime', 'timestamp', 'ts', 'date'];
  return endings.flatMap((ending) => splitWords(stems).map((stem) => stem + ending));
}

/** It is the run time in some systems and the limit in others. */
export const WALL_TIME_NAMES: readonly string[] = splitWords('walltime wallclock wallclocktime wall');

/** In order of preference. */
export const NAMES: Readonly<Record<Role, readonly string[]>> = {
  id: splitWords('id jobid taskid job task jobnumber jobno name jobname taskname'),
  duration: splitWords(`duration runtime elapsed elapsedtime executiontime exectime runningtime run actualruntime
    jobduration taskduration walltimeused usedwalltime servicetime bursttime length`),
  cores: splitWords(`cores cpus ncpus ncores numcores numcpus corecount cpucount alloccpus allocatedcores allocatedcpus
    processors procs nprocs numprocs numberofcores numberofcpus numberofprocessors allocatedprocessors vcpus slots
    reqcpus requestedcores requestedcpus requestedprocessors coresrequested cpusrequested core cpu`),
  limit: splitWords(`limit timelimit walltimelimit walllimit runtimelimit requestedtime reqtime timerequested
    requestedwalltime reqwalltime walltimerequested maxruntime maxtime estimate estimatedruntime timeout`),
  wait: splitWords('wait waittime waitingtime waited queuewait queuetime'),
  submit: instantNames('submit submitted submission arrival arrived arrive release queued created').concat('at'),
  eligible: instantNames('eligible'),
  start: instantNames('start started starting begin'),
  end: instantNames('end ended finish finished completion stop'),
  user: splitWords('user username userid owner uid'),
  queue: splitWords('queue partition queuename'),
  priority: splitWords('priority prio'),
};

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
const BRACKETS = /[([]([^)\]]*)[)\]]/;

function unitSpelled(word: string): TimeUnit | undefined {
  return UNIT_SPELLINGS.find(([, spelling]) => spelling.test(word))?.[0];
}

function isKnown(name: string): boolean {
  return WALL_TIME_NAMES.includes(name) || ROLES.some((role) => NAMES[role].includes(name));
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

export function readTitle(text: string): Title {
  const lower = text.slice(0, LONGEST_VALUE).toLowerCase();
  const bracketed = BRACKETS.exec(lower)?.[1]
    ?.trim()
    .replace(/^in |\.$/g, '');
  const { name, unit } = splitUnit(lower.replace(BRACKETS, '').replace(/[^\p{L}\d]/gu, ''));
  if (bracketed === undefined || TIME_FORM.test(bracketed)) {
    const lastWord = /[\s_/](\p{L}+)$/u.exec(lower)?.[1] ?? '';
    return { text, name, unit: unit ?? unitSpelled(lastWord), unknownUnit: undefined };
  }
  const bracketedUnit = unitSpelled(bracketed);
  return { text, name, unit: bracketedUnit, unknownUnit: bracketedUnit === undefined ? bracketed : undefined };
}

/** Of a cell in a row of units beneath the header. */
export function unitIn(text: string): TimeUnit | undefined {
  return unitSpelled(text.toLowerCase().replace(/[()[\]]/g, ''));
}

export function isKnownTitle(text: string): boolean {
  return isKnown(readTitle(text).name);
}
