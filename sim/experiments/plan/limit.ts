import type { PointRuns } from './point-runs.js';
import type { Limit, Resource } from './report.js';

const BINDING_SHARE = 0.5;
const SCARCE_SHARE = 0.25;

function commonestLink({ rows }: PointRuns): string | null {
  const counts = new Map<string, number>();
  for (const { busiestLink } of rows) {
    if (busiestLink !== undefined) {
      counts.set(busiestLink, (counts.get(busiestLink) ?? 0) + 1);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}

/** The resource with the highest utilization is the first to run out as the load grows. Cores win a tie. */
export function limitOf(runs: PointRuns): Limit | null {
  const meanOf = (metric: string): number => runs.estimate(metric)?.mean ?? 0;
  if (runs.estimate('utilization') === null) {
    return null;
  }
  const utilizations: Record<Resource, number> = {
    cores: meanOf('utilization'),
    memory: meanOf('memoryUtilization'),
    gpus: meanOf('gpuUtilization'),
    link: meanOf('linkUtilization'),
    manager: meanOf('managerUtilization'),
  };
  const resources = Object.keys(utilizations) as Resource[];
  const resource = resources.reduce((busiest, next) => (utilizations[next] > utilizations[busiest] ? next : busiest));
  return {
    resource,
    link: resource === 'link' ? commonestLink(runs) : null,
    utilizations,
    isBinding: meanOf('peakQueueLength') > 0 || utilizations[resource] >= BINDING_SHARE,
  };
}

/** Whether the busiest resource is used enough to be named as the limit. Tasks can queue though it is not. */
export function isScarce({ resource, utilizations, isBinding }: Limit): boolean {
  return isBinding && utilizations[resource] >= SCARCE_SHARE;
}
