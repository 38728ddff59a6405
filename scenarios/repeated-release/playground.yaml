version: 1
fix: A release names the attempt that it ends, so a repeat matches nothing and is ignored.
sliders:
  - { label: Delay of the repeat, path: faults.0.by, min: 0.5, max: 15, step: 0.5 }
  - { label: Which result is repeated, path: faults.0.nth, min: 1, max: 3 }
  - { label: Workers, path: cluster.workers.0.count, min: 1, max: 4 }
