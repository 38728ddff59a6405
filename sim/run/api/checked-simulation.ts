import { PluginCalls } from '../../plugins/plugin-calls.js';
import { DEFAULT_TIMEOUT_MS } from '../../scenario/part.js';
import type { Scenario } from '../../scenario/scenario.js';
import { decodeRecord } from '../../trace/decode-record.js';
import type { RunResult } from '../../verdict/result.js';
import { Simulation } from '../simulation.js';
import type { Invariant } from './invariants.js';
import { Invariants } from './invariants.js';

/** Makes the rules of one run, so that they can remember its records. */
export type InvariantMaker = () => Readonly<Record<string, Invariant>>;

/** A run whose result has the breaches of a user's invariants among its findings. */
class CheckedSimulation extends Simulation {
  private readonly judged: (result: RunResult) => RunResult;
  private readonly calls: PluginCalls;

  constructor(scenario: Scenario, make: InvariantMaker) {
    super(scenario);
    const invariants = new Invariants(make());
    this.trace.onEvery((record) => invariants.check(decodeRecord(record, this.names)));
    this.judged = (result): RunResult => invariants.judge(result, scenario);
    this.calls = new PluginCalls(scenario.partTimeoutMs ?? DEFAULT_TIMEOUT_MS);
  }

  /** Invariants are a user's code too, so the run is watched even if it has no parts. */
  override get pluginCalls(): PluginCalls {
    return super.pluginCalls ?? this.calls;
  }

  override result(): RunResult {
    return this.judged(super.result());
  }
}

export function simulationWith(scenario: Scenario, invariants: InvariantMaker | undefined): Simulation {
  return invariants === undefined ? new Simulation(scenario) : new CheckedSimulation(scenario, invariants);
}
