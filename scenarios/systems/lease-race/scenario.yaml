version: 1
name: lease-race
description: Two schedulers in asyncio share a lease. Search the variant race, and run the variant scan.
system: { name: custom, use: ./lease_system.py }
cluster:
  managers: 2
  workers: [{ count: 3, cores: 1 }]
  network: { latency: 500us }
workload:
  - bag: { count: 12, duration: { uniform: [5s, 20s] } }
defaultVariant: correct
variants:
  correct: {}
  race: # only a fault shows it
    system: { options: { race: true } }
  scan:
    system: { options: { scan: true } }
    workload: [{ bag: { count: 240, duration: 1ms } }]
    costs: { steps: { "*": 20us } }
    expect: { verdict: decay }
