import { isManagerInstant } from '../scenario/costs.js';
import { hostedSystemOf } from '../scenario/system.js';
import type { RunFacts } from '../verdict/ledger/facts.js';
import type { HostPrograms } from '../world/programs/host-programs.js';
import type { Uses } from '../world/services.js';

const ONE_SECOND_US = 1_000_000;
/** Twice the slowest cycle of scheduling that is common. */
const LEAST_IDLE_THRESHOLD_US = 120 * ONE_SECOND_US;

/** What the checks may know of a simulated run beside its trace. */
export function factsOf(
  { scenario, topology }: Uses<'scenario' | 'topology'>,
  system: Pick<HostPrograms, 'longestTimeoutUs' | 'cancelLagUs'> = {},
): RunFacts {
  const { transfers, heartbeat, requestTimeoutUs, exclusion } = scenario.scheduler;
  const longestTimeoutUs =
    system.longestTimeoutUs ??
    Math.max(
      transfers.connectTimeoutUs + transfers.idleTimeoutUs,
      heartbeat.timeoutUs,
      heartbeat.intervalUs + requestTimeoutUs,
      exclusion.forUs,
    );
  const roundTripUs = 2 * topology.maxLatencyUs;
  const stallThresholdUs = 2 * longestTimeoutUs + roundTripUs;
  const hasNoLag = isManagerInstant(scenario.costs) && system.cancelLagUs === undefined;
  const healingUs = requestTimeoutUs + 2 * heartbeat.intervalUs + roundTripUs + ONE_SECOND_US;
  const cancelGraceUs = ONE_SECOND_US + roundTripUs + (system.cancelLagUs ?? 0);
  return {
    workload: scenario.workload,
    declared: { workload: scenario.workload, maxFailures: scenario.scheduler.retry.maxFailures },
    workers: scenario.cluster.workers,
    cluster: scenario.cluster,
    site: scenario.site,
    warmUpUs: scenario.warmUpUs,
    hostedSystem: hostedSystemOf(scenario),
    stallThresholdUs,
    healingUs,
    harmlessDelayUs: requestTimeoutUs / 2 - roundTripUs,
    idleThresholdUs: Math.max(LEAST_IDLE_THRESHOLD_US, 2 * healingUs) + scenario.costs.idlePollUs,
    managerLagUs: hasNoLag ? 0 : stallThresholdUs,
    cancelReachesUs: scenario.system === undefined ? 0 : cancelGraceUs,
    cancelGraceUs,
  };
}
