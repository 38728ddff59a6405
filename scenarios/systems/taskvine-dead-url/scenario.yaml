version: 1
name: taskvine-dead-url
description: >-
  One task's input is a URL that cannot be fetched. The real TaskVine manager, 7.16.4 too, sends it out again every
  15 s for ever.
system:
  name: taskvine
  urls: { reference.dat: down }
cluster:
  workers: [{ name: node, count: 2, cores: 4 }]
workload:
  - bag: { name: healthy, count: 20, duration: 1s }
  - files: [{ name: reference.dat, size: 1MB }]
  - tasks: [{ id: reader, duration: 1s, inputs: [reference.dat] }]
defaultVariant: faulty
variants:
  faulty:
    expect: { verdict: livelock, tasks: { done: 20 } }
  fixed:
    system: { urls: { reference.dat: up } }
    expect: { verdict: ok }
  capped: # set_max_forsaken(3)
    scheduler: { retry: { maxSetbacks: 3 } }
    expect: { verdict: tasks-failed, metrics: { forsakenAttempts: 4 } }
