import { setImmediate as yieldToSignals } from 'node:timers/promises';
import { formatCount, formatDuration } from '../../../input/text/quantities.js';
import { watchedAdvance } from '../../../run/node/run-to-end.js';
import { tuneV8For } from '../../../run/node/tune-v8.js';
import type { ObservedRun } from '../../../run/observed-run.js';
import type { Simulation } from '../../../run/simulation.js';
import type { RunResult } from '../../../verdict/result.js';
import { Progress } from '../../printing/progress.js';

const EVENTS_PER_TURN = 10_000;

function progressText(run: ObservedRun): string {
  const tasks = `${formatCount(run.endedTasks)} of ${formatCount(run.taskCount)} tasks`;
  return `${tasks}, ${formatDuration(run.nowUs)} simulated`;
}

/** Runs a run to its end in short turns, between which progress is drawn and signals are heard. */
export async function drive(run: ObservedRun | Simulation, afterTurn?: () => void): Promise<RunResult> {
  const advance = 'pluginCalls' in run ? watchedAdvance(run) : (events: number): boolean => run.advance(events);
  await tuneV8For(run);
  const progress = new Progress();
  try {
    while (advance(EVENTS_PER_TURN)) {
      afterTurn?.();
      if (!('pluginCalls' in run && run.pluginCalls?.hasAsyncWork)) {
        await progress.show(run.endedTasks / run.taskCount, () => progressText(run));
        await yieldToSignals();
      }
    }
    // A signal, or a part's stray rejection, from the last turn must come before any result does.
    await yieldToSignals();
    return run.result();
  } finally {
    progress.stop();
  }
}
