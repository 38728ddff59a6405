import { scenarioFromData } from '../../dist/sim/scenario/node/load-scenario.js';
import { scratchFiles } from './inputs.js';
import { observe } from './runs.js';

/** The time 0 of the logs that are made here. */
export const ORIGIN = 1_700_000_040;

/** Times are in seconds, but for `limit`, which is in minutes. */
export function sacctOf(jobs) {
  const rows = jobs.map((job, index) => {
    const {
      id = index + 1,
      user = 'ada',
      account = '',
      partition = '',
      qos = '',
      reservation = '',
      state = 'COMPLETED',
    } = job;
    const { at = 0, run = 100, limit = 60, cpus = 1, nodes = 1, tres = '', asked = '', features = '', start } = job;
    const started = start === undefined ? [] : [ORIGIN + start];
    return [
      id,
      user,
      account,
      partition,
      qos,
      reservation,
      state,
      ORIGIN + at,
      run,
      limit,
      `cpu=${cpus},node=${nodes},${tres}`,
      asked,
      features,
      ...started,
    ].join('|');
  });
  const start = jobs[0].start === undefined ? '' : '|Start';
  return `JobID|User|Account|Partition|QOS|Reservation|State|Submit|ElapsedRaw|TimelimitRaw|AllocTRES|ReqTRES|Constraints${start}\n${rows.join('\n')}\n`;
}

/** `files` is the text of slurm.conf, or the folder's files by name. */
export function siteScenario(files, jobs = [{}], { site = {}, ...keys } = {}) {
  const path = scratchFiles({
    ...(typeof files === 'string' ? { 'slurm.conf': files } : files),
    'sacct.psv': sacctOf(jobs),
  });
  return scenarioFromData({
    version: 1,
    site: { folder: path(), ...site },
    workload: [{ file: path('sacct.psv') }],
    ...keys,
  });
}

/** `starts` are rounded down to 10 s, which hides the lag of the loops. */
export function runSite(files, jobs, keys = {}) {
  const scenario = siteScenario(files, jobs, keys);
  const run = observe(scenario);
  const tasks = Array.from({ length: scenario.workload.taskCount }, (_, task) =>
    run.task(scenario.workload.taskName(task)),
  );
  return {
    ...run,
    starts: tasks.map(({ start }) => start && Math.floor(start / 10) * 10),
    nodes: tasks.map(({ worker }) => worker),
    attempts: tasks.map(({ attempts }) => attempts),
    reasons: (id) => run.records('held', { task: String(id) }).map(({ reason }) => reason),
  };
}
