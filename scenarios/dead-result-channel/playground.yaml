version: 1
fix: Results share a connection with the heartbeats, so that connection is never quiet.
sliders:
  - { label: Length of the third task, path: workload.0.bag.duration.cycle.2, min: 20, max: 40 }
  - { label: Length of the fourth task, path: workload.0.bag.duration.cycle.3, min: 20, max: 40 }
  - { label: Workers, path: cluster.workers.0.count, min: 1, max: 4 }
