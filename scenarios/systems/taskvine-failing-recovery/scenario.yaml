version: 1
name: taskvine-failing-recovery
description: >-
  A temporary file is lost, and the task that should make it again exits with an error. The real TaskVine manager
  submits it again at once, for ever, and tells the application nothing.
system: taskvine
cluster:
  workers:
    - { name: first, cores: 1 }
    - { name: second, cores: 1, joinAt: 20s }
workload:
  - tasks:
      - { id: make, duration: 1s, outputs: [{ name: table, size: 1MB }] }
      - { id: read, duration: 1s, inputs: [table], at: 30s }
limits: { time: 10min }
defaultVariant: faulty
variants:
  faulty:
    faults:
      - { kind: crash, worker: first, at: 10s }
      - { kind: fail-tasks, worker: second, at: 0s, failAfter: 1s }
    expect: { verdict: livelock }
  fixed:
    faults: [{ kind: crash, worker: first, at: 10s }]
    expect: { verdict: ok, metrics: { recoveryTasks: 1 } }
