import type { Scenario } from '../../scenario/scenario.js';
import type { RunResult } from '../../verdict/result.js';
import type { RunSetup } from './stepped-run.js';

/** Where a result came from, which a failed test needs and plain data cannot hold. */
export interface Origin {
  readonly scenario: Scenario;
  readonly watch: RunSetup['watch'];
  replayLines(): string[];
}

/** A registered symbol, since a test runner may load this module twice. */
const ORIGIN: unique symbol = Symbol.for('clustersim.origin');

/** The property is hidden, so the result still equals its own JSON. */
export function attachOrigin(result: RunResult, origin: Origin): void {
  Object.defineProperty(result, ORIGIN, { value: origin });
}

export function originOf(result: RunResult): Origin | undefined {
  return (result as { readonly [ORIGIN]?: Origin })[ORIGIN];
}
