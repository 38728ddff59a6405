version: 1
fix: Every fetch from a dead peer fails at once and names it, so its files are made again without delay.
sliders:
  - { label: Network timeout, path: scheduler.transfers.idleTimeout, min: 10, max: 300, step: 10 }
  - { label: Delay from the first transfer to the crash, path: faults.0.after, min: 0, max: 10, step: 0.5 }
  - { label: Size of each map output, path: workload.0.bag.output.size, min: 0.5, max: 4, step: 0.5 }
