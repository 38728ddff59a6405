import type { ConfLine } from './conf-lines.js';
import type { Setting } from './settings.js';

/** Keys of the whole cluster that have no bearing on when jobs start, in lower case. */
export const NO_BEARING: RegExp = new RegExp(
  `^(?:${[
    'accountingstor(?!ageenforce).*|acctgather.*|allowspecresourcesusage|auth.*|backup.*|batchstarttimeout|bcast.*|cert.*',
    'checkpointtype|clifilter.*|communicationparameters|control(?:addr|machine)|corespecplugin|cpufreq.*|cr(?:ed|ypto)type',
    'dataparserparameters|debugflags|def(?:cpu|mem)per.*|dependencyparameters|disablerootjobs|eiotimeout|enforcepartlimits',
    '.*(?:epilog|prolog).*|extsensors.*|fastschedule|firstjobid|getenvtimeout|gpufreqdef|grestypes|groupupdate.*|hashplugin',
    'healthcheck.*|httpparser.*|inactivelimit|interactivestepoptions|job(?:acctgather|checkpoint|comp|container|credential|file|submit).*',
    'keepalivetime|killonbadexit|launch.*|licenseparameters|logtimeformat|mail.*|maxarraysize|maxbatchrequeue|maxdbdmsgs',
    'max(?:jobcount|jobid|nodecount|stepcount|taskspernode|memper.*)|mcsparameters|metrics.*|minjobage|mpi.*|namespace.*',
    'plugindir|plugstackconfig|prep.*|priorityparameters|prioritysitefactorparameters|privatedata|proctracktype|propagate.*',
    'rebootprogram|reconfigflags|requeueexit.*|resume.*|returntoservice|routeplugin|sallocdefaultcommand|sbcastparameters',
    'scheduler(?:auth|port|rootfilter|timeslice)|scronparameters|slurm(?:ctld|d|sched|user).*|srun.*|statesavelocation',
    'suspend(?!time$).*|switch.*|task.*|tcptimeout|tls.*|tmpfs|topologyparam|trackwckey|treewidth|unkillable.*|urlparser.*',
    'usepam|vsizefactor|waittime|x11parameters|burstbufferparameters|powerparameters|cachegroups|memlimitenforce',
  ].join('|')})$`,
);

/** The same for the keys of a node's line. */
export const NO_BEARING_ON_NODE: RegExp =
  /^(?:bcastaddr|comment|cpubind|extra|nodeaddr|nodehostname|port|reason|tmpdisk|restrictedcorespergpu)$/;

/** The lines of `slurm.conf` by what they describe. A DEFAULT line is folded into those after it. */
export interface Conf {
  readonly cluster: readonly Setting[];
  readonly nodes: readonly ConfLine[];
  readonly nodeSets: readonly ConfLine[];
  readonly downNodes: readonly ConfLine[];
  readonly partitions: readonly ConfLine[];
}

const LINE_KINDS: readonly string[] = ['nodename', 'nodeset', 'downnodes', 'partitionname', 'frontendname'];

function linesOf(kind: string, lines: readonly ConfLine[]): ConfLine[] {
  const defaults: Setting[] = [];
  return lines.flatMap(([head, ...own]): ConfLine[] => {
    if (head.key.toLowerCase() !== kind) {
      return [];
    }
    if (head.value.toUpperCase() === 'DEFAULT') {
      defaults.push(...own);
      return [];
    }
    return [[head, ...defaults, ...own]];
  });
}

function isOfCluster([{ key }]: ConfLine): boolean {
  return !LINE_KINDS.includes(key.toLowerCase());
}

export function sortLines(lines: readonly ConfLine[]): Conf {
  return {
    cluster: lines.filter(isOfCluster).flat(),
    nodes: linesOf('nodename', lines),
    nodeSets: linesOf('nodeset', lines),
    downNodes: linesOf('downnodes', lines),
    partitions: linesOf('partitionname', lines),
  };
}

/** The text that a run folder keeps. It has no comments, addresses or passwords, since none has a bearing. */
export function textToSave(lines: readonly ConfLine[]): string {
  const kept = lines.map((line) => {
    const needless = isOfCluster(line) ? NO_BEARING : NO_BEARING_ON_NODE;
    return line
      .filter(({ key }) => !needless.test(key.toLowerCase()))
      .map(({ key, value }) => `${key}=${/^\S+$/.test(value) ? value : `"${value}"`}`);
  });
  return kept.flatMap((pairs) => (pairs.length === 0 ? [] : `${pairs.join(' ')}\n`)).join('');
}
