version: 1
description: Slurm 22.05 with sched/builtin, priorities that do not age, and CPUs as the consumable resource.
scheduler:
  queue: priority
  arraysYield: true # fitted to the recordings
  placement: first-fit
  retry: { maxFailures: 0 } # a job that fails stays failed; one whose node is lost is requeued
  exclusion: { for: 0 } # a failed job does not count against its node
  brokenDependency: wait # DependencyNeverSatisfied
  heartbeat: { timeout: 300s } # SlurmdTimeout
