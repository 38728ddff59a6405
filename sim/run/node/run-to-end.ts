import { MANAGER } from '../../../src/protocol/ids.js';
import { InputError } from '../../input/input-error.js';
import { callWatched, TIMED_OUT } from '../../input/node/watchdog.js';
import type { PluginCalls } from '../../plugins/plugin-calls.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import type { RunResult } from '../../verdict/result.js';
import type { Simulation } from '../simulation.js';
import { AsyncWatch } from './async-watch.js';

/** Each watched stretch costs a thread's start, so stretches grow for as long as they stay far within the timeout. */
const FIRST_STRETCH_EVENTS = 32;
const LONGEST_STRETCH_EVENTS = 2048;
const STRETCH_GROWTH = 8;
const STRETCHES_PER_TIMEOUT = 100;

const SLOW_HINT = 'If it is only slow, raise --scheduler-timeout';

/** Blames the call that has been cut off. */
export function hangFault(calls: PluginCalls): unknown {
  const text = `it hangs: it did not return in ${calls.timeoutMs / 1000} s. ${SLOW_HINT}`;
  return calls.blame(new SchedulerFault(text, { kind: 'hung' }));
}

function endAsHung(simulation: Simulation, calls: PluginCalls): void {
  const { host, timeoutMs } = calls;
  const fault = hangFault(calls);
  calls.host = MANAGER;
  calls.input = undefined;
  if (callWatched(timeoutMs, () => simulation.interrupt(host, fault)) === TIMED_OUT) {
    throw new InputError(`a part's "sizes" did not return in ${timeoutMs / 1000} s`, `${SLOW_HINT}.`);
  }
}

/** Gives the simulation's `advance`. If the scenario has parts from files, one that hangs ends the run with a finding. */
export function watchedAdvance(simulation: Simulation): (maxEvents: number) => boolean {
  const calls = simulation.pluginCalls;
  if (calls === undefined) {
    return (maxEvents: number): boolean => simulation.advance(maxEvents);
  }
  const { timeoutMs } = calls;
  const asyncWatch = new AsyncWatch(calls);
  let stretchEvents = FIRST_STRETCH_EVENTS;
  return (maxEvents: number): boolean => {
    let eventsLeft = maxEvents;
    // Even a call for no events starts the run.
    do {
      const events = Math.min(eventsLeft, stretchEvents);
      const startMs = performance.now();
      const goesOn = asyncWatch.during(() => callWatched(timeoutMs, () => simulation.advance(events)));
      if (goesOn === TIMED_OUT) {
        endAsHung(simulation, calls);
      }
      if (goesOn !== true) {
        asyncWatch.refuseIfStuck(simulation);
        return false;
      }
      const affordable = Math.ceil((events * timeoutMs) / STRETCHES_PER_TIMEOUT / (performance.now() - startMs));
      stretchEvents = Math.min(affordable || stretchEvents, stretchEvents * STRETCH_GROWTH, LONGEST_STRETCH_EVENTS);
      eventsLeft -= events;
    } while (eventsLeft > 0);
    return true;
  };
}

/** Runs what is left of a simulation, on this thread. */
export function runToEnd(simulation: Simulation): RunResult {
  watchedAdvance(simulation)(Infinity);
  return simulation.result();
}
