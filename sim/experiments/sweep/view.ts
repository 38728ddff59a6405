import { InputError, type InputLocation } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { capitalized } from '../../input/text/words.js';
import { type Axis, labelOf, tidyPath } from './axis.js';
import { METRIC_NAMES, recordedName } from './row.js';
import { scaleOf } from './scale.js';

const DEFAULT_METRICS: readonly string[] = ['makespanSeconds', 'meanWaitSeconds', 'p95WaitSeconds', 'utilization'];

/** The value that the others of its axis are compared with, by positions. */
export interface Baseline {
  readonly axis: number;
  readonly value: number;
}

/** How a sweep's results are shown. It can change without any run being repeated. */
export interface View {
  /** Those that are printed and charted. The tables hold all. */
  readonly metrics: readonly string[];
  readonly baseline: Baseline | null;
}

export function checkMetric(name: string, location: InputLocation): string {
  const bare = name
    .trim()
    .replace(/^metrics\./, '')
    .replace(/^(recorded|tasks)\.(\w+)$/, (_, group: string, key: string) => group + capitalized(key));
  if (!METRIC_NAMES.includes(bare)) {
    // A name with its unit left off is too short for the nearest one to be found.
    const [whole, other] = METRIC_NAMES.filter((metric) => metric.toLowerCase().startsWith(bare.toLowerCase()));
    const meant = other === undefined ? (whole ?? bare) : bare;
    throw new InputError(`no metric is named ${quote(name)}`, suggest(meant, METRIC_NAMES, 'metrics'), location);
  }
  return bare;
}

/** Reads `path=value`, or `path` for its first value. */
export function findBaseline(axes: readonly Axis[], text: string, location: InputLocation): Baseline {
  const [, given = '', label] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  const paths = axes.map(({ path }) => path);
  const axis = paths.indexOf(tidyPath(given));
  const labels = axes[axis]?.values.map(labelOf);
  if (labels === undefined) {
    throw new InputError(`the sweep does not vary ${quote(given)}`, suggest(given, paths, 'axes'), location);
  }
  const value = label === undefined ? 0 : labels.indexOf(label.trim());
  if (label !== undefined && value < 0) {
    throw new InputError(`${quote(label)} is not a value of this axis`, suggest(label, labels, 'values'), location);
  }
  return { axis, value };
}

/** Policies have names, so an axis of names is compared before one of amounts; and among those, the shortest. */
function likelyBaseline(axes: readonly Axis[]): Baseline | null {
  const varied = axes.filter(({ values }) => values.length > 1);
  const chosen =
    varied.find((axis) => scaleOf(axis) === undefined) ??
    varied.toSorted((a, b) => a.values.length - b.values.length)[0];
  return chosen === undefined ? null : { axis: axes.indexOf(chosen), value: 0 };
}

export function defaultView(axes: readonly Axis[], recordsWaits: boolean = false): View {
  const metrics = DEFAULT_METRICS.flatMap((name) =>
    recordsWaits && name.endsWith('WaitSeconds') ? [name, recordedName(name)] : name,
  );
  return { metrics, baseline: likelyBaseline(axes) };
}
