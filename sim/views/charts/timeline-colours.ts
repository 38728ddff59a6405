import { escapeControls } from '../../input/quote.js';
import { COLOURS, GROUP_COLOURS } from './theme.js';
import { clampTo, type TimeWindow } from './time-axis.js';
import { ACTIVITY_LABELS, Activity, type Attempt } from './timeline-data.js';
import type { Bar } from './timeline-picture.js';

/** Each has its own lightness, so that they differ in print without colour. */
const ACTIVITY_COLOURS: Readonly<Record<Activity, string>> = {
  [Activity.Succeeded]: COLOURS.blue,
  [Activity.Failed]: '#661200',
  [Activity.Killed]: '#c070a0',
  [Activity.Unfinished]: '#d6d6d6',
  [Activity.OutlivedCancel]: '#fff799',
  [Activity.Waiting]: COLOURS.orange,
  [Activity.Transfer]: '#8fe070',
  [Activity.FailedTransfer]: COLOURS.black,
};

export interface Shade {
  /** As the legend has it. */
  readonly label: string;
  readonly colour: string;
}

const OTHERS: Shade = { label: 'others', colour: '#b0b0b0' };

/** Names the group of a task, such as its user. */
export type GroupOf = (task: string) => string | undefined;

/** Text in this colour can be read on the shade. */
export function inkOn({ colour }: Shade): string {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? '#111111' : '#ffffff';
}

interface Grouped {
  readonly attempts: readonly Attempt[];
  readonly groupOf: GroupOf;
}

/** The groups by the core time that they hold within the window, the most first. */
function ranked(runs: readonly Grouped[], window: TimeWindow): string[] {
  const totals = new Map<string, number>();
  for (const { attempts, groupOf } of runs) {
    for (const { task, cores, sentUs, endUs } of attempts) {
      const heldUs = clampTo(window, endUs) - clampTo(window, sentUs);
      const group = heldUs > 0 ? groupOf(task) : undefined;
      if (group !== undefined) {
        totals.set(group, (totals.get(group) ?? 0) + cores * heldUs);
      }
    }
  }
  return [...totals].sort((a, b) => b[1] - a[1]).map(([group]) => group);
}

/** The colours of a figure's marks: by how each attempt ended, or by the groups that are largest in the window. */
export class TimelineColours {
  /** Empty if the colours go by ending. The last is for all other groups. */
  readonly groups: readonly Shade[];
  private readonly positions: ReadonlyMap<string | undefined, number>;

  constructor(runs: readonly Grouped[], window: TimeWindow) {
    const overall = ranked(runs, { startUs: 0, endUs: Infinity });
    const largest = new Set(ranked(runs, window).slice(0, GROUP_COLOURS.length));
    const chosen = overall.filter((group) => largest.has(group));
    const taken = new Set<number>();
    // A group's colour follows from its rank in the whole run, so that it seldom changes with the window.
    const shades = chosen.map((group) => {
      let slot = overall.indexOf(group) % GROUP_COLOURS.length;
      while (taken.has(slot)) {
        slot = (slot + 1) % GROUP_COLOURS.length;
      }
      taken.add(slot);
      return { label: escapeControls(group), colour: GROUP_COLOURS[slot] as string };
    });
    this.groups = runs.length === 0 ? [] : [...shades, OTHERS];
    this.positions = new Map(chosen.map((group, position) => [group, position]));
  }

  positionOf(group: string | undefined): number {
    return this.positions.get(group) ?? this.positions.size;
  }

  shadeOf({ activity, group, task }: Pick<Bar, 'activity' | 'group' | 'task'>, groupOf?: GroupOf): Shade {
    const position = task !== undefined && activity < Activity.Waiting ? this.positionOf(groupOf?.(task)) : group;
    return this.groups[position ?? -1] ?? { label: ACTIVITY_LABELS[activity], colour: ACTIVITY_COLOURS[activity] };
  }

  /** Those of the given shades that differ, in the order of a legend. */
  legendOf(shades: readonly Shade[]): Shade[] {
    const order = [...this.groups.map(({ label }) => label), ...Object.values(ACTIVITY_LABELS)];
    const distinct = new Map(shades.map((shade) => [shade.label, shade]));
    return [...distinct.values()].sort((a, b) => order.indexOf(a.label) - order.indexOf(b.label));
  }
}
