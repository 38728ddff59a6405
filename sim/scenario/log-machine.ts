import { ANY_OF } from '../../src/protocol/task.js';
import type { DataObject } from '../input/data-document.js';
import { printable } from '../input/quote.js';
import { counted, listSome } from '../input/text/quantities.js';
import type { JobLog } from './readers/job-log.js';

const MOST_LISTED = 10;

/** The machine on which a log runs when it is given alone. */
interface LogMachine {
  readonly worker: DataObject;
  /** Whether one worker stands for the whole machine. */
  readonly isWholeMachine: boolean;
  /** Keys for the log's source. */
  readonly source: DataObject;
  readonly notes: readonly string[];
}

/**
 * A log does not describe its nodes, so they get what its jobs show that they had. `groups` is what the flags say
 * of them. Unless that has a count, one worker stands for the whole machine. Several groups are taken as they are.
 */
export function logMachine({ jobs, machineCores, peakGpus }: JobLog, groups: readonly DataObject[]): LogMachine {
  const sized = { count: 1, ...(machineCores !== undefined && { cores: machineCores }) };
  if (groups.length > 1) {
    return { worker: sized, isWholeMachine: false, source: {}, notes: [] };
  }
  const [given = {}] = groups;
  const hasNodes = given.count !== undefined || given.elastic !== undefined;
  const count = typeof given.count === 'number' ? Math.max(1, given.count) : 1;
  const widestGpus = jobs.reduce((most, { request }) => Math.max(most, request.gpus / (request.nodes ?? 1)), 0);
  const gpus = Math.ceil(Math.max(widestGpus, peakGpus / count));
  const named = jobs.flatMap(({ request }) => [...request.features, ...request.gpuTypes]);
  const features = [...new Set([...new Set(named)].flatMap((feature) => feature.split(ANY_OF)))];
  const isPooled = !hasNodes && jobs.some(({ request }) => request.holdsWholeNodes || (request.nodes ?? 1) > 1);

  const notes: string[] = [];
  if (gpus > 0 && given.gpus === undefined) {
    const reason = 'the fewest on which the jobs could have run as recorded';
    notes.push(`Each worker has ${counted(gpus, 'GPU')}, ${reason}. Set cluster.workers.0.gpus to the real number.`);
  }
  if (features.length > 0 && given.features === undefined) {
    notes.push(`Each worker has all the features that jobs ask for: ${printable(listSome(features, MOST_LISTED))}.`);
  }
  if (isPooled) {
    notes.push('One worker stands for all nodes. To heed counts of nodes, set cluster.workers.0.count and .cores.');
  }
  const worker = {
    ...sized,
    ...(gpus > 0 && { gpus }),
    ...(features.length > 0 && { features }),
  };
  return { worker, isWholeMachine: !hasNodes, source: isPooled ? { ignore: ['nodes'] } : {}, notes };
}
