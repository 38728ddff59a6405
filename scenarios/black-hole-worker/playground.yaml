version: 1
fix: >-
  The manager waits before a retry, keeps the task off the worker where it failed, and rests a worker that keeps
  failing.
sliders:
  - { label: Failures allowed for each task, path: scheduler.retry.maxFailures, min: 0, max: 60 }
  - { label: Time until the broken node fails a task, path: faults.0.failAfter, min: 1, max: 300 }
  - { label: Tasks, path: workload.0.bag.count, min: 8, max: 200 }
  - { label: Workers, path: cluster.workers.0.count, min: 4, max: 16 }
