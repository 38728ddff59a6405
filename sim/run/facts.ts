import type { RunFacts } from '../verdict/ledger/facts.js';
import type { Uses } from '../world/services.js';

const ONE_SECOND_US = 1_000_000;

/** What the checks may know of a simulated run beside its trace. */
export function factsOf({ scenario, topology }: Uses<'scenario' | 'topology'>, systemTimeoutUs?: number): RunFacts {
  const { transfers, heartbeat, requestTimeoutUs, exclusion } = scenario.scheduler;
  const longestTimeoutUs =
    systemTimeoutUs ??
    Math.max(
      transfers.connectTimeoutUs + transfers.idleTimeoutUs,
      heartbeat.timeoutUs,
      heartbeat.intervalUs + requestTimeoutUs,
      exclusion.forUs,
    );
  const roundTripUs = 2 * topology.maxLatencyUs;
  const stallThresholdUs = 2 * longestTimeoutUs + roundTripUs;
  const { perInputUs, perResultUs, steps } = scenario.costs;
  const isManagerInstant = perInputUs === 0 && perResultUs === 0 && steps.size === 0;
  return {
    workload: scenario.workload,
    declared: { workload: scenario.workload, maxFailures: scenario.scheduler.retry.maxFailures },
    workers: scenario.cluster.workers,
    cluster: scenario.cluster,
    site: scenario.site,
    warmUpUs: scenario.warmUpUs,
    stallThresholdUs,
    healingUs: requestTimeoutUs + 2 * heartbeat.intervalUs + roundTripUs + ONE_SECOND_US,
    managerLagUs: isManagerInstant ? 0 : stallThresholdUs,
    cancelGraceUs: ONE_SECOND_US + roundTripUs,
  };
}
