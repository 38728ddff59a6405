import type { DataObject } from '../../../input/data-document.js';
import { US_PER_SECOND } from '../../../input/text/quantities.js';
import { writeTime } from './amounts.js';
import { type Draft, faultsOf, without, withValue } from './draft.js';
import type { Search } from './search.js';
import { withSpareWorkers } from './workers.js';

const INSTANT_FAULTS: readonly unknown[] = ['join', 'cancel', 'shutdown', 'reset'];

/**
 * A search may leave so much broken that even a correct scheduler ends `blocked`, or may cut the run short.
 * A regression test could then never pass, so this lifts limits, repairs faults or adds workers until it can.
 */
export function makeFair(search: Search): void {
  const { draft, isFair, result } = search.best;
  if (isFair) {
    return;
  }
  const late = writeTime((Math.ceil(result.makespanSeconds) + 1) * US_PER_SECOND);
  const repaired = (length: unknown): Draft => ({
    ...draft,
    faults: faultsOf(draft).map((fault) =>
      INSTANT_FAULTS.includes(fault.kind) || fault.mttr !== undefined || (fault.for ?? 'unlimited') !== 'unlimited'
        ? fault
        : { ...fault, for: length },
    ),
  });
  const eased = [draft, withSpareWorkers(draft, 0), repaired('10s'), repaired(late), withSpareWorkers(draft, late)];
  const candidates = eased.flatMap((each) => [each, withValue(each, ['limits'], undefined)]);
  search.attemptAny(candidates, (reproduction) => reproduction.isFair);
}

/**
 * A fault that never fires fails a run, so one that a fixed scheduler may not set off must be optional.
 * With no correct scheduler to ask, only the first fault is sure: up to that, the two runs are the same.
 */
export function withOptionalFaults(search: Search): Draft {
  const { draft, scenario, result, reference } = search.best;
  const faults = faultsOf(draft);
  const firstToBegin = (): number | undefined => search.entries().find(({ kind }) => kind === 'fault')?.fault;
  const sure = reference === undefined && faults.length > 1 ? firstToBegin() : 0;
  const marked = faults.map((fault, position): DataObject => {
    const firesIn = (run: typeof result): boolean => (run.faults[position]?.fired ?? 0) > 0;
    // Nothing tells what the next release of a real system will do, even up to the first fault.
    const isSure =
      scenario.system === undefined &&
      firesIn(result) &&
      (reference === undefined ? position === sure : firesIn(reference));
    return isSure ? fault : { ...fault, optional: true };
  });
  return marked.length === 0 ? (without(draft, 'faults') as Draft) : { ...draft, faults: marked };
}
