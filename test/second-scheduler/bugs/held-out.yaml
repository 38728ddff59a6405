- name: recovery-waits-for-next-pass
  kind: hang
  race: false
  description: A recovery that is queued during a pass does not make the pass repeat, so it waits for an input that may never come.
  find: "this.makeReady(copy);\n    this.queueChanged = true;"
  put: "this.makeReady(copy);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, inputs: f }
    faults:
      - { kind: crash, worker: node0, at: 15s }
    limits: { time: 2h }

- name: avoided-workers-counted-against-all
  kind: hang
  race: false
  description: A task forgets where it failed only once that is every worker, though some of them could never run it.
  find: "suitable.every((worker) => task.failedOn.has(worker.name))"
  put: "task.failedOn.size >= this.workers.size"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }, { name: gpu, gpus: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, gpus: 1 }
    faults:
      - { kind: fail-tasks, worker: gpu0, at: 0s, for: 0.5s }
    limits: { time: 2h }

- name: backoffs-share-one-timer
  kind: hang
  race: true
  description: All backoffs use one timer name, so a short one replaces the timer of a longer one that is still running.
  find: "timer: `backoff ${task.name}`"
  put: "timer: 'backoff'"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, fails: 3 }
          - { id: b, duration: 1s, at: 32.5s, fails: 1 }
    limits: { time: 2h }

- name: upload-timeout-is-not-counted
  kind: hang
  race: false
  description: An upload that times out is asked for again with its old count of failures, so the copy is never given up.
  find: "this.abortUpload(upload);\n      this.retryUpload(upload);"
  put: "this.abortUpload(upload);\n      this.startUpload(upload.worker, upload.file, upload.task, upload.failures);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 100MB, returned: true }] }
    faults:
      - { kind: cut, link: node0, direction: in, at: 5s }
    limits: { time: 2h }

- name: failed-fetch-keeps-source-slot
  kind: hang
  race: false
  description: A failed fetch is cleared at its receiver but not at its source, which in the end seems too busy to serve any file.
  find: "this.endFetch(fetch);\n    if (fetch.source === undefined"
  put: "this.fetches.delete(fetch.id);\n    fetch.worker.incoming.delete(fetch.file);\n    if (fetch.source === undefined"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 3 }
  witness:
    cluster:
      workers: [{ name: left, features: [left] }, { name: right, cores: 3, features: [right] }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { name: make, count: 3, duration: 2s, requires: [left], output: { size: 10MB } }
      - bag: { name: use, count: 3, duration: 10s, requires: [right], inputEach: make }
    faults:
      - { kind: cut, between: [left0, right0], at: 0s, for: 15s }
    limits: { time: 2h }

- name: on-manager-at-first-byte
  kind: wrong-outcome
  race: true
  description: A file counts as on the manager from its first byte, so the rerun after a broken upload does not return it.
  find: "onUploadStarted({ transfer }) {"
  put: "onUploadStarted({ transfer }) {\n    if (this.uploads.has(transfer)) this.uploads.get(transfer).file.onManager = true;"
  harm: { figure: returnedFiles, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 100MB, returned: true }] }
    faults:
      - { kind: crash, worker: node0, at: 10.5s }
    limits: { time: 2h }

