- name: lost-uploader-strands-task
  kind: hang
  race: true
  description: When a worker is lost during an upload, the upload is aborted but its task is not run again.
  find: "this.abortUpload(upload);\n        this.giveUpOnCopy(upload);"
  put: "this.abortUpload(upload);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 100MB, returned: true }] }
    faults:
      - { kind: crash, worker: node0, on: { event: result }, after: 1500us }
    limits: { time: 2h }

- name: retried-upload-has-no-timer
  kind: hang
  race: false
  description: Only the first request for an upload gets a timeout.
  find: "this.send('set-timer', { timer: `upload ${file.upload.id}`,"
  put: "if (failures === 0) this.send('set-timer', { timer: `upload ${file.upload.id}`,"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 100MB, returned: true }] }
    faults:
      - { kind: drop, type: upload, nth: 1, count: 2 }
    limits: { time: 2h }

- name: unanswered-keeps-resources
  kind: hang
  race: false
  description: An unanswered attempt is taken out of the tables by hand, and its resources stay reserved.
  find: "this.kill(attempt);\n        this.retry(attempt.task, 'unanswered');"
  put: "this.attempts.delete(attempt.id); worker.attempts.delete(attempt);\n        this.retry(attempt.task, 'unanswered');"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
    faults:
      - { kind: drop, type: dispatch, nth: 1 }
    limits: { time: 2h }

- name: cancel-keeps-throttle-slot
  kind: hang
  race: false
  description: A cancelled task never gives its throttle slot back.
  find: "task.throttle.active.delete(task);"
  put: "if (state !== 'CANCELLED') task.throttle.active.delete(task);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 2 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 3, duration: 10s, throttle: 1 }
    faults:
      - { kind: cancel, task: bag-0, at: 5s }
    limits: { time: 2h }

- name: idle-heartbeat-skips-attempts
  kind: hang
  race: false
  description: A heartbeat that lists no attempts is not compared with the attempts that were sent.
  find: "this.reconcileAttempts(worker, heartbeat);"
  put: "if (heartbeat.attempts.length > 0) this.reconcileAttempts(worker, heartbeat);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
    faults:
      - { kind: drop, type: dispatch, nth: 1 }
    limits: { time: 2h }

- name: result-matched-by-task
  kind: wrong-outcome
  race: true
  description: A result is matched by its task, so a late one from an earlier attempt ends the live attempt.
  find: "onResult({ attempt: id, outcome, file }) {\n    const attempt = this.attempts.get(id);"
  put: "onResult({ task: name, outcome, file }) {\n    const attempt = this.tasks.get(name)?.attempt;"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, fails: 3 }
    faults:
      - { kind: repeat, type: result, nth: 1, by: 3s }
    limits: { time: 2h }

- name: cancelled-parent-satisfies
  kind: wrong-outcome
  race: false
  description: A cancelled parent counts as one that succeeded.
  find: "ending === 'FAILED' || ending === 'CANCELLED'"
  put: "ending === 'FAILED'"
  harm: { figure: tasks.done, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
          - { id: b, duration: 10s, after: a }
    faults:
      - { kind: cancel, task: a, at: 5s }
    limits: { time: 2h }

- name: done-on-first-upload
  kind: wrong-outcome
  race: false
  description: A task is done when the first of its returned outputs arrives.
  find: "!upload.task.outputs.some((output) => output.awaitsReturn)"
  put: "upload.task.outputs.some((output) => !output.awaitsReturn)"
  harm: { figure: returnedFiles, correct: 2, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - {
              id: a,
              duration: 10s,
              outputs: [{ name: f, size: 10MB, returned: true }, { name: g, size: 10MB, returned: true }],
            }
    faults:
      - { kind: drop, type: upload, nth: 2 }
    limits: { time: 2h }

- name: retry-frees-throttle-slot
  kind: wrong-outcome
  race: false
  description: A task gives up its throttle slot when it is retried, and runs again without one.
  find: "this.makeReady(task, { reason, triesLeft });"
  put: "task.throttle?.active.delete(task);\n    this.makeReady(task, { reason, triesLeft });"
  harm: { figure: peakRunningTasks, correct: 2, buggy: 3 }
  witness:
    cluster:
      workers: [{ count: 4 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 6, duration: 10s, throttle: 2 }
    faults:
      - { kind: crash, worker: node0, at: 5s }
    limits: { time: 2h }

- name: recovery-overwrites-ending
  kind: needless-failure
  race: true
  description: The end of a recovery overwrites that of its producer, so cancelling one fails the producer's later dependents.
  find: "this.recoveries.delete(task.recovers);"
  put: "this.recoveries.delete(task.recovers);\n      this.endings.set(task.recovers, state);"
  harm: { figure: tasks.done, correct: 2, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, inputs: f }
          - { id: c, duration: 10s, at: 60s, after: a }
    faults:
      - { kind: crash, worker: node0, at: 15s, for: 5s }
      - { kind: cancel, task: b, at: 25s }
    limits: { time: 2h }

- name: slow-upload-times-out
  kind: needless-failure
  race: false
  description: The timer of an upload is cancelled under the wrong name, so any upload longer than the request timeout is aborted.
  find: "this.send('cancel-timer', { timer: `upload ${transfer}` });"
  put: "this.send('cancel-timer', { timer: `upload-${transfer}` });"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 100MB, returned: true }] }
    faults:
      - { kind: bandwidth, link: node0, bandwidth: 2MB/s, at: 0s }
    limits: { time: 2h }

