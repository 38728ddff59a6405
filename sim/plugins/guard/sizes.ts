import type { HeldSize } from '../../../src/protocol/machine.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import { excerpt } from '../excerpt.js';
import { AMOUNT, AMOUNT_OR_INFINITY, checkList, optional, shaped } from '../shapes.js';
import { COUNTED_LABEL, type Tallies } from '../tallies.js';

const SIZE = shaped('a size', { label: COUNTED_LABEL, size: AMOUNT, cap: optional(AMOUNT_OR_INFINITY) });

export function checkedSizes(holder: { sizes?(): unknown }, tallies: Tallies): readonly HeldSize[] {
  const sizes = holder.sizes?.() ?? [];
  checkList(sizes, '"sizes"');
  const wrong = sizes.findIndex((size) => !SIZE.holds(size, { tallies }));
  if (wrong >= 0) {
    throw new SchedulerFault(`"sizes" must give labels with finite sizes, not ${excerpt(sizes[wrong])}`);
  }
  return sizes as readonly HeldSize[];
}
