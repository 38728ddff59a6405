# What the small site could buy or change. Each price is the share of a purchase that falls in the log's few hours.
version: 1
set: # holds today, and under every option
  site.nodes.cpu.idleWatts: 120
  site.nodes.cpu.busyWatts: 400
  site.nodes.gpu.idleWatts: 250
  site.nodes.gpu.busyWatts: 1100
energyPrice: 0.2 # for each kWh
options:
  more-cpu: { price: 1.6, set: { site.nodes.cpu.add: 2 } }
  more-gpu: { price: 3, set: { site.nodes.gpu.add: 1 } }
  no-preemption: { set: { site.settings.PreemptType: preempt/none } }
  one-hour-limit: { set: { workload.0.maxLimit: 1h } }
