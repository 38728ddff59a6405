import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { listSome } from '../../../input/text/quantities.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import { otherSchedulerIn } from '../../../scenario/site/other-schedulers.js';
import { type GivenAxis, labelOf } from '../../sweep/axis.js';

const MOST_LISTED = 5;

function modelledPartOf({ spelledOut, scenario }: LoadedScenario): unknown {
  return { ...spelledOut, site: { ...scenario.site, unmodelled: [] } };
}

function unmodelledIn({ scenario }: LoadedScenario): string[] {
  return scenario.site?.unmodelled.map(({ setting }) => setting) ?? [];
}

/** Refuses an option whose difference from today would not be the effect of what it sets. */
export function checkOption(axis: GivenAxis, point: number, option: LoadedScenario, today: LoadedScenario): void {
  if (today.scenario.site === undefined) {
    return;
  }
  const name = quote(labelOf(axis.values[point]));
  const settings = axis.settings?.get(axis.values[point]) ?? [];
  const other = otherSchedulerIn(option.spelledOut);
  if (other !== undefined) {
    throw new InputError(
      `the option ${name} sets "${other}", which discards the partitions, priorities and limits that today has`,
      `Change the site's own policy, as with site.settings.SchedulerType. Or give "${other}" under "set" at the top too, to compare on the nodes alone.`,
      (settings.find(({ path }) => path === other) ?? settings[0] ?? axis).location,
    );
  }
  const [before, after] = [unmodelledIn(today), unmodelledIn(option)];
  const added = after.filter((setting) => !before.includes(setting));
  const changed = added.length > 0 ? added : before.filter((setting) => !after.includes(setting));
  if (changed.length > 0 && isDeepStrictEqual(modelledPartOf(option), modelledPartOf(today))) {
    throw new InputError(
      `the option ${name} changes only what is not modelled: ${listSome(changed, MOST_LISTED)}`,
      "Remove it. Its runs would be the same as today's, whatever it would do on the real site.",
      (settings[0] ?? axis).location,
    );
  }
}
