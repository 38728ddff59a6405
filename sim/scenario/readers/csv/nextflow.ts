import { InputError, type InputLocation } from '../../../input/input-error.js';
import type { Role } from './titles.js';

const TELLTALE_TITLES: readonly string[] = ['native_id', 'realtime', '%cpu', '%mem', 'peak_rss', 'peak_vmem', 'rchar'];

const WITH_TASK_ID: readonly string[] = ['hash', 'exit', 'workdir'];

/** Its "duration" runs from submission to completion, so it includes the time in the queue. */
export const NEXTFLOW_NAMES: Readonly<Partial<Record<Role, readonly string[]>>> = {
  duration: ['realtime'],
  limit: ['time'],
};

export function isNextflowTrace(titles: readonly string[]): boolean {
  const given = titles.map((title) => title.toLowerCase());
  const telltales = TELLTALE_TITLES.filter((title) => given.includes(title)).length;
  return given.includes('task_id')
    ? telltales > 0 || WITH_TASK_ID.some((title) => given.includes(title))
    : telltales > 1;
}

export function noRealtimeError(header: InputLocation, namingFlag: string): InputError {
  const problem = 'this Nextflow trace has no run times: its "duration" includes the time in the queue';
  const hint = `Add realtime to trace.fields in nextflow.config, or name a column of run times with ${namingFlag}.`;
  return new InputError(problem, hint, header);
}
