import { append } from '../../../../src/support/maps.js';
import type { ImportTally } from '../import-tally.js';
import type { Run } from './run.js';

/** The first run's arrival, with the length and the start of the one that was left to finish. */
function joined(runs: readonly Run[]): Run {
  const [first, last] = [runs[0], runs.at(-1)] as [Run, Run];
  const longest = runs.reduce((most, run) => (run.job.durationUs > most.job.durationUs ? run : most));
  const whole = last.wasInterrupted ? longest : last;
  const { submitUs, line } = first.job;
  const recordedWaitUs = last.startUs === undefined ? undefined : last.startUs - submitUs;
  const changes = last.wasInterrupted
    ? [...whole.changes, 'never ran to its end, so it lasts as long as its longest run']
    : whole.changes;
  return { ...whole, changes, job: { ...whole.job, line, submitUs, recordedWaitUs } };
}

/** Makes one job of the rows of a job that was requeued, since a site decides its own preemptions. */
export function joinRuns(runs: readonly Run[], tally: ImportTally): readonly Run[] {
  const interruptedIds = new Set(runs.filter(({ wasInterrupted }) => wasInterrupted).map(({ job }) => job.id));
  const byJob = new Map<string, Run[]>();
  for (const run of runs.filter(({ job }) => interruptedIds.has(job.id))) {
    append(byJob, `${run.job.id} ${run.cluster}`, run);
  }
  const replacements = new Map<Run, Run[]>();
  for (const ofOneId of byJob.values()) {
    const inOrder = ofOneId.sort((a, b) => a.job.submitUs - b.job.submitUs || (a.startUs ?? 0) - (b.startUs ?? 0));
    // After a run that ended by itself, the id has been given to another job.
    while (inOrder.length > 0) {
      const chain = inOrder.splice(0, inOrder.findIndex(({ wasInterrupted }) => !wasInterrupted) + 1 || inOrder.length);
      for (const [position, run] of chain.entries()) {
        replacements.set(run, position === 0 ? [joined(chain)] : []);
        if (position > 0) {
          tally.drop('a further run of a requeued job, joined to its first');
        }
      }
    }
  }
  return replacements.size === 0 ? runs : runs.flatMap((run) => replacements.get(run) ?? run);
}
