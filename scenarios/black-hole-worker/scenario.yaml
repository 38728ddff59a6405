version: 1
name: black-hole-worker
description: >-
  A broken node fails every task at once, so it is always the free one. Immediate retries use up each task's tries there
  (Toil issue 5452).
cluster:
  workers:
    - { name: node, count: 4, cores: 2 }
scheduler:
  retry: { maxFailures: 5 }
workload:
  - bag: { name: job, count: 40, duration: { uniform: [8min, 12min] } }
faults:
  - { kind: fail-tasks, worker: node3, failAfter: 3s, at: 0 }
defaultVariant: faulty
variants:
  faulty:
    parts: { recovery: retries-at-once }
    expect: { verdict: tasks-failed, tasks: { done: 6, failed: 34 }, failureReasons: { task-failed: 34 } }
  fixed:
    expect: { verdict: ok, tasks: { done: 40 } }
