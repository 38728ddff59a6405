- name: abandoned-fetch-drops-task
  kind: hang
  race: true
  description: The attempts that wait for an abandoned fetch are killed and left for a result that never comes.
  find: "this.kill(attempt);\n        this.retry(attempt.task, 'input-missing');"
  put: "this.kill(attempt);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ name: left, features: [left] }, { name: right, features: [right] }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, requires: [left], outputs: [{ name: f, size: 100MB }] }
          - { id: b, duration: 10s, requires: [right], inputs: f }
    faults:
      - { kind: crash, worker: left0, silent: true, at: 10.5s, for: 100s }
    limits: { time: 2h }

- name: draining-refusal-drops-task
  kind: hang
  race: true
  description: A dispatch that a draining worker refuses marks the worker, but the task is not queued again.
  find: "worker.draining = true;"
  put: "worker.draining = true;\n      return;"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ cores: 4 }, { cores: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, at: 5s }
          - { id: long, duration: 30s, cores: 1 }
    faults:
      - { kind: drain, worker: node0, at: 5s }
    limits: { time: 2h }

- name: recovery-is-no-reader
  kind: hang
  race: false
  description: A recovery counts as a reader only of inputs that still have readers, so one recomputed for it is deleted at once.
  find: "for (const input of copy.inputs) {"
  put: "for (const input of copy.inputs.filter(isNeeded)) {"
  harm: { figure: tasks.done, correct: 3, buggy: 2 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 60s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, inputs: f, outputs: [{ name: g, size: 1MB }] }
          - { id: c, duration: 10s, inputs: g }
    faults:
      - { kind: crash, worker: node0, at: 75s, for: 5s }
    limits: { time: 2h }

- name: rest-outlasts-its-timer
  kind: hang
  race: false
  description: A strict comparison leaves a worker still resting in the pass that its timer brings.
  find: "worker.restsUntilUs <= this.nowUs"
  put: "(!worker.restsUntilUs || worker.restsUntilUs < this.nowUs)"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
    faults:
      - { kind: fail-tasks, worker: node0, at: 0s, for: 20s }
    limits: { time: 2h }

- name: recovery-deleted-by-wrong-key
  kind: hang
  race: false
  description: A finished recovery is deleted under its own name, so a second loss of the file seems to be in hand.
  find: "this.recoveries.delete(task.recovers);"
  put: "this.recoveries.delete(task.name);"
  harm: { figure: tasks.unfinished, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, at: 100s, inputs: f }
    faults:
      - { kind: crash, worker: node0, at: 50s, for: 5s }
      - { kind: crash, worker: node0, at: 115s, for: 5s }
    limits: { time: 2h }

- name: cancel-ignored-in-retrieval
  kind: wrong-outcome
  race: true
  description: A cancel is ignored once the task has run, though its outputs are still on their way.
  find: "if (this.tasks.has(name)) {"
  put: "if (this.tasks.has(name) && this.tasks.get(name).state !== 'WAITING_RETRIEVAL') {"
  harm: { figure: tasks.cancelled, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 100MB, returned: true }] }
    faults:
      - { kind: cancel, task: a, at: 10.5s }
    limits: { time: 2h }

- name: cancelled-task-stays-throttled
  kind: wrong-outcome
  race: false
  description: A task that is cancelled while it waits for a throttle slot stays in line, and later runs.
  find: "task.throttle.waiting.delete(task);\n      task.throttle.active.delete(task);"
  put: "task.throttle.active.delete(task);"
  harm: { figure: makespanSeconds, correct: 20, buggy: 30 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { count: 3, duration: 10s, throttle: 1 }
    faults:
      - { kind: cancel, task: bag-1, at: 5s }
    limits: { time: 2h }

- name: failed-upload-counts
  kind: wrong-outcome
  race: false
  description: The failure of an upload is tested as a flag, though it is a cause, so a broken upload counts as arrived.
  find: "if (failure !== undefined) {"
  put: "if (failure === true) {"
  harm: { figure: returnedFiles, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: out, size: 1GB, returned: true }] }
    faults:
      - { kind: cut, link: node0, at: 15s, for: 20s }
    limits: { time: 2h }
    scheduler: { transfers: { idleTimeout: 10s } }

