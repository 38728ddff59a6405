version: 1
description: The kill is lost while its dispatch is still on the way, so no manager could stop the process in time.
cluster:
  workers: [{ count: 2 }]
workload:
  - tasks:
      - { id: cancelled, duration: 2s }
      - { id: long, duration: 5min }
faults:
  - { kind: latency, link: manager, at: 0s, add: 1s }
  - { kind: partition, hosts: node0, for: 1s, at: 1s }
  - { kind: reorder, type: dispatch, nth: 1, by: 1min }
  - { kind: cancel, task: cancelled, at: 1s }
