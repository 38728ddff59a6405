version: 1
name: taskvine-4038
description: >-
  The real TaskVine 7.10.0 retries tasks for ever once a worker's transfer server has leaked its last descriptor
  (cctools issue 4038). The leak is a model, and the loop is the real manager's.
system:
  name: taskvine
  tune: { worker-source-max-transfers: 10 }
cluster:
  workers:
    - { name: node, count: 1, cores: 4, features: [producer] }
    - { name: node, count: 2, cores: 4, features: [consumer] }
  network: { bandwidth: 1.25GB/s, latency: 50us }
costs: { taskStart: 14.9ms, outputWrite: 39.4ms, transferStart: 66.4ms, variation: 1.35 } # those of the profile taskvine
workload:
  - bag: { name: producer, count: 80, duration: 0.1s, requires: [producer], output: { size: 100kB } }
  - bag: { name: consumer, count: 80, duration: 0.2s, requires: [consumer], inputEach: producer }
defaultVariant: faulty
variants:
  faulty:
    parts: &leak { transferServer: { use: leaking-server, options: { transfers: 57 } } }
    expect: { verdict: livelock, tasks: { done: 137 } }
  fixed:
    expect: { verdict: ok }
  newer: # the same leak under 7.16.4
    parts: *leak
    expect: { verdict: ok, metrics: { recoveryTasks: "> 0" } }