- name: replayed-result-is-success
  kind: wrong-outcome
  race: false
  description: Every result that a heartbeat repeats is taken for a success.
  find: "this.onResult(result);"
  put: "this.onResult({ attempt: result.attempt, outcome: 'success' });"
  harm: { figure: tasks.failed, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, fails: true }
    faults:
      - { kind: drop, type: result, nth: 1 }
    limits: { time: 2h }

- name: stored-from-lost-worker
  kind: needless-failure
  race: true
  description: A report of a stored file from a worker that was just given up makes the scheduler throw.
  find: "if (this.workers.has(workerName)) {"
  put: "if (this.files.has(fileName)) {"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - files:
          - { name: raw, size: 10MB }
      - tasks:
          - { id: a, duration: 100s, inputs: raw }
    faults:
      - { kind: reorder, type: stored, nth: 1, by: 70s }
      - { kind: drop, type: heartbeat, from: node0, at: 1s, for: 90s }
    limits: { time: 2h }

- name: refusal-fails-task
  kind: needless-failure
  race: true
  description: A dispatch that is refused for being out of order or for lack of room is taken to be impossible, and fails its task.
  find: "this.send('ping', { worker: worker.name });"
  put: "this.end(task, 'FAILED', { reason: outcome });\n      return;"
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
      - { kind: reorder, type: kill, nth: 1, by: 10ms }
    limits: { time: 2h }

- name: relay-never-starts
  kind: needless-failure
  race: false
  description: The count of a file's failed peer fetches is set and not raised, so it never goes by way of the manager.
  find: "fetch.file.peerFailures++;"
  put: "fetch.file.peerFailures = 1;"
  harm: { figure: tasks.done, correct: 2, buggy: 1 }
  witness:
    cluster:
      workers: [{ name: left, features: [left] }, { name: right, features: [right] }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, requires: [left], outputs: [{ name: f, size: 100MB }] }
          - { id: b, duration: 10s, requires: [right], inputs: f }
    faults:
      - { kind: cut, between: [left0, right0], at: 0s }
    limits: { time: 2h }

