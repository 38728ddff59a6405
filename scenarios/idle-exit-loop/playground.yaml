version: 1
fix: A worker that holds files no longer counts as idle, so it stays.
sliders:
  - { label: Idle time before a worker exits, path: faults.0.idle, min: 1, max: 60 }
  - { label: Time until its replacement comes, path: faults.0.for, min: 10, max: 600, step: 10 }
  - { label: CPU workers, path: cluster.workers.0.count, min: 1, max: 8 }
