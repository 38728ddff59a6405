import { Simulation } from '../../sim/run/simulation.js';
import { scenarioFromData } from '../../sim/scenario/node/load-scenario.js';
import { RECORD_LAYOUTS } from '../../sim/trace/layout.js';
import { TaskState } from '../../src/protocol/task-state.js';

function decode(record, names) {
  const layout = RECORD_LAYOUTS[record.kind];
  const entry = { at: record.timeUs / 1e6, kind: layout.name };
  for (const { key, slot, type } of layout.fields) {
    const value = record[slot];
    if (value !== -1) {
      entry[key] = Array.isArray(type) ? type[value] : (names[type]?.(value) ?? value);
    }
  }
  return entry;
}

/** Listens to a run that has not begun. `task` and `records` give times in seconds, and names in place of numbers. */
export function watch(simulation, scenario, { keepRecords = true } = {}) {
  const entries = [];
  if (keepRecords) {
    simulation.trace.onEvery((record) => entries.push(decode(record, simulation.names)));
  }
  return {
    entries,
    records: (kind, wanted = {}) =>
      entries.filter((entry) => entry.kind === kind && Object.keys(wanted).every((key) => entry[key] === wanted[key])),
    task(name) {
      const summary = simulation.taskSummary(scenario.workload.findTask(name));
      return {
        state: TaskState[summary.state],
        reason: summary.reason,
        start: summary.startUs < 0 ? undefined : summary.startUs / 1e6,
        end: summary.endUs < 0 ? undefined : summary.endUs / 1e6,
        worker: summary.worker < 0 ? undefined : simulation.names.host(summary.worker),
        attempts: summary.attempts,
        recoveries: summary.recoveries,
      };
    },
  };
}

/** Runs a loaded scenario, and gives its result with all that `watch` does. */
export function observe(scenario, options = {}) {
  const simulation = new Simulation(scenario);
  return { ...watch(simulation, scenario, options), result: simulation.result() };
}

/** Factories by seam, as a scenario's `parts`. */
export function partsOf(seams) {
  return Object.fromEntries(
    Object.entries(seams).map(([seam, create]) => [seam, { origin: 'bundled', code: { seam, create }, options: {} }]),
  );
}

/** Runs a scenario given as data, with `seams` planted in it. */
export function run(document, { seams = {}, keepRecords = true } = {}) {
  const scenario = scenarioFromData({ version: 1, ...document });

  return observe({ ...scenario, parts: { ...scenario.parts, ...partsOf(seams) } }, { keepRecords });
}

export function workers(count, cores = 1, more = {}) {
  return { workers: [{ count, cores, ...more }] };
}

export function listed(...tasks) {
  return [{ tasks }];
}

/** A seam that passes a whole machine's inputs and outputs through two functions. */
export function wrapping({ input = (given) => given, outputs = (given) => given }) {
  return (_setup, builtin) => {
    const machine = builtin();
    return {
      step(given, nowUs) {
        const changed = input(given, nowUs);
        return outputs(changed === undefined ? [] : machine.step(changed, nowUs), given, nowUs);
      },
      sizes: () => machine.sizes?.() ?? [],
    };
  };
}
