import { US_PER_MINUTE } from '../../../src/slurm/limits.js';
import type {
  BackfillLoopSettings,
  MainLoopSettings,
  PreemptionSettings,
  PrioritySettings,
  Site,
} from '../../../src/slurm/site.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import { NO_BEARING } from './conf.js';
import { type PartitionDefaults, readPreemptMode } from './partitions.js';
import { type Setting, Settings } from './settings.js';
import {
  parseCount,
  parseFactor,
  parseLimit,
  parseSecondsUs,
  parseSlurmTimeUs,
  parseTresWeights,
  parseYesNo,
} from './values.js';

/** What `slurm.conf` sets for the whole cluster. */
export interface ClusterSettings
  extends Pick<Site, 'tracksMemory' | 'enforcesLimits' | 'priority' | 'mainLoop' | 'backfill' | 'preemption'> {
  readonly name: string | undefined;
  readonly defaults: PartitionDefaults;
}

const WEEK_US = 7 * 24 * 60 * US_PER_MINUTE;
const PRIORITY_FLAGS = [
  'FAIR_TREE',
  'NO_FAIR_TREE',
  'MAX_TRES',
  'SMALL_RELATIVE_TO_TIME',
  'CALCULATE_RUNNING',
  ...['ALL', 'ASSOC', 'PART', 'QOS', 'TRES'].map((factor) => `NO_NORMAL_${factor}`),
];
const SELECT_PARAMETERS = [
  'CR_CPU',
  'CR_CPU_Memory',
  'CR_Core',
  'CR_Core_Memory',
  'CR_Memory',
  'CR_LLN',
  'CR_CORE_DEFAULT_DIST_BLOCK',
  'CR_ONE_TASK_PER_CORE',
  'CR_Pack_Nodes',
];

/** These bound the real time that a pass takes, which is none here, or do not concern the queue. */
const NO_BEARING_ON_LOOPS =
  /^(?:allow_zero_lic|bf_continue|bf_max_time|bf_yield_.*|build_queue_timeout|correspond_after_task_cnt|(?:dis|en)able_.*|ignore_.*|kill_invalid_depend|max_(?:array_tasks|depend_depth|rpc_cnt|rpc_count|sched_time|script_size|submit_line_size)|no_backup_scheduling|no_env_cache|nohold_on_prolog_fail|requeue_(?:on|setup)_.*|s(?:alloc|batch)_wait_nodes|sched_min_interval|spec_cores_first|step_retry_.*|defer_batch|send_user_signal)$/;

/** The items of a list such as SchedulerParameters, as settings of their own. */
function parametersOf(settings: Settings, ...keys: string[]): Settings {
  const items = keys.flatMap((key) =>
    settings.list(key).map((item): Setting => {
      const [name = '', value = 'yes'] = item.replace(/^=/, '').split('=');
      return { ...(settings.find(key) as Setting), key: name, value };
    }),
  );
  return new Settings(items, settings.omissions);
}

function readPriority(settings: Settings): PrioritySettings {
  const [type] = settings.choices('PriorityType', ['priority/basic', 'priority/multifactor']);
  const scale = type === 'priority/basic' ? 0 : 1;
  const weight = (factor: string): number => scale * (settings.get(`PriorityWeight${factor}`, parseCount) ?? 0);
  const tresWeights = settings.get('PriorityWeightTRES', parseTresWeights) ?? {};
  settings.omit('PriorityUsageResetPeriod|PrioritySiteFactorPlugin', /^(?:site_factor\/)?none$/i);
  return {
    weights: {
      age: weight('Age'),
      association: weight('Assoc'),
      fairShare: weight('Fairshare'),
      jobSize: weight('JobSize'),
      partition: weight('Partition'),
      qos: weight('QOS'),
    },
    tresWeights: scale === 0 ? {} : tresWeights,
    maxAgeUs: settings.timeUs('PriorityMaxAge', parseSlurmTimeUs) ?? WEEK_US,
    halfLifeUs: settings.timeUs('PriorityDecayHalfLife', parseSlurmTimeUs) ?? WEEK_US,
    periodUs: Math.min(
      WEEK_US,
      Math.max(US_PER_MINUTE, settings.timeUs('PriorityCalcPeriod', parseSlurmTimeUs) ?? 5 * US_PER_MINUTE),
    ),
    favorsSmall: settings.get('PriorityFavorSmall', parseYesNo) ?? false,
    dampening: settings.get('FairShareDampeningFactor', parseFactor) || 1,
    flags: settings.choices('PriorityFlags', PRIORITY_FLAGS, [
      'ACCRUE_ALWAYS',
      'DEPTH_OBLIVIOUS',
      'INCR_ONLY',
      'MAX_TRES_GRES',
    ]),
  };
}

/** 0 stands for no bound. */
function bound(parameters: Settings, key: string): number {
  return parameters.get(key, parseLimit) || Infinity;
}

function readMainLoop(parameters: Settings): MainLoopSettings {
  parameters.omit('sched_interval', /^\d+$/);
  return {
    intervalUs: Math.max(US_PER_SECOND, parameters.get('sched_interval', parseSecondsUs) ?? 60 * US_PER_SECOND),
    batchDelayUs: (parameters.get('batch_sched_delay', parseCount) ?? 3) * US_PER_SECOND,
    defers: parameters.find('defer') !== undefined,
    depth: parameters.get('default_queue_depth', parseCount) ?? 100,
    partitionDepth: bound(parameters, 'partition_job_depth'),
    maxStarts: bound(parameters, 'sched_max_job_start'),
  };
}

