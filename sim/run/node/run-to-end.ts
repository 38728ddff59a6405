import { MANAGER } from '../../../src/protocol/ids.js';
import { InputError } from '../../input/input-error.js';
import { callWatched, TIMED_OUT } from '../../input/node/watchdog.js';
import type { PluginCalls } from '../../plugins/plugin-calls.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import type { RunResult } from '../../verdict/result.js';
import type { Simulation } from '../simulation.js';
import { AsyncWatch } from './async-watch.js';

/** Each watched stretch costs a thread's start, so it goes on for as long as it stays far within the timeout. */
const STRETCHES_PER_TIMEOUT = 100;
const EVENTS_PER_LOOK_AT_CLOCK = 32;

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
  return (maxEvents: number): boolean => {
    let lastEvent = simulation.eventCount + maxEvents;
    const runStretch = (): boolean => {
      const untilMs = performance.now() + timeoutMs / STRETCHES_PER_TIMEOUT;
      let goesOn: boolean;
      do {
        const before = simulation.eventCount;
        goesOn = simulation.advance(Math.min(EVENTS_PER_LOOK_AT_CLOCK, lastEvent - before));
        // A live run stops short when no event is due, and must then get back to its sockets.
        lastEvent = simulation.eventCount === before ? before : lastEvent;
      } while (goesOn && simulation.eventCount < lastEvent && performance.now() < untilMs);
      return goesOn;
    };
    // Even a call for no events starts the run.
    do {
      const goesOn = asyncWatch.during(() => callWatched(timeoutMs, runStretch));
      if (goesOn === TIMED_OUT) {
        endAsHung(simulation, calls);
      }
      if (goesOn !== true) {
        asyncWatch.refuseIfStuck(simulation);
        return false;
      }
    } while (simulation.eventCount < lastEvent);
    return true;
  };
}

/** Runs what is left of a simulation, on this thread. */
export function runToEnd(simulation: Simulation): RunResult {
  watchedAdvance(simulation)(Infinity);
  return simulation.result();
}
