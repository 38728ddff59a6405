version: 1
description: The real Dask, issue 8548. A lost result cannot be made again, while one that was made from it is in memory.
system: dask
cluster:
  workers: [{ count: 2, cores: 1 }]
  network: { latency: 200us, bandwidth: 1GB/s }
workload:
  - bag: { name: load, count: 1, duration: 1s, output: { size: 1MB } }
  - bag: { name: clean, count: 1, duration: 1s, inputs: load, output: { size: 1MB } }
  - bag: { name: use, count: 2, duration: { cycle: [20s, 1s] }, inputs: clean }
  - bag: { name: compare, count: 1, duration: 1s, inputs: load, at: 30s }
faults:
  - { kind: crash, worker: node0, at: 5s, for: 1s }
  - { kind: fail-tasks, worker: all, at: 5s, for: 10s }
defaultVariant: faulty
variants:
  faulty:
    system: { version: 2024.2.1 }
    expect: { verdict: violation }
  fixed:
    system: { version: 2024.4.1 }
    expect: { tasks: { done: 5 } }
