# The run that record.py makes with real workers. Each VERSION.json has every line that its two workers sent.
version: 1
system: { name: taskvine, urls: { unfetchable: down } }
cluster:
  workers:
    - { name: a, cores: 1, memory: 1000MiB, disk: 1000MiB, features: [a] }
    - { name: b, cores: 1, memory: 1000MiB, disk: 1000MiB, features: [b] }
  network: { latency: 50us }
scheduler: { retry: { maxFailures: 0, maxSetbacks: 1 } }
workload:
  - files: [{ name: given, size: 8 }, { name: unfetchable, size: 8 }]
  - tasks:
      - { id: write, duration: 1s, requires: [a], inputs: [given], outputs: [{ name: temporary, size: 8 }] }
      - id: return
        duration: 1s
        requires: [b]
        inputs: [temporary]
        outputs: [{ name: returned, size: 8, returned: true }]
        at: 5s
      - { id: forsaken, duration: 1s, requires: [b], inputs: [unfetchable], after: [return] }
      - { id: fail, duration: 1s, requires: [a], fails: true, afterEnd: [forsaken] }
      - { id: overlong, duration: 100s, requires: [a], limit: 1s, afterEnd: [fail] }
      - { id: cancelled, duration: 100s, requires: [a], afterEnd: [overlong], cancelAt: 60s }
