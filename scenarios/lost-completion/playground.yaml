version: 1
fix: The status poll sees that the job has failed, so its computation fails too instead of waiting for ever.
sliders:
  - { label: When the disk fills, path: faults.0.at, min: 0, max: 300, step: 5 }
  - { label: How long it stays full, path: faults.0.for, min: 5, max: 120, step: 5 }
  - { label: Workers, path: cluster.workers.0.count, min: 1, max: 8 }
