/** The resources that have reasons of their own, in the order of the lists below. */
export const LIMITED_RESOURCES = ['cpu', 'mem', 'node', 'billing', 'gres'] as const;

/** By the scope and the title of a limit on trackable resources. Slurm's spellings follow no rule. */
export const TRES_REASONS = {
  qos: {
    GrpTRES: ['QOSGrpCpuLimit', 'QOSGrpMemLimit', 'QOSGrpNodeLimit', 'QOSGrpBilling', 'QOSGrpGRES'],
    GrpTRESRunMins: [
      'QOSGrpCPURunMinutesLimit',
      'QOSGrpMemoryRunMinutes',
      'QOSGrpNodeRunMinutes',
      'QOSGrpBillingRunMinutes',
      'QOSGrpGRESRunMinutes',
    ],
    MaxTRESMins: [
      'QOSMaxCpuMinutesPerJobLimit',
      'QOSMaxMemoryMinutesPerJob',
      'QOSMaxNodeMinutesPerJob',
      'QOSMaxBillingMinutesPerJob',
      'QOSMaxGRESMinutesPerJob',
    ],
    MaxTRES: [
      'QOSMaxCpuPerJobLimit',
      'QOSMaxMemoryPerJob',
      'QOSMaxNodePerJobLimit',
      'QOSMaxBillingPerJob',
      'QOSMaxGRESPerJob',
    ],
    MaxTRESPerNode: [
      'QOSMaxCpuPerNode',
      'QOSMaxMemoryPerNode',
      'QOSMaxNodePerJobLimit',
      'QOSMaxBillingPerNode',
      'QOSMaxGRESPerNode',
    ],
    MinTRES: ['QOSMinCpuNotSatisfied', 'QOSMinMemory', 'QOSMinNode', 'QOSMinBilling', 'QOSMinGRES'],
    MaxTRESPA: [
      'MaxCpuPerAccount',
      'MaxMemoryPerAccount',
      'MaxNodePerAccount',
      'MaxBillingPerAccount',
      'MaxGRESPerAccount',
    ],
    MaxTRESPU: [
      'QOSMaxCpuPerUserLimit',
      'QOSMaxMemoryPerUser',
      'QOSMaxNodePerUserLimit',
      'QOSMaxBillingPerUser',
      'QOSMaxGRESPerUser',
    ],
  },
  association: {
    GrpTRES: ['AssocGrpCpuLimit', 'AssocGrpMemLimit', 'AssocGrpNodeLimit', 'AssocGrpBilling', 'AssocGrpGRES'],
    GrpTRESRunMins: [
      'AssocGrpCPURunMinutesLimit',
      'AssocGrpMemRunMinutes',
      'AssocGrpNodeRunMinutes',
      'AssocGrpBillingRunMinutes',
      'AssocGrpGRESRunMinutes',
    ],
    MaxTRESMins: [
      'AssocMaxCpuMinutesPerJobLimit',
      'AssocMaxMemMinutesPerJob',
      'AssocMaxNodeMinutesPerJob',
      'AssocMaxBillingMinutesPerJob',
      'AssocMaxGRESMinutesPerJob',
    ],
    MaxTRES: [
      'AssocMaxCpuPerJobLimit',
      'AssocMaxMemPerJob',
      'AssocMaxNodePerJobLimit',
      'AssocMaxBillingPerJob',
      'AssocMaxGRESPerJob',
    ],
    MaxTRESPerNode: [
      'AssocMaxCpuPerNode',
      'AssocMaxMemPerNode',
      'AssocMaxNodePerJobLimit',
      'AssocMaxBillingPerNode',
      'AssocMaxGRESPerNode',
    ],
  },
} as const;

/** The same for a limit on a count of jobs. */
export const COUNT_REASONS = {
  qos: {
    GrpJobs: 'QOSGrpJobsLimit',
    MaxJobsPA: 'MaxJobsPerAccount',
    MaxJobsPU: 'QOSMaxJobsPerUserLimit',
    GrpSubmit: 'QOSGrpSubmitJobsLimit',
    MaxSubmitPA: 'MaxSubmitJobsPerAccount',
    MaxSubmitPU: 'QOSMaxSubmitJobPerUserLimit',
  },
  association: {
    GrpJobs: 'AssocGrpJobsLimit',
    MaxJobs: 'AssocMaxJobsLimit',
    GrpSubmit: 'AssocGrpSubmitJobsLimit',
    MaxSubmit: 'AssocMaxSubmitJobLimit',
  },
} as const;

export const QUEUE_REASONS = [
  'Priority',
  'Resources',
  'ReqNodeNotAvail',
  'Reservation',
  'BeginTime',
  'PartitionDown',
  'PartitionNodeLimit',
  'AccountNotAllowed',
  'QOSNotAllowed',
] as const;

type ValuesOf<Table> = Table extends unknown ? Table[keyof Table] : never;

export type LimitReason = ValuesOf<ValuesOf<typeof TRES_REASONS>>[number] | ValuesOf<ValuesOf<typeof COUNT_REASONS>>;

/** Why a job of a Slurm site waits, as `squeue` words it. */
export type PendingReason = (typeof QUEUE_REASONS)[number] | LimitReason;

export const PENDING_REASONS: readonly PendingReason[] = [
  ...new Set<PendingReason>([
    ...QUEUE_REASONS,
    ...Object.values(COUNT_REASONS).flatMap((byTitle): LimitReason[] => Object.values(byTitle)),
    ...Object.values(TRES_REASONS).flatMap((byTitle) => Object.values<readonly LimitReason[]>(byTitle).flat()),
  ]),
];

export function isLimitReason(reason: string): boolean {
  return PENDING_REASONS.indexOf(reason as PendingReason) >= QUEUE_REASONS.length;
}

export function isPendingReason(reason: string | undefined): reason is PendingReason {
  return PENDING_REASONS.includes(reason as PendingReason);
}
