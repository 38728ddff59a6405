import { simulate } from 'clustersim';

/** Runs a witness. Beside the result's own figures it gives two that only the trace and the inputs show. */
export function measure(witness, Scheduler) {
  const returned = new Set();
  let running = 0;
  let peakRunningTasks = 0;

  class Watched extends Scheduler {
    step(input) {
      if (input.kind === 'upload-ended' && input.failure === undefined) {
        returned.add(input.file);
      }
      return super.step(input);
    }
  }

  function countRunning({ kind, from, to }) {
    if (kind === 'move') {
      running += Number(to === 'RUNNING') - Number(from === 'RUNNING');
      peakRunningTasks = Math.max(peakRunningTasks, running);
    }
    return true;
  }

  const result = simulate(witness, { scheduler: Watched, invariants: { countRunning } });
  return { ...result, returnedFiles: returned.size, peakRunningTasks };
}

/** `path` is keys joined by dots, such as `tasks.done`. */
export const figureOf = (measured, path) => path.split('.').reduce((value, key) => value[key], measured);
