version: 1
fix: A finished job is put in at the near end of the history, which takes one step however long the history is.
sliders:
  - { label: Batches, path: workload.0.batches.count, min: 2, max: 16 }
  - { label: Jobs in each batch, path: workload.0.batches.size, min: 1024, max: 12288, step: 1024 }
  - { label: Cost of a dispatch, path: costs.steps.dispatch, min: 0.025, max: 10.025, step: 0.1 }
