version: 1
fix: The manager takes a forgotten worker back when it hears from it again.
sliders:
  - { label: Length of the pause, path: faults.0.for, min: 60, max: 180, step: 0.1 }
  - { label: Heartbeat timeout, path: scheduler.heartbeat.timeout, min: 40, max: 240, step: 5 }
  - { label: Tasks, path: workload.0.bag.count, min: 10, max: 100 }
