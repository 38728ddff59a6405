version: 1
fix: The manager really does run a task again when its output is lost.
sliders:
  - { label: Delay from the kill to the crash, path: faults.1.after, min: 10, max: 3000, step: 10 }
  - { label: The straggler's slowdown, path: faults.0.factor, min: 2, max: 20 }
  - { label: Reduce tasks, path: workload.1.bag.count, min: 1, max: 8 }
