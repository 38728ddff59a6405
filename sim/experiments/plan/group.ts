import { valueAt } from '../../input/data-document.js';
import type { InputLocation } from '../../input/input-error.js';
import { InputError } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import type { TaskHistory } from '../../scenario/workload/workload.js';
import type { RunRow } from '../sweep/row.js';
import { WAIT_METRICS } from '../sweep/row.js';

const GROUP_METRIC = /^(partition|queue|account)s?\.(.+)\.([^.]*)$/s;

/** The jobs of a log that have this queue, which Slurm calls a partition, or this account. */
export interface Group {
  readonly kind: 'queues' | 'accounts';
  readonly name: string;
}

interface GroupMetric {
  readonly group: Group;
  readonly key: string;
}

/** As in `queues.gpu.p95WaitSeconds`. Undefined for a metric of the whole run. */
export function splitGroupMetric(metric: string): GroupMetric | undefined {
  const [, kind, name, key = ''] = GROUP_METRIC.exec(metric) ?? [];
  return name === undefined ? undefined : { group: { kind: kind === 'account' ? 'accounts' : 'queues', name }, key };
}

export function groupMetricName({ kind, name }: Group, key: string): string {
  return `${kind}.${name}.${key}`;
}

function describeGroup({ kind, name }: Group): string {
  return `the ${kind === 'queues' ? 'partition' : 'account'} ${quote(name)}`;
}

/** Null if no task of the group was measured. */
export function groupFigureOf(row: RunRow, { group, key }: GroupMetric): number | null {
  const figure = valueAt(row, [group.kind, group.name, (WAIT_METRICS as readonly string[]).indexOf(key)]);
  return typeof figure === 'number' ? figure : null;
}

export function checkGroupExists(group: Group, histories: readonly TaskHistory[], location: InputLocation): void {
  const names = new Set(
    histories.flatMap((history) => [...new Set(history[group.kind])].filter((name) => name !== undefined)),
  );
  if (!names.has(group.name)) {
    const column = group.kind === 'queues' ? 'Partition' : 'Account';
    const hint =
      names.size === 0
        ? `The workload must be a log that has a column such as sacct's ${column}.`
        : suggest(group.name, [...names], 'names');
    throw new InputError(`no job is of ${describeGroup(group)}`, hint, location);
  }
}
