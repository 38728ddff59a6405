version: 1
name: taskvine-3763
description: >-
  The only holder of a file reaches the real TaskVine manager, but cannot serve its peers. The file exists, so 7.10.0
  never recomputes it (cctools issue 3763).
system: taskvine
cluster:
  workers:
    - { name: container, count: 1, cores: 1, memory: 4GB }
    - { name: node, count: 3, cores: 1, memory: 16GB }
  network: { bandwidth: 1.25GB/s, latency: 50us }
workload:
  - bag: { name: part, count: 4, duration: { uniform: [20s, 40s] }, output: { size: 100MB } }
  - tasks:
      - { id: merge, duration: 10s, memory: 8GB, inputs: part } # too large to run on the holder
defaultVariant: faulty
variants:
  faulty:
    faults: &firewall [{ kind: drop, type: [connect, get], to: container0 }] # nobody can reach its transfer port
    expect: { verdict: livelock, tasks: { done: 4 } }
  fixed:
    expect: { verdict: ok }
  newer: # the same firewall under 7.16.4
    faults: *firewall
    expect: { verdict: ok, metrics: { recoveryTasks: "> 0" } }
