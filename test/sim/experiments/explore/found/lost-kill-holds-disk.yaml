version: 1
description: After a lost kill the manager counts the task's disk as free, so the worker must refuse the next task.
cluster:
  workers: [{ cores: 2, disk: 100GB }]
workload:
  - bag: { count: 2, duration: 20s, disk: 55GB }
faults:
  - { kind: cancel, task: bag-0, at: 1s }
  - { kind: drop, type: kill, nth: 1 }
