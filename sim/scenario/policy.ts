/** What a scheduler declares of its own choices. The checks hold it to the promises, and allow it the rest. */
export interface SchedulerPolicy {
  /** A promise: no task starts in room that a ready one of higher priority could take. */
  readonly priorityOrder?: boolean;
  /** A promise: any ready task starts once it fits, even if one ahead of it does not. */
  readonly workConserving?: boolean;
  /** The longest that it leaves room unused on purpose, without reporting a hold or an exclusion. Null is unlimited. */
  readonly maxIdleUs?: number | null;
  /** It may kill a healthy attempt to run it later or elsewhere. */
  readonly preempts?: boolean;
  /** It may make a file again though it could have kept or fetched it. */
  readonly recomputes?: boolean;
}
