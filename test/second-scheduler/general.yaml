version: 1
description: A small workflow that uses every feature of the second scheduler, with no faults.
cluster:
  workers:
    - { count: 3, cores: 2, memory: 8GB, features: [x86] }
    - { name: gpu, count: 2, cores: 4, memory: 16GB, gpus: 1, features: [arm, cuda] }
  network: { bandwidth: 100MB/s, latency: 1ms }
workload:
  - files: [{ name: raw, size: 200MB }, { name: settings, size: 1MB }]
  - bag: { name: map, count: 10, duration: { uniform: [10s, 40s] }, memory: 3GB, inputs: raw, output: { size: 150MB } }
  - bag: { name: sort, count: 10, duration: { uniform: [5s, 20s] }, inputEach: map, output: { size: 50MB } }
  - bag: { name: scan, count: 8, duration: { uniform: [5s, 25s] }, throttle: 2, priority: -1, limit: 10min }
  - bag:
      name: request
      count: 10
      at: 10s
      arrivals: { every: 15s }
      duration: { uniform: [2s, 8s] }
      priority: 5
      requires: [x86|arm]
      inputs: settings
      output: { size: 20MB, returned: true }
  - tasks:
      - id: merge
        duration: 15s
        cores: 2
        memory: 10GB
        inputs: sort
        outputs: [{ name: table, size: 300MB }, { name: index, size: 10MB }]
  - bag:
      name: train
      count: 4
      duration: { uniform: [20s, 40s] }
      gpus: 1
      requires: [cuda]
      inputs: [table, settings]
      output: { size: 80MB }
  - bag: { name: check, count: 4, duration: 10s, requires: [x86], inputs: [table, index], inputEach: train }
  - tasks:
      - id: report
        duration: 10s
        inputs: train
        after: check
        outputs: [{ name: figure, size: 100MB, returned: true }, { name: summary, size: 1MB, returned: true }]
      - { id: publish, duration: 5s, requires: [x86], inputs: [figure, index] }
      - { id: flaky, duration: 8s, fails: 2 }
      - { id: broken, duration: 4s, fails: true }
      - { id: after-broken, duration: 5s, after: broken }
      - { id: alert, duration: 2s, afterFailure: broken }
      - { id: overrun, duration: 2min, limit: 20s }
      - { id: unwanted, duration: 5min, cores: 2, inputs: raw, cancelAt: 60s }
      - { id: withdrawn, duration: 5s, after: merge, cancelAt: 20s }
      - { id: tidy, duration: 3s, afterEnd: [unwanted, overrun, publish] }
      - { id: late, duration: 5s, at: 150s, inputs: index, after: flaky }
expect:
  tasks: { done: 53, failed: 3, cancelled: 2 }
