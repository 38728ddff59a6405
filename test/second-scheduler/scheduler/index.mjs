import { attemptMethods } from './attempts.mjs';
import { fileMethods } from './files.mjs';
import { taskMethods } from './tasks.mjs';
import { transferMethods } from './transfers.mjs';
import { workerMethods } from './workers.mjs';

/** A whole scheduler for protocol 1. Its tables are here, and its methods in one file for each subject. */
export default class Scheduler {
  protocol = 1;
  tasks = new Map();
  ready = new Set();
  dependents = new Map();
  throttles = new Map();
  recoveries = new Map();
  workers = new Map();
  attempts = new Map();
  fetches = new Map();
  uploads = new Map();
  // These two last for the run: a later task may depend on any task, or read any file.
  endings = new Map();
  files = new Map();
  reportedSizes = new Map();
  lastOrder = 0;
  lastAttempt = 0;
  lastTransfer = 0;

  constructor({ requestTimeoutUs }) {
    this.requestTimeoutUs = requestTimeoutUs;
  }

  handlers = {
    submit: this.onSubmit,
    cancel: this.onCancel,
    'worker-joined': this.onWorkerJoined,
    'worker-lost': this.onWorkerLost,
    result: this.onResult,
    heartbeat: this.onHeartbeat,
    timer: this.onTimer,
    pass: this.onPass,
    stored: this.onStored,
    'fetch-failed': this.onFetchFailed,
    'upload-started': this.onUploadStarted,
    'upload-ended': this.onUploadEnded,
  };

  step(input) {
    this.nowUs = input.nowUs;
    this.outputs = [];
    this.handlers[input.kind]?.call(this, input);
    return this.outputs;
  }

  send(kind, keys) {
    this.outputs.push({ kind, ...keys });
  }

  reportSizes() {
    const { tasks, dependents, throttles, recoveries, workers, attempts, fetches, uploads } = this;
    const tables = { tasks, dependents, throttles, recoveries, workers, attempts, fetches, uploads };
    const replicas = { size: [...workers.values()].reduce((sum, worker) => sum + worker.files.size, 0) };
    for (const [label, { size }] of Object.entries({ ...tables, replicas })) {
      if (this.reportedSizes.get(label) !== size) {
        this.reportedSizes.set(label, size);
        this.send('size', { label, size });
      }
    }
  }
}

Object.assign(Scheduler.prototype, attemptMethods, fileMethods, taskMethods, transferMethods, workerMethods);