- name: throttle-dropped-when-none-wait
  kind: wrong-outcome
  race: false
  description: A throttle is forgotten once no task waits for it, so later tasks of the array do not count those that still run.
  find: "if (throttle.active.size === 0) {"
  put: "if (throttle.waiting.size === 0) {"
  harm: { figure: peakRunningTasks, correct: 2, buggy: 4 }
  witness:
    cluster:
      workers: [{ count: 4 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 4, duration: 10s, arrivals: { every: 1s }, throttle: 2 }
    limits: { time: 2h }

- name: ended-parents-are-not-judged
  kind: wrong-outcome
  race: false
  description: A new task whose parents have all ended is admitted with no look at how they ended.
  find: "this.checkDependencies(task);"
  put: "if (task.parents.every((parent) => this.endings.has(parent))) this.admit(task);\n      else this.checkDependencies(task);"
  harm: { figure: tasks.done, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
          - { id: b, duration: 10s, at: 20s, after: a }
    faults:
      - { kind: cancel, task: a, at: 5s }
    limits: { time: 2h }

- name: cancel-in-staging-sends-no-kill
  kind: wrong-outcome
  race: true
  description: An attempt that still waits for an input is released with no kill, so a cancelled task starts when the input arrives.
  find: "this.kill(task.attempt);"
  put: "if (task.attempt.awaits.some((fetch) => this.fetches.has(fetch.id))) this.release(task.attempt);\n      else this.kill(task.attempt);"
  harm: { figure: metrics.coreHours, correct: 1, buggy: 2 }
  witness:
    cluster:
      workers: [{ count: 1, cores: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - files:
          - { name: raw, size: 100MB }
      - tasks:
          - { id: a, duration: 1h, inputs: raw }
          - { id: b, duration: 1h, inputs: raw }
    faults:
      - { kind: cancel, task: a, at: 0.5s }
    limits: { time: 2h }

- name: recovery-name-reused
  kind: needless-failure
  race: false
  description: A recovery is named after its producer alone, so the second loss of a file asks for a task that already exists.
  find: "`${file.producer} again ${this.lastOrder}`"
  put: "`${file.producer} again`"
  harm: { figure: tasks.done, correct: 2, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 3 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 30s, inputs: f }
    faults:
      - { kind: crash, worker: node0, at: 20s }
      - { kind: crash, worker: node1, at: 40s }
    limits: { time: 2h }

- name: budgets-share-one-counter
  kind: needless-failure
  race: false
  description: Setbacks raise the count of a task's own failures, so a task that met a few has fewer retries left.
  find: "MAX_SETBACKS - task.setbacks++"
  put: "MAX_SETBACKS - task.failures++"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 4 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 30s }
    faults:
      - { kind: crash, worker: node0, at: 10s }
      - { kind: crash, worker: node1, at: 20s }
      - { kind: fail-tasks, worker: all, at: 15s, for: 7s }
    limits: { time: 2h }

- name: cancelled-recovery-dooms-file
  kind: needless-failure
  race: true
  description: A recovery that is cancelled as no longer needed marks its outputs as beyond recovery, which fails a later need for them.
  find: "output.isBeyondRecovery = state === 'FAILED';"
  put: "output.isBeyondRecovery = state !== 'DONE';"
  harm: { figure: tasks.done, correct: 3, buggy: 2 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, inputs: f, outputs: [{ name: g, size: 1MB }] }
          - { id: c, duration: 30s, inputs: f }
          - { id: d, duration: 10s, at: 60s, inputs: g }
    faults:
      - { kind: crash, worker: node0, at: 25s, for: 5s }
      - { kind: cancel, task: c, at: 35s }
    limits: { time: 2h }

- name: peer-preferred-after-relay
  kind: needless-failure
  race: false
  description: A fetch spares the manager whenever a peer has the file, even one that was relayed because peers cannot pass it on.
  find: "const source = file.onManager ? undefined : this.freestHolder(file);"
  put: "const source = file.holders.size > 0 ? this.freestHolder(file) : undefined;"
  harm: { figure: tasks.done, correct: 2, buggy: 1 }
  witness:
    cluster:
      workers: [{ name: left, features: [left] }, { name: right, features: [right] }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, requires: [left], outputs: [{ name: f, size: 10MB }] }
          - { id: b, duration: 10s, requires: [right], inputs: f }
    faults:
      - { kind: drop, type: get, from: right0 }
    limits: { time: 2h }

- name: success-keeps-strikes
  kind: wasted-time
  race: false
  description: A success does not clear a worker's strikes, so failures that are far apart add up and rest a healthy worker.
  find: "worker.strikes = 0;\n      this.onSuccess(task, worker);"
  put: "this.onSuccess(task, worker);"
  harm: { figure: makespanSeconds, correct: 41, buggy: 100 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 3, duration: 5s, arrivals: { every: 15s }, fails: 1 }
    limits: { time: 2h }

- name: lost-inputs-recovered-in-turn
  kind: wasted-time
  race: false
  description: Only the first of a task's lost inputs is recomputed, so they are made one after another while workers idle.
  find: "for (const file of lost) {\n        this.recover(file);\n      }"
  put: "this.recover(lost[0]);"
  harm: { figure: makespanSeconds, correct: 140, buggy: 320 }
  witness:
    cluster:
      workers: [{ count: 1, cores: 4 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { name: make, count: 4, duration: 60s, output: { size: 1MB } }
      - tasks:
          - { id: merge, duration: 10s, inputs: make }
    faults:
      - { kind: crash, worker: node0, at: 65s, for: 5s }
    limits: { time: 2h }

- name: evicted-before-its-return
  kind: wasted-time
  race: true
  description: A file is deleted when its last reader is cancelled, though it has yet to be returned, and its task runs again.
  find: "file.readersLeft > 0 || file.awaitsReturn"
  put: "file.readersLeft > 0"
  harm: { figure: makespanSeconds, correct: 91, buggy: 242 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 60s, outputs: [{ name: out, size: 100MB, returned: true }] }
          - { id: b, duration: 10s, inputs: out }
    faults:
      - { kind: drop, type: upload, nth: 1 }
      - { kind: cancel, task: b, at: 65s }
    limits: { time: 2h }

- name: returned-file-recomputed
  kind: wasted-time
  race: false
  description: Only files with no producer are taken to be on the manager, so a returned output is made again when its worker is lost.
  find: "file.onManager || file.holders.size > 0"
  put: "file.producer === undefined || file.holders.size > 0"
  harm: { figure: makespanSeconds, correct: 75.1, buggy: 135 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 60s, outputs: [{ name: f, size: 10MB, returned: true }] }
          - { id: b, duration: 10s, inputs: f }
    faults:
      - { kind: crash, worker: node0, at: 65s }
    limits: { time: 2h }

- name: heartbeat-leaves-fetch-open
  kind: leak
  race: false
  description: A fetch whose file a heartbeat shows is left for its own report to end, so it stays for good if that was lost.
  find: "if (held.has(fetch.file)) {\n        this.endFetch(fetch);\n      } else if (!heartbeat.transfers.includes(fetch.id)"
  put: "if (!held.has(fetch.file) && !heartbeat.transfers.includes(fetch.id)"
  harm: { figure: peakSizes.fetches, correct: 0, buggy: 6 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - files:
          - { name: f0, size: 10MB }
          - { name: f1, size: 10MB }
          - { name: f2, size: 10MB }
          - { name: f3, size: 10MB }
          - { name: f4, size: 10MB }
          - { name: f5, size: 10MB }
      - tasks:
          - { id: t0, duration: 15s, inputs: f0 }
          - { id: t1, duration: 15s, inputs: f1 }
          - { id: t2, duration: 15s, inputs: f2 }
          - { id: t3, duration: 15s, inputs: f3 }
          - { id: t4, duration: 15s, inputs: f4 }
          - { id: t5, duration: 15s, inputs: f5 }
          - { id: last, duration: 1s, at: 100s, inputs: [f0, f1, f2, f3, f4, f5] }
    faults:
      - { kind: drop, type: stored }
    limits: { time: 2h }

- name: unread-output-never-collected
  kind: leak
  race: false
  description: The end of a task collects only its inputs, so an output that has no reader left by then is never deleted.
  find: "[...task.inputs, ...task.outputs]"
  put: "task.inputs"
  harm: { figure: peakSizes.replicas, correct: 1, buggy: 9 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 9, duration: 2s, arrivals: { every: 5s }, output: { size: 10MB, returned: true } }
    limits: { time: 2h }

- name: pass-sweeps-every-file
  kind: decay
  race: false
  description: Each pass looks for files to delete in the table that lasts for the run, so it goes over every file there ever was.
  find: "this.send('work', { label: 'queue-scan', steps: this.ready.size });"
  put: "for (const file of this.files.values()) this.collect(file);\n      this.send('work', { label: 'queue-scan', steps: this.ready.size + this.files.size });"
  harm: { figure: work.queue-scan.steps, correct: 50, buggy: 2550 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 50, duration: 1s, arrivals: { every: 2s }, output: { size: 1MB } }
    limits: { time: 2h }
