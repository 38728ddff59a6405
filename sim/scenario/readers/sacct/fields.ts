import { splitWords } from '../../../input/text/words.js';

/** Prints the form that the reader takes. Seconds since 1970 are right across a change of the clocks. */
const SACCT_COMMAND: string =
  'SLURM_TIME_FORMAT=%s sacct --allusers --allocations --duplicates --parsable2 --noconvert --starttime=now-30days ' +
  '--format=JobID,User,Account,Partition,QOS,Reservation,State,Submit,Eligible,Start,End,Elapsed,Timelimit,AllocCPUS,' +
  'NNodes,ReqMem,ReqTRES,AllocTRES,Priority,Constraints';

export const EXPORT_HINT: string = `Export the jobs with: ${SACCT_COMMAND}`;

/** Each list is in order of preference. All names here are in lower case. */
export const ID_FIELDS: readonly string[] = ['jobid', 'jobidraw'];
export const ELAPSED_FIELDS: readonly string[] = ['elapsedraw', 'elapsed'];
export const LIMIT_FIELDS: readonly string[] = ['timelimit', 'timelimitraw'];
export const CORE_FIELDS: readonly string[] = ['alloccpus', 'ncpus', 'alloctres', 'reqcpus', 'reqtres'];
export const NODE_FIELDS: readonly string[] = ['allocnodes', 'nnodes', 'alloctres', 'nodelist', 'reqnodes', 'reqtres'];
export const USER_FIELDS: readonly string[] = ['user', 'uid'];

/** Users write these, so they may hold any delimiter. */
const FREE_TEXT: ReadonlySet<string> = new Set(
  splitWords(`jobname comment admincomment systemcomment submitline workdir constraints container extra licenses
    stdin stdout stderr wckey`),
);
const COMMA_LIST = /tres|gres$|^(?:jobid|nodelist|partition|flags)$/;

const OTHER_FIELDS: ReadonlySet<string> = new Set(
  splitWords(`account allocgres allocnodes associd blockid cluster consumedenergy consumedenergyraw cputime cputimeraw
    dbindex derivedexitcode eligible end exitcode failednode flags gid group layout mcslabel nnodes nodelist ntasks
    partition planned plannedcpu plannedcpuraw priority qos qosraw qosreq reason reqgres reqmem reqnodes reservation
    reservationid reserved restarts resvcpu resvcpuraw sluid start state submit suspended systemcpu totalcpu usercpu
    wckeyid`).concat(ID_FIELDS, ELAPSED_FIELDS, LIMIT_FIELDS, CORE_FIELDS, USER_FIELDS),
);
const USAGE_FIELD = /^(?:(?:ave|max|min)(?:cpu|disk|pages|rss|vmsize)|tresusage|reqcpufreq)/;

export function isSacctField(name: string): boolean {
  return OTHER_FIELDS.has(name) || FREE_TEXT.has(name) || USAGE_FIELD.test(name);
}

export function isFreeText(name: string): boolean {
  return FREE_TEXT.has(name);
}

export function mayHoldDelimiter(name: string, delimiter: string): boolean {
  return isFreeText(name) || (delimiter === ',' && COMMA_LIST.test(name));
}

const SHAPES: readonly (readonly [field: RegExp, cell: RegExp])[] = [
  [/^jobid(?:raw)?$/, /^\d+(?:$|[_+.])/],
  [/^state$/, /^[A-Z_]{2,}(?: by \S+|\+)?$/],
  [/^(?:derived)?exitcode$/, /^(?:\d+:\d+)?$/],
  [/^(?:submit|eligible|start|end)$/, /^(?:Unknown|None|\d{9,}|\d+[-/.]\d.{4,})$/],
  [/^(?:elapsed|cputime)$/, /^(?:\d[\d-]*:[\d:.]+|INVALID)$/],
  [/^(?:suspended|(?:system|total|user)cpu)$/, /^(?:\d[\d-]*:[\d:.]+|INVALID|)$/],
  [/^reqmem$/, /^(?:[\d.]+[KMGTP]?[cn?]?)?$/],
  [/^timelimit(?:raw)?$/, /^(?:[\d:-]*|UNLIMITED|Partition_Limit|INVALID)$/],
  [/^(?:(?:alloc|n|req)(?:cpus|nodes)|ntasks|elapsedraw|cputimeraw|priority|uid|gid)$/, /^[\d.]*[KMG]?$/],
  [/^(?:alloc|req)tres$|^tresusage/, /^$|=/],
];

/** What a field's cells begin with or look like, where that tells them from their neighbours. */
export function shapeOf(name: string): RegExp | undefined {
  return SHAPES.find(([field]) => field.test(name))?.[1];
}