- name: lost-worker-counts-as-failure
  kind: needless-failure
  race: false
  description: The loss of its worker is charged to the small budget for a task's own failures.
  find: "const isFailure = reason === 'task-failed';"
  put: "const isFailure = reason === 'task-failed' || reason === 'worker-lost';"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 60s }
    faults:
      - { kind: crash, worker: node0, at: 20s, for: 5s }
      - { kind: crash, worker: node0, at: 40s, for: 5s }
      - { kind: crash, worker: node0, at: 60s, for: 5s }
      - { kind: crash, worker: node0, at: 80s, for: 5s }
    limits: { time: 2h }

- name: setbacks-have-no-backoff
  kind: needless-failure
  race: false
  description: Only a task's own failures back off, so a worker that refuses it for a while uses up all its tries.
  find: "if (reason !== 'worker-lost') {"
  put: "if (isFailure) {"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 100s }
          - { id: b, duration: 10s }
    faults:
      - { kind: cancel, task: a, at: 5s }
      - { kind: drop, type: kill, at: 4s, for: 5s }
    limits: { time: 2h }

- name: fetch-from-lost-source
  kind: wasted-time
  race: true
  description: Fetches from a lost worker are left to time out by themselves.
  find: "[...worker.incoming.values(), ...worker.outgoing]"
  put: "[...worker.incoming.values()]"
  harm: { figure: makespanSeconds, correct: 92, buggy: 932.5 }
  witness:
    cluster:
      workers: [{ name: left, features: [left], count: 2 }, { name: right, features: [right] }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, requires: [left], outputs: [{ name: f, size: 100MB }] }
          - { id: b, duration: 10s, requires: [right], inputs: f }
    faults:
      - { kind: cut, link: left0, at: 10.5s }
      - { kind: join, worker: left1, at: 20s }
    limits: { time: 2h }

- name: old-heartbeat-drops-replica
  kind: wasted-time
  race: true
  description: A heartbeat that was sent before a file was made removes its replica, and the file is computed again.
  find: "!held.has(file) && heartbeat.sentAtUs > file.holders.get(worker)"
  put: "!held.has(file)"
  harm: { figure: metrics.recoveryTasks, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 15s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, at: 18s, inputs: f }
    faults:
      - { kind: reorder, type: heartbeat, at: 5s, for: 9s, by: 7s }
    limits: { time: 2h }

- name: attempts-checked-before-results
  kind: wasted-time
  race: false
  description: A heartbeat's attempts are checked before its results, so a long task whose result was lost runs again.
  find: "for (const result of heartbeat.results) {"
  put: "this.reconcileAttempts(worker, heartbeat);\n    for (const result of heartbeat.results) {"
  harm: { figure: makespanSeconds, correct: 100, buggy: 196 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 95s }
    faults:
      - { kind: drop, type: result, nth: 1 }
    limits: { time: 2h }

- name: stray-attempt-of-ended-task
  kind: wasted-time
  race: false
  description: A stray attempt is killed only if its task is still known, so that of a cancelled task runs to its end.
  find: "if (!this.attempts.has(attempt)) {"
  put: "if (this.tasks.has(task) && !this.attempts.has(attempt)) {"
  harm: { figure: makespanSeconds, correct: 16, buggy: 618.1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10min }
          - { id: b, duration: 10s }
    faults:
      - { kind: cancel, task: a, at: 5s }
      - { kind: drop, type: kill, nth: 1 }
    limits: { time: 2h }

- name: lost-worker-keeps-fetches
  kind: leak
  race: false
  description: The fetches to a lost worker stay in the table.
  find: "[...worker.incoming.values(), ...worker.outgoing]"
  put: "[...worker.outgoing]"
  harm: { figure: peakSizes.fetches, correct: 0, buggy: 8 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - files:
          - { name: raw, size: 1GB }
      - tasks:
          - { id: a, duration: 10s, inputs: raw }
    faults:
      - { kind: crash, worker: node0, at: 5s, for: 2s }
      - { kind: crash, worker: node0, at: 13s, for: 2s }
      - { kind: crash, worker: node0, at: 21s, for: 2s }
      - { kind: crash, worker: node0, at: 29s, for: 2s }
      - { kind: crash, worker: node0, at: 37s, for: 2s }
      - { kind: crash, worker: node0, at: 45s, for: 2s }
      - { kind: crash, worker: node0, at: 53s, for: 2s }
      - { kind: crash, worker: node0, at: 61s, for: 2s }
    limits: { time: 2h }

- name: failed-task-stays-known
  kind: leak
  race: false
  description: A task that fails or is cancelled stays in the table of live tasks.
  find: "this.tasks.delete(task.name);"
  put: "if (state === 'DONE') this.tasks.delete(task.name);"
  harm: { figure: peakSizes.tasks, correct: 1, buggy: 9 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 9, duration: 5s, arrivals: { every: 10s } }
    faults:
      - { kind: cancel, task: bag-0, at: 2s }
      - { kind: cancel, task: bag-1, at: 12s }
      - { kind: cancel, task: bag-2, at: 22s }
      - { kind: cancel, task: bag-3, at: 32s }
      - { kind: cancel, task: bag-4, at: 42s }
      - { kind: cancel, task: bag-5, at: 52s }
      - { kind: cancel, task: bag-6, at: 62s }
      - { kind: cancel, task: bag-7, at: 72s }
    limits: { time: 2h }

- name: lost-worker-stays-listed
  kind: decay
  race: false
  description: A lost worker is marked as draining and kept, so every placement goes over all the workers that ever joined.
  find: "this.workers.delete(name);"
  put: "worker.draining = true;"
  harm: { figure: work.placement.steps, correct: 86, buggy: 650 }
  witness:
    cluster:
      workers: [{ count: 1 }, { name: spot, count: 12 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 50, duration: 1s, arrivals: { every: 2s } }
    faults:
      - { kind: crash, worker: spot, at: 5s }
    limits: { time: 2h }
