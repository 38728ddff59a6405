version: 1
fix: Each loop uses the same few pool names again, so the number of pools stays small.
sliders:
  - { label: Loops, path: workload.0.loops.count, min: 50, max: 1500, step: 50 }
  - { label: Workers of each loop, path: workload.0.loops.loopWorkers, min: 1, max: 16 }
  - { label: Executors, path: cluster.workers.0.count, min: 1, max: 8 }
