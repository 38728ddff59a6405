version: 1
name: taskvine-cancel-crash
description: >-
  The real TaskVine 7.16.4 crashes if the first two waiting tasks are cancelled just as another comes back. It keeps
  the second in its queue after freeing it.
system: taskvine
cluster:
  workers: [{ count: 1, cores: 1 }]
workload:
  - bag: { name: task, count: 4, duration: 1s }
faults:
  - { kind: cancel, task: task-1, on: { event: DONE } }
  - { kind: cancel, task: task-2, on: { event: DONE } }
defaultVariant: faulty
variants:
  faulty:
    expect: { verdict: violation }
  fixed: # for a release without the bug
    expect: { verdict: ok }
