version: 1
fix: A task is kept off a worker only while some other worker could run it.
sliders:
  - { label: Workers, path: cluster.workers.0.count, min: 1, max: 6 }
  - { label: Times that the flaky task fails, path: workload.1.tasks.0.fails, min: 1, max: 6 }
  - { label: Failures allowed for each task, path: scheduler.retry.maxFailures, min: 0, max: 6 }
