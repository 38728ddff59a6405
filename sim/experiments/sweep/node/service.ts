import { dirname, sep } from 'node:path';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { MemoryError } from '../../../input/memory.js';
import { callWatched, TIMED_OUT } from '../../../input/node/watchdog.js';
import { describeThrown } from '../../../input/quote.js';
import { formatDuration } from '../../../input/text/quantities.js';
import { endCommands } from '../../../plugins/node/command-scheduler.js';
import { runToEnd } from '../../../run/node/run-to-end.js';
import { type OpenedScenario, openRequest, type ScenarioRequest } from '../../../run/node/scenario-request.js';
import { Simulation } from '../../../run/simulation.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { MisfitError } from '../../../scenario/workload/check-fit.js';
import { type Change, withChanges } from '../changes.js';
import { failedRow, type RunRow, rowOf } from '../row.js';
import type { Sweep } from '../sweep.js';

/** What each thread is given. */
export interface SweepSetup
  extends Pick<Sweep, 'scenario' | 'inputs'>,
    Pick<ScenarioRequest, 'schedulerCommand' | 'schedulerTimeoutMs'> {
  readonly timeoutMs: number;
}

interface RunOrder {
  readonly run: number;
  readonly point: number;
  readonly seed: number;
  readonly changes: readonly Change[];
}

/** The part of a sweep that runs in each thread. It reads each input file once. */
export class SweepService {
  readonly #setup: SweepSetup;
  readonly #opened: OpenedScenario;
  #latest: { readonly point: number; readonly loaded: LoadedScenario } | undefined;

  constructor(setup: SweepSetup) {
    this.#setup = setup;
    this.#opened = openRequest({ ...setup, scenario: '' }, { data: setup.scenario });
  }

  run(order: RunOrder): RunRow {
    const row = this.#attempt(order);
    // A row must read the same on every machine.
    const folders = this.#setup.inputs.map(({ path }) => dirname(path) + sep).sort((a, b) => b.length - a.length);
    return { ...row, reason: folders.reduce((text, folder) => text.replaceAll(folder, ''), row.reason) };
  }

  #attempt(order: RunOrder): RunRow {
    const document = withChanges(this.#setup.scenario, order.changes) as DataObject;
    let scenario: Scenario;
    try {
      scenario = this.#draw(order, document);
    } catch (thrown) {
      if (thrown instanceof MemoryError) {
        return failedRow(order.run, 'out-of-memory', thrown.problem);
      }
      if (thrown instanceof MisfitError) {
        return failedRow(order.run, 'unfit', thrown.problem);
      }
      if (!(thrown instanceof InputError)) {
        return failedRow(order.run, 'error', describeThrown(thrown));
      }
      // This much passed before the sweep began. If it fails now, the cause is an input file, and the sweep stops.
      this.#opened.loadData(document, { allowsMisfits: true });
      return failedRow(order.run, 'refused', thrown.problem);
    }
    return this.#simulate(order.run, scenario);
  }

  #draw({ point, seed }: RunOrder, document: DataObject): Scenario {
    if (this.#latest?.point === point) {
      return this.#latest.loaded.redraw(seed, (document.faults ?? []) as unknown[]);
    }
    this.#latest = { point, loaded: this.#opened.loadData(document, { seed }) };
    return this.#latest.loaded.scenario;
  }

  #simulate(run: number, scenario: Scenario): RunRow {
    const { timeoutMs } = this.#setup;
    try {
      const result = callWatched(timeoutMs, () => runToEnd(new Simulation(scenario)));
      if (result !== TIMED_OUT) {
        return rowOf(run, result);
      }
      endCommands();
      return failedRow(run, 'timeout', `it did not end within the --timeout of ${formatDuration(timeoutMs * 1000)}`);
    } catch (thrown) {
      if (thrown instanceof MemoryError) {
        endCommands();
        return failedRow(run, 'out-of-memory', thrown.problem);
      }
      // Such as a command that does not start, which no other run would get past either.
      if (thrown instanceof InputError) {
        throw thrown;
      }
      endCommands();
      return failedRow(run, 'error', describeThrown(thrown));
    }
  }
}
