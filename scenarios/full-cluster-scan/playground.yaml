version: 1
fix: The manager stops looking through the waiting tasks as soon as no core is free.
sliders:
  - { label: Cost of scanning one waiting task, path: variants.faulty.costs.steps.queue-scan, min: 0, max: 20 }
  - { label: Tasks in the last batch, path: workload.3.batches.size, min: 1000, max: 20000, step: 1000 }
  - { label: Workers, path: cluster.workers.0.count, min: 1, max: 16 }
