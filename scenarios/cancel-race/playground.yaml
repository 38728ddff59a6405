version: 1
fix: The client waits for the id of the job that it has just submitted, and cancels that job too.
sliders:
  - { label: Delay from the sbatch to the cancel, path: faults.0.after, min: 0, max: 200 }
  - { label: Which sbatch the cancel follows, path: faults.0.on.nth, min: 1, max: 2 }
  - { label: Workers, path: cluster.workers.0.count, min: 1, max: 8 }
