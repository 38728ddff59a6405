import { capacityOf } from './resources.mjs';

const STRIKES_BEFORE_REST = 3;
const REST_US = 60_000_000;

/** Workers that join, fail and leave, and what their heartbeats set right. */
export const workerMethods = {
  onWorkerJoined(input) {
    const total = capacityOf(input);
    this.workers.set(input.worker, {
      name: input.worker,
      features: input.features,
      total,
      free: { ...total },
      attempts: new Set(),
      files: new Set(),
      unreachableFiles: new Set(),
      incoming: new Map(),
      outgoing: new Set(),
      draining: false,
      strikes: 0,
      restsUntilUs: 0,
    });
  },

  onWorkerLost({ worker: name }) {
    const worker = this.workers.get(name);
    this.workers.delete(name);
    for (const file of worker.files) {
      this.dropReplica(worker, file);
    }
    for (const attempt of worker.attempts) {
      this.release(attempt);
      this.retry(attempt.task, 'worker-lost');
    }
    for (const fetch of [...worker.incoming.values(), ...worker.outgoing]) {
      this.abandonFetch(fetch);
    }
    for (const upload of this.uploads.values()) {
      if (upload.worker === worker) {
        this.abortUpload(upload);
        this.giveUpOnCopy(upload);
      }
    }
  },

  blame(worker, task) {
    task.failedOn.add(worker.name);
    this.strike(worker);
  },

  strike(worker) {
    if (++worker.strikes >= STRIKES_BEFORE_REST) {
      worker.strikes = 0;
      worker.restsUntilUs = this.nowUs + REST_US;
      this.send('set-timer', { timer: `rest ${worker.name}`, atUs: worker.restsUntilUs });
      this.send('worker-belief', { worker: worker.name, belief: 'excluded' });
    }
  },

  onTimer({ timer }) {
    const [kind, subject] = timer.split(/ (.*)/s);
    if (kind === 'rest' && this.workers.has(subject)) {
      this.send('worker-belief', { worker: subject, belief: 'readmitted' });
    } else if (kind === 'upload' && this.uploads.has(Number(subject))) {
      const upload = this.uploads.get(Number(subject));
      this.abortUpload(upload);
      this.retryUpload(upload);
    }
  },

  onHeartbeat(heartbeat) {
    const worker = this.workers.get(heartbeat.worker);
    if (worker === undefined) {
      return;
    }
    worker.draining ||= heartbeat.draining;
    for (const result of heartbeat.results) {
      this.onResult(result);
    }
    this.reconcileAttempts(worker, heartbeat);
    this.reconcileFiles(worker, heartbeat);
  },

  /** A heartbeat says nothing of a request that may still have been on its way. */
  isOverdue(request, heartbeat) {
    return heartbeat.sentAtUs >= request.sentUs + this.requestTimeoutUs;
  },

  reconcileAttempts(worker, heartbeat) {
    const listed = new Set(heartbeat.attempts.map(({ attempt }) => attempt));
    for (const attempt of worker.attempts) {
      if (!listed.has(attempt.id) && this.isOverdue(attempt, heartbeat)) {
        this.blame(worker, attempt.task);
        this.kill(attempt);
        this.retry(attempt.task, 'unanswered');
      }
    }
    for (const { task, attempt } of heartbeat.attempts) {
      if (!this.attempts.has(attempt)) {
        this.send('kill', { task, worker: worker.name, attempt });
      }
    }
  },

  reconcileFiles(worker, heartbeat) {
    const held = new Set(heartbeat.files.map((name) => this.files.get(name)));
    for (const file of worker.files) {
      if (!held.has(file) && heartbeat.sentAtUs > file.holders.get(worker)) {
        this.dropReplica(worker, file);
      }
    }
    for (const fetch of worker.incoming.values()) {
      if (held.has(fetch.file)) {
        this.endFetch(fetch);
      } else if (!heartbeat.transfers.includes(fetch.id) && this.isOverdue(fetch, heartbeat)) {
        this.abandonFetch(fetch);
      }
    }
    for (const file of held) {
      if (worker.unreachableFiles.has(file)) {
        continue;
      }
      // The output of a task that has not ended is left by an attempt that was given up.
      if (!worker.files.has(file) && !this.tasks.has(file.producer)) {
        this.addReplica(worker, file);
        this.collect(file);
      }
    }
  },
};
