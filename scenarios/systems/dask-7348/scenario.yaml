version: 1
description: The real Dask, pull 7348. A task is released and submitted again, and its old run ends while it is queued.
system: dask
cluster:
  workers: [{ count: 1, cores: 1 }]
  network: { latency: 200us }
workload:
  - bag: { name: job, count: 8, duration: 1s }
faults:
  - { kind: resubmit, task: job-0, on: { event: process-started, task: job-0 }, after: 900ms, gap: 20ms }
  - { kind: delay, type: free-keys, nth: 1, by: 500ms }
defaultVariant: faulty
variants:
  faulty:
    system: { version: 2022.11.1 }
    expect: { verdict: violation }
  fixed:
    system: { version: 2022.12.1 }
    expect: { tasks: { done: 8 } }
