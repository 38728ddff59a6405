version: 1
description: One part of a cancelled task is frozen on a paused worker, and the other part's worker is not to blame.
cluster:
  workers: [{ count: 2 }]
workload:
  - tasks:
      - { id: spanning, duration: 10s, at: 30s, workers: 2 }
faults:
  - { kind: cancel, task: spanning, at: 1min }
  - { kind: pause, worker: node1, at: 40s }
