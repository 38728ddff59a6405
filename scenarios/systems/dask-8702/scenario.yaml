version: 1
description: The real Dask, issue 8702. The only holder of a result dies while its readers are queued.
system: dask
cluster:
  workers: [{ count: 1, cores: 1 }]
  network: { latency: 200us, bandwidth: 100MB/s }
workload:
  - bag: { name: load, count: 1, duration: 1s, output: { size: 100MB } }
  - bag: { name: use, count: 8, duration: 1s, inputs: load }
faults:
  - { kind: crash, worker: node0, at: 1.5s, for: 1s }
defaultVariant: faulty
variants:
  faulty:
    system: { version: 2024.6.0 }
    expect: { verdict: violation }
  fixed:
    system: { version: 2024.6.2 }
    expect: { tasks: { done: 9 } }
