import type { FileId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { FileSpec } from '../../../src/protocol/task.js';
import type { SchedulerSettings } from '../../../src/settings.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { ChosenSystem } from '../../scenario/system.js';
import type { Dialect } from './dialect.js';
import type { DriverSetup } from './driver-commands.js';
import { START_US } from './manager/manager-host.js';
import { EPOCH_US } from './names.js';

const SECOND_US = 1_000_000;

const SCHEDULERS: Readonly<Record<SchedulerSettings['placement'], string>> = {
  'cached-bytes': 'FILES',
  'first-fit': 'FCFS',
  random: 'RAND',
  'most-free': 'WORST',
};

/** The keys of `scheduler` that are settings of the manager, with their names and values there. */
export const TUNED_KEYS: Readonly<Record<string, (settings: SchedulerSettings) => [string, number]>> = {
  replicas: ({ replicas }) => ['temp-replica-count', replicas],
  'afterLoss.replicate': ({ afterLoss }) => ['transfer-temps-recovery', Number(afterLoss.replicate)],
  'transfers.perSource': ({ transfers }) => ['worker-source-max-transfers', transfers.perSource],
  'heartbeat.interval': ({ heartbeat }) => ['keepalive-interval', Math.ceil(heartbeat.intervalUs / SECOND_US)],
  'heartbeat.timeout': ({ heartbeat }) => ['keepalive-timeout', Math.ceil(heartbeat.timeoutUs / SECOND_US)],
};

type VineKeys = ChosenSystem['keys'] & { name: 'taskvine' };

export function vineKeysOf({ system }: Scenario): VineKeys {
  return system?.keys as VineKeys;
}

/** A key that the scenario leaves out has TaskVine's default, and not ours. */
function gives({ system }: Scenario, key: string): boolean {
  return system?.schedulerKeys.includes(key) ?? false;
}

export function driverSetupOf(scenario: Scenario): DriverSetup {
  const { scheduler, seed } = scenario;
  const tuned = Object.entries(TUNED_KEYS).flatMap(([key, setting]) =>
    gives(scenario, key) ? [setting(scheduler)] : [],
  );
  // TaskVine has it off by default, and its older releases lack the setting.
  const needed = tuned.filter(([name, value]) => name !== 'transfer-temps-recovery' || value !== 0);
  return {
    seed,
    epochUs: EPOCH_US,
    startUs: START_US,
    tune: { ...Object.fromEntries(needed), ...vineKeysOf(scenario).tune },
    scheduler: gives(scenario, 'placement') ? SCHEDULERS[scheduler.placement] : null,
    maxForsaken: gives(scenario, 'retry.maxSetbacks') ? scheduler.retry.maxSetbacks : null,
  };
}

/** The limits on a worker's transfers. */
export function transferSettingsOf(scenario: Scenario, dialect: Dialect): SchedulerSettings['transfers'] {
  const { transfers } = scenario.scheduler;
  return {
    perSource: dialect.mostUploads,
    perDestination: gives(scenario, 'transfers.perDestination') ? transfers.perDestination : dialect.mostFetches,
    connectTimeoutUs: gives(scenario, 'transfers.connectTimeout')
      ? transfers.connectTimeoutUs
      : dialect.connectTimeoutUs,
    idleTimeoutUs: transfers.idleTimeoutUs,
  };
}

/** The longest that the manager or a worker waits for anything. The numbers are TaskVine's defaults. */
export function longestTimeoutUs({ tune }: DriverSetup, transfers: SchedulerSettings['transfers']): number {
  const seconds = Math.max(
    tune['long-timeout'] ?? 3600,
    (tune['keepalive-interval'] ?? 120) + (tune['keepalive-timeout'] ?? 900),
    tune['transient-error-interval'] ?? 15,
  );
  return Math.max(seconds * SECOND_US, transfers.connectTimeoutUs + transfers.idleTimeoutUs, TCP_TIMEOUT_US);
}

/** Linux gives up on unacknowledged data after a good 15 minutes, and a keepalive is sent within 2 more. */
export const TCP_TIMEOUT_US = 1_100 * SECOND_US;

/** The files from outside that the scenario has workers fetch by URL: all, or those whose server is down. */
export function urlFilesOf(scenario: Scenario, wanted?: 'down'): Set<FileId> {
  const { workload } = scenario;
  const urls = new Map(
    Object.entries(vineKeysOf(scenario).urls ?? {}).filter(([, state]) => state === (wanted ?? state)),
  );
  const isUrl = ({ id, producer }: FileSpec): boolean => producer === NONE && urls.has(workload.fileName(id));
  return new Set(urls.size === 0 ? [] : workload.files.filter(isUrl).map(({ id }) => id));
}
