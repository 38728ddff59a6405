version: 1
description: TaskVine 7.16 with its default settings, and the overheads of recorded runs on one host.
scheduler:
  queue: priority
  strictPriority: false # a task that does not fit is passed over
  retry: { maxFailures: 0 } # a task that exits with an error goes back to the application
  exclusion: { for: 0 } # failures put no worker on the blocklist
  workerOrder: random # it keeps its workers in a hash table, under random ids
  afterLoss:
    recompute: at-once # every pass checks the inputs of the waiting tasks, even with no core free
    replicate: false # transfer-temps-recovery is off
# From "clustersim calibrate bag-w2 bag-w4 bag-w8 tiny2000-w4 tree-w2-r1 tree-w4-r1 tree-w4-r3" in test/data/calibration.
costs:
  idlePoll: 1s # a manager whose last wait was idle polls its workers before it sees new tasks
  idlePollChance: 0.86
  steps:
    dispatch: 238us
  perResult: 584us
  taskStart: 14.9ms
  outputWrite: 39.4ms
  transferStart: 66.4ms
  variation: 1.35
