version: 1
fix: The queue sets aside the tasks that fit no worker, and runs the rest.
sliders:
  - { label: "Large tasks, which fit nowhere yet", path: workload.0.bag.count, min: 1, max: 200 }
  - { label: Small tasks, path: workload.1.bag.count, min: 100, max: 300 }
  - { label: Small workers, path: cluster.workers.0.count, min: 1, max: 8 }
