version: 1
description: The real Dask on 16 tasks with files and dependencies, and no faults. It is for "explore".
system: dask
cluster:
  workers: [{ count: 2, cores: 1 }]
  network: { latency: 200us, bandwidth: 100MB/s }
workload:
  - bag: { name: load, count: 1, duration: 1s, output: { size: 20MB } }
  - bag: { name: map, count: 8, duration: { uniform: [0.5s, 1.5s] }, inputs: load, output: { size: 1MB } }
  - reduction: { name: tree, leaves: 4, duration: { uniform: [0.5s, 1.5s] }, outputSize: 5MB }
