version: 1
description: A second pair of workers, or faster ones
set: { cluster.workers.0.idleWatts: 100, cluster.workers.0.busyWatts: 300 }
energyPrice: 0.25
options:
  more: { description: Two more, price: 10, set: { cluster.workers.0.count: 4 } }
  faster: { price: 20, set: { cluster.workers.0.speed: 2 } }