- name: retry-returns-to-bad-worker
  kind: needless-failure
  race: false
  description: The worker on which a task failed is remembered as an object but looked up by name, so retries go back to it.
  find: "task.failedOn.add(worker.name);\n    this.strike(worker);"
  put: "task.failedOn.add(worker);\n    this.strike(worker);"
  harm: { figure: tasks.done, correct: 1, buggy: 0 }
  witness:
    cluster:
      workers: [{ count: 3 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
    faults:
      - { kind: fail-tasks, worker: [node0, node1], at: 0s }
    limits: { time: 2h }

- name: overdue-by-arrival
  kind: wasted-time
  race: true
  description: A request is overdue by the time at which a heartbeat arrives, so an old heartbeat gives up a live attempt.
  find: "heartbeat.sentAtUs >= request.sentUs"
  put: "this.nowUs >= request.sentUs"
  harm: { figure: makespanSeconds, correct: 50, buggy: 91 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 50s, at: 15s }
    faults:
      - { kind: reorder, type: heartbeat, at: 5s, for: 9s, by: 45s }
    limits: { time: 2h }

- name: no-grace-for-dispatch
  kind: wasted-time
  race: true
  description: An attempt that a heartbeat lacks is given up at once, though the two may have crossed.
  find: "!listed.has(attempt.id) && this.isOverdue(attempt, heartbeat)"
  put: "!listed.has(attempt.id) && heartbeat.sentAtUs > attempt.sentUs"
  harm: { figure: metrics.attempts, correct: 1, buggy: 2 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 20s, at: 5s }
    faults:
      - { kind: delay, type: dispatch, nth: 1, by: 12s }
    limits: { time: 2h }

- name: returning-files-ignored
  kind: wasted-time
  race: false
  description: A heartbeat adds only files that are known to be somewhere, so those of a returning worker are computed again.
  find: "!worker.files.has(file) && !this.tasks.has(file.producer)"
  put: "!worker.files.has(file) && (file.onManager || file.holders.size > 0)"
  harm: { figure: metrics.recoveryTasks, correct: 0, buggy: 1 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s, outputs: [{ name: f, size: 1MB }] }
          - { id: b, duration: 10s, at: 100s, inputs: f }
    faults:
      - { kind: reset, link: node0, at: 50s }
    limits: { time: 2h }

- name: backoff-floor-for-cap
  kind: wasted-time
  race: false
  description: The longest backoff is applied as a floor, so even the first retry waits a minute.
  find: "Math.min(MAX_BACKOFF_US,"
  put: "Math.max(MAX_BACKOFF_US,"
  harm: { figure: makespanSeconds, correct: 11, buggy: 70 }
  witness:
    cluster:
      workers: [{ count: 2 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: a, duration: 10s }
    faults:
      - { kind: fail-tasks, worker: node0, at: 0s, for: 5s }
    limits: { time: 2h }

- name: late-copy-never-collected
  kind: leak
  race: true
  description: A file that arrives after its last reader was cancelled is never deleted.
  find: "this.collect(this.files.get(fileName));\n"
  put: ""
  harm: { figure: peakSizes.replicas, correct: 0, buggy: 6 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - files:
          - { name: f0, size: 100MB }
          - { name: f1, size: 100MB }
          - { name: f2, size: 100MB }
          - { name: f3, size: 100MB }
          - { name: f4, size: 100MB }
          - { name: f5, size: 100MB }
      - tasks:
          - { id: t0, duration: 5s, at: 0s, inputs: f0 }
          - { id: t1, duration: 5s, at: 10s, inputs: f1 }
          - { id: t2, duration: 5s, at: 20s, inputs: f2 }
          - { id: t3, duration: 5s, at: 30s, inputs: f3 }
          - { id: t4, duration: 5s, at: 40s, inputs: f4 }
          - { id: t5, duration: 5s, at: 50s, inputs: f5 }
          - { id: last, duration: 1s, at: 70s }
    faults:
      - { kind: cancel, task: t0, at: 0.5s }
      - { kind: cancel, task: t1, at: 10.5s }
      - { kind: cancel, task: t2, at: 20.5s }
      - { kind: cancel, task: t3, at: 30.5s }
      - { kind: cancel, task: t4, at: 40.5s }
      - { kind: cancel, task: t5, at: 50.5s }
    limits: { time: 2h }

- name: cancelled-reader-pins-inputs
  kind: leak
  race: false
  description: Only a task that is done stops counting as a reader, so the inputs of cancelled and failed tasks are never deleted.
  find: "input.readersLeft--;"
  put: "if (state === 'DONE') input.readersLeft--;"
  harm: { figure: peakSizes.replicas, correct: 1, buggy: 8 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - bag: { name: make, count: 8, duration: 2s, arrivals: { every: 20s }, output: { size: 1MB } }
      - bag: { name: use, count: 8, duration: 10s, inputEach: make }
    faults:
      - { kind: cancel, task: use-0, at: 5s }
      - { kind: cancel, task: use-1, at: 25s }
      - { kind: cancel, task: use-2, at: 45s }
      - { kind: cancel, task: use-3, at: 65s }
      - { kind: cancel, task: use-4, at: 85s }
      - { kind: cancel, task: use-5, at: 105s }
      - { kind: cancel, task: use-6, at: 125s }
      - { kind: cancel, task: use-7, at: 145s }
    limits: { time: 2h }

- name: ended-task-stays-queued
  kind: decay
  race: false
  description: A task that ends while queued is only marked as never due, so every later pass goes over it.
  find: "this.ready.delete(task);\n    this.stopWaitingForParents(task);"
  put: "task.notBeforeUs = Infinity;\n    this.stopWaitingForParents(task);"
  harm: { figure: work.queue-scan.steps, correct: 59, buggy: 867 }
  witness:
    cluster:
      workers: [{ count: 1 }]
      network: { bandwidth: 100MB/s, latency: 1ms }
    workload:
      - tasks:
          - { id: first, duration: 10s }
      - bag: { name: extra, count: 8, duration: 10s }
      - bag: { count: 50, duration: 1s, at: 20s, arrivals: { every: 2s } }
    faults:
      - { kind: cancel, task: extra-0, at: 5s }
      - { kind: cancel, task: extra-1, at: 5s }
      - { kind: cancel, task: extra-2, at: 5s }
      - { kind: cancel, task: extra-3, at: 5s }
      - { kind: cancel, task: extra-4, at: 5s }
      - { kind: cancel, task: extra-5, at: 5s }
      - { kind: cancel, task: extra-6, at: 5s }
      - { kind: cancel, task: extra-7, at: 5s }
    limits: { time: 2h }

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
