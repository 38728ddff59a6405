version: 1
first: true
fix: >-
  The server closes each descriptor after use, a failed fetch can be tried again, and the manager counts every try and
  remakes a file that nobody can fetch.
sliders:
  - { label: Copies of each output, path: scheduler.replicas, min: 1, max: 5 }
  - {
      label: Transfers until a faulty server runs dry,
      path: variants.faulty.parts.transferServer.options.transfers,
      min: 20,
      max: 120,
    }
  - { label: Leaves of the reduction, path: workload.0.reduction.leaves, min: 16, max: 160 }
  - { label: Workers, path: cluster.workers.0.count, min: 4, max: 16 }
