version: 1
name: lost-completion
description: >-
  A job dies on a full disk and cannot write its error flag. The status poll ignores FAILED, so its computation
  waits for ever (powsybl-hpc, before commit bd10767).
cluster:
  workers:
    - { name: node, count: 4, cores: 2 }
scheduler:
  retry: { maxFailures: 0, maxSetbacks: 0 } # a job's death is final
workload:
  - computations:
      name: study
      count: 3
      every: 2min
      steps:
        - { count: 1, duration: { uniform: [4s, 6s] } } # unpacks the shared inputs
        - { count: 8, duration: { uniform: [50s, 70s] } }
faults:
  # Covers the ends of study-0's two tasks on this node, whatever the seed.
  - { kind: disk-full, worker: node0, at: 50s, for: 30s }
defaultVariant: faulty
variants:
  faulty:
    parts: { jobMonitor: ignores-failed-jobs }
    expect: { verdict: stall }
  fixed:
    expect: { verdict: tasks-failed }
