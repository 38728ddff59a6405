# The build runs this, and keeps the code that V8 compiled for it.
version: 1
cluster:
  workers: [{ name: node, count: 3, cores: 2, memory: 4GB }]
  network: { bandwidth: 1.25GB/s, latency: 50us }
workload:
  - bag: { count: 10, duration: { uniform: [1s, 2s] } }
  - tasks:
      - { id: a, duration: 2s, outputs: [{ name: f, size: 2MB }] }
      - { id: b, duration: 1s, inputs: [f] }
      - { id: c, duration: 1s, inputs: [f], cores: 2 }
faults:
  - { kind: crash, worker: node0, at: 1s }
expect: { verdict: ok }
