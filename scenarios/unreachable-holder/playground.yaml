version: 1
fix: After two failed fetches the manager gives up that copy, and makes the file again on another worker.
sliders:
  - { label: Memory that the merge needs, path: workload.1.tasks.0.memory, min: 1, max: 16 }
  - { label: Parts to merge, path: workload.0.bag.count, min: 1, max: 16 }
  - { label: Reachable workers, path: cluster.workers.1.count, min: 1, max: 8 }
