version: 1
description: The real Dask, pull 7574. A worker waits for ever for data from a peer that has frozen and been removed.
system: dask
cluster:
  workers: [{ count: 2, cores: 1 }]
  network: { latency: 200us, bandwidth: 100MB/s }
workload:
  - bag: { name: load, count: 2, duration: 1s, output: { size: 10MB } }
  - bag: { name: join, count: 1, duration: 1s, inputs: load }
faults:
  - { kind: pause, worker: node1, on: { event: get_data, to: node1 } }
defaultVariant: faulty
variants:
  faulty:
    system: { version: 2023.3.0 }
    expect: { verdict: stall }
  fixed:
    system: { version: 2023.3.2.1 }
    expect: { tasks: { done: 3 } }