function readBackfill(settings: Settings, parameters: Settings): BackfillLoopSettings {
  const [type] = settings.choices('SchedulerType', ['sched/backfill', 'sched/builtin']);
  const intervalUs = parameters.get('bf_interval', parseSecondsUs) || 30 * US_PER_SECOND;
  const maxTests = parameters.get('bf_max_job_test|max_job_bf', parseCount) || 500;
  return {
    intervalUs: type === 'sched/builtin' ? Infinity : intervalUs,
    windowUs: (parameters.get('bf_window', parseCount) || 1440) * US_PER_MINUTE,
    resolutionUs: (parameters.get('bf_resolution', parseCount) || 60) * US_PER_SECOND,
    maxTests,
    maxTestsPer: {
      user: bound(parameters, 'bf_max_job_user'),
      partition: bound(parameters, 'bf_max_job_part'),
      userInPartition: bound(parameters, 'bf_max_job_user_part'),
      association: bound(parameters, 'bf_max_job_assoc'),
    },
    maxStarts: bound(parameters, 'bf_max_job_start'),
    maxReservationsPerPartition: bound(parameters, 'bf_job_part_count_reserve'),
    minAgeToReserveUs: (parameters.get('bf_min_age_reserve', parseCount) ?? 0) * US_PER_SECOND,
    minPriorityToReserve: parameters.get('bf_min_prio_reserve', parseCount) ?? 0,
  };
}

function readPreemption(settings: Settings, parameters: Settings): PreemptionSettings {
  const kinds = { 'preempt/none': 'none', 'preempt/partition_prio': 'partition', 'preempt/qos': 'qos' } as const;
  const [type = 'preempt/none'] = settings.choices('PreemptType', Object.keys(kinds));
  const seconds = (key: string, usual: number): number => settings.get(key, parseCount) ?? usual;
  const exemptUs = settings.timeUs('PreemptExemptTime', parseSlurmTimeUs) ?? 0;
  return {
    by: kinds[type as keyof typeof kinds],
    exemptUs: exemptUs === Infinity ? 0 : exemptUs,
    youngestFirst: parameters.find('preempt_youngest_first|youngest_first') !== undefined,
    strictOrder: parameters.find('preempt_strict_order|strict_order') !== undefined,
    reorderCount: parameters.get('preempt_reorder_count|reorder_count', parseCount) ?? 1,
    retryUs: (seconds('KillWait', 30) + seconds('MessageTimeout', 10)) * US_PER_SECOND,
    requeues: settings.get('JobRequeue', parseYesNo) ?? true,
    // A requeued job waits until its old credential has expired.
    requeueDelayUs:
      ((parameters.get('requeue_delay', parseCount) ??
        parametersOf(settings, 'AuthInfo').get('cred_expire', parseCount) ??
        120) +
        1) *
      US_PER_SECOND,
  };
}

export function readClusterSettings(settings: Settings): ClusterSettings {
  const parameters = parametersOf(settings, 'SchedulerParameters', 'PreemptParameters');
  const [selectType] = settings.choices('SelectType', ['select/cons_tres', 'select/cons_res', 'select/linear']);
  const isLinear = selectType === 'select/linear';
  const selecting = settings.choices('SelectTypeParameters', SELECT_PARAMETERS, ['CR_Socket', 'CR_Socket_Memory']);
  const consumed = settings
    .list('SelectTypeParameters')
    .find((item) => /^CR_(?:(?:CPU|Core|Socket)(?:_Memory)?|Memory)$/i.test(item));
  const enforced = settings.choices('AccountingStorageEnforce', [
    '0',
    '1',
    '2',
    'none',
    'all',
    'associations',
    'association',
    'limits',
    'nojobs',
    'nosteps',
    'qos',
    'safe',
    'wckeys',
  ]);
  const read: ClusterSettings = {
    name: settings.text('ClusterName')?.toLowerCase(),
    tracksMemory: consumed === undefined ? !isLinear : /memory$/i.test(consumed),
    enforcesLimits: enforced.some((item) => ['2', 'all', 'limits', 'safe'].includes(item)),
    priority: readPriority(settings),
    mainLoop: readMainLoop(parameters),
    backfill: readBackfill(settings, parameters),
    preemption: readPreemption(settings, parameters),
    defaults: {
      preemptMode: readPreemptMode(settings) ?? 'off',
      isExclusive: isLinear,
      prefersLeastLoaded: selecting.includes('CR_LLN'),
    },
  };
  settings.omit('SelectTypeParameters', /^(?!CR_Memory$)/i);
  settings.omit('Licenses|CompleteWait|OverTimeLimit|ResvOverRun|FederationParameters|NodeFeaturesPlugins|PowerPlugin');
  settings.omit('TopologyPlugin|MCSPlugin|BurstBufferType', /(?:none|default|flat)$/i);
  settings.omit('SuspendTime', /^(?:-1|none|infinite)$/i);
  parameters.omit(
    'assoc_limit_stop|bf_busy_nodes|bf_licenses|bf_max_job_array_resv|bf_node_space_size|bf_one_resv_per_job|bf_running_job_reserve|bf_window_linear|pack_serial_at_end',
  );
  settings.omit('NodeName|PartitionName|NodeSet|DownNodes');
  parameters.finish(NO_BEARING_ON_LOOPS);
  settings.finish(NO_BEARING);
  return read;
}
