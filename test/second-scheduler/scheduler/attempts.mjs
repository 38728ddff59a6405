import { hasRoom, reserve, suits } from './resources.mjs';

const inQueueOrder = (a, b) => b.priority - a.priority || a.order - b.order;
const isAvailable = (file) => file.onManager || file.holders.size > 0;

/** An attempt from its placement to its result. */
export const attemptMethods = {
  onPass() {
    do {
      this.queueChanged = false;
      this.send('work', { label: 'queue-scan', steps: this.ready.size });
      for (const task of [...this.ready].sort(inQueueOrder)) {
        if (this.ready.has(task) && task.notBeforeUs <= this.nowUs) {
          this.consider(task);
        }
      }
    } while (this.queueChanged);
    this.reportSizes();
  },

  consider(task) {
    const lost = task.inputs.filter((file) => !isAvailable(file));
    if (lost.some((file) => file.isBeyondRecovery)) {
      this.end(task, 'FAILED', { reason: 'input-lost' });
      this.queueChanged = true;
    } else if (lost.length > 0) {
      for (const file of lost) {
        this.recover(file);
      }
      this.hold(task, 'input-lost', { file: lost[0].name });
    } else {
      this.place(task);
    }
  },

  hold(task, reason, details) {
    if (task.heldFor !== reason) {
      task.heldFor = reason;
      this.send('held', { task: task.name, reason, ...details });
    }
  },

  place(task) {
    this.send('work', { label: 'placement', steps: this.workers.size });
    const suitable = [...this.workers.values()].filter((worker) => !worker.draining && suits(worker, task.spec));
    if (suitable.length === 0) {
      this.hold(task, 'no-worker');
      return;
    }
    // Waiting for a worker that has not failed this task keeps one bad worker from using up its tries.
    if (suitable.every((worker) => task.failedOn.has(worker.name))) {
      task.failedOn.clear();
    }
    const localBytes = (worker) =>
      task.inputs.reduce((sum, file) => sum + (worker.files.has(file) ? file.bytes : 0), 0);
    const [best] = suitable
      .filter((worker) => worker.restsUntilUs <= this.nowUs && !task.failedOn.has(worker.name))
      .filter((worker) => hasRoom(worker.free, task.spec) && task.inputs.every((file) => this.canGet(worker, file)))
      .sort((a, b) => localBytes(b) - localBytes(a) || b.free.cores - a.free.cores);
    if (best !== undefined) {
      this.dispatch(task, best);
    }
  },

  dispatch(task, worker) {
    const missing = task.inputs.filter((file) => !worker.files.has(file));
    const awaits = missing.map((file) => worker.incoming.get(file) ?? this.startFetch(worker, file));
    const attempt = { id: ++this.lastAttempt, task, worker, awaits, sentUs: this.nowUs };
    this.attempts.set(attempt.id, attempt);
    worker.attempts.add(attempt);
    reserve(worker, task.spec, 1);
    this.ready.delete(task);
    task.attempt = attempt;
    task.state = 'RUNNING';
    this.send('dispatch', { task: task.name, worker: worker.name, attempt: attempt.id });
  },

  release(attempt) {
    this.attempts.delete(attempt.id);
    attempt.worker.attempts.delete(attempt);
    reserve(attempt.worker, attempt.task.spec, -1);
    attempt.task.attempt = undefined;
  },

  kill(attempt) {
    this.release(attempt);
    this.send('kill', { task: attempt.task.name, worker: attempt.worker.name, attempt: attempt.id });
  },

  onResult({ attempt: id, outcome, file }) {
    const attempt = this.attempts.get(id);
    if (attempt === undefined) {
      return;
    }
    const { task, worker } = attempt;
    this.release(attempt);
    if (outcome === 'success') {
      worker.strikes = 0;
      this.onSuccess(task, worker);
      return;
    }
    if (outcome === 'time-limit') {
      this.end(task, 'FAILED', { reason: outcome });
      return;
    }
    if (outcome === 'input-missing') {
      this.onInputMissing(attempt, this.files.get(file));
    } else if (outcome === 'draining') {
      worker.draining = true;
    } else if (outcome === 'task-failed' || outcome === 'disk-full') {
      this.blame(worker, task);
    } else {
      // The worker may run an attempt that was given up here.
      this.send('ping', { worker: worker.name });
    }
    this.retry(task, outcome);
  },

  onSuccess(task, worker) {
    for (const output of task.outputs) {
      this.addReplica(worker, output);
    }
    const returned = task.outputs.filter((output) => output.returned && !output.onManager);
    if (returned.length === 0) {
      this.end(task, 'DONE');
      return;
    }
    this.move(task, 'WAITING_RETRIEVAL');
    for (const output of returned) {
      output.awaitsReturn = true;
      this.startUpload(worker, output, task, 0);
    }
  },

  onInputMissing(attempt, file) {
    const fetch = attempt.awaits.find((awaited) => awaited.file === file);
    if (fetch === undefined) {
      this.dropReplica(attempt.worker, file);
    } else {
      attempt.task.failedOn.add(attempt.worker.name);
      this.endFetch(fetch);
    }
  },
};
