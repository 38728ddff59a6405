const FETCHES_PER_PEER = 3;
const PEER_FAILURES_BEFORE_RELAY = 2;
const MAX_UPLOAD_FAILURES = 3;

/** Fetches to workers, and uploads to the manager. */
export const transferMethods = {
  /** A file that peers keep failing to pass on goes by way of the manager. */
  canGet(worker, file) {
    if (worker.files.has(file) || worker.incoming.has(file) || file.onManager) {
      return true;
    }
    if (file.peerFailures < PEER_FAILURES_BEFORE_RELAY) {
      return this.freestHolder(file).outgoing.size < FETCHES_PER_PEER;
    }
    if (file.upload === undefined) {
      this.startUpload(this.freestHolder(file), file, undefined, 0);
    }
    return false;
  },

  freestHolder(file) {
    return [...file.holders.keys()].sort((a, b) => a.outgoing.size - b.outgoing.size)[0];
  },

  startFetch(worker, file) {
    const source = file.onManager ? undefined : this.freestHolder(file);
    const fetch = { id: ++this.lastTransfer, worker, file, source, sentUs: this.nowUs };
    this.fetches.set(fetch.id, fetch);
    worker.incoming.set(file, fetch);
    source?.outgoing.add(fetch);
    const from = source && { source: source.name };
    this.send('fetch', { worker: worker.name, transfer: fetch.id, file: file.name, ...from });
    return fetch;
  },

  endFetch(fetch) {
    if (this.fetches.delete(fetch.id)) {
      fetch.worker.incoming.delete(fetch.file);
      fetch.source?.outgoing.delete(fetch);
    }
  },

  /** Without this, the attempts would wait until the worker itself gives up on the transfer. */
  abandonFetch(fetch) {
    this.endFetch(fetch);
    for (const attempt of fetch.worker.attempts) {
      if (attempt.awaits.includes(fetch)) {
        attempt.task.failedOn.add(fetch.worker.name);
        this.kill(attempt);
        this.retry(attempt.task, 'input-missing');
      }
    }
  },

  onStored({ worker: workerName, transfer, file: fileName }) {
    const fetch = this.fetches.get(transfer);
    if (fetch !== undefined) {
      this.endFetch(fetch);
    }
    if (this.workers.has(workerName)) {
      this.addReplica(this.workers.get(workerName), this.files.get(fileName));
      this.collect(this.files.get(fileName));
    }
  },

  onFetchFailed({ transfer, cause }) {
    const fetch = this.fetches.get(transfer);
    if (fetch === undefined) {
      return;
    }
    this.endFetch(fetch);
    if (fetch.source === undefined || cause === 'disk-full') {
      this.strike(fetch.worker);
    } else if (cause === 'not-found') {
      this.dropReplica(fetch.source, fetch.file);
    } else {
      fetch.file.peerFailures++;
    }
  },

  /** `task` is the one that waits to return the file, if any does. */
  startUpload(worker, file, task, failures) {
    file.upload = { id: ++this.lastTransfer, worker, file, task, failures };
    this.uploads.set(file.upload.id, file.upload);
    this.send('upload', { transfer: file.upload.id, worker: worker.name, file: file.name });
    this.send('set-timer', { timer: `upload ${file.upload.id}`, atUs: this.nowUs + this.requestTimeoutUs });
  },

  onUploadStarted({ transfer }) {
    this.send('cancel-timer', { timer: `upload ${transfer}` });
  },

  onUploadEnded({ transfer, failure }) {
    const upload = this.uploads.get(transfer);
    if (upload === undefined) {
      return;
    }
    this.endUpload(upload);
    if (failure !== undefined) {
      this.retryUpload(upload);
      return;
    }
    upload.file.onManager = true;
    upload.file.awaitsReturn = false;
    if (upload.task !== undefined && !upload.task.outputs.some((output) => output.awaitsReturn)) {
      this.end(upload.task, 'DONE');
    }
  },

  endUpload(upload) {
    this.uploads.delete(upload.id);
    upload.file.upload = undefined;
  },

  abortUpload(upload) {
    this.endUpload(upload);
    this.send('abort-upload', { transfer: upload.id });
  },

  retryUpload(upload) {
    if (upload.failures < MAX_UPLOAD_FAILURES) {
      this.startUpload(upload.worker, upload.file, upload.task, upload.failures + 1);
    } else {
      this.send('evict', { worker: upload.worker.name, file: upload.file.name });
      upload.worker.unreachableFiles.add(upload.file);
      this.giveUpOnCopy(upload);
    }
  },

  giveUpOnCopy({ worker, file, task }) {
    this.dropReplica(worker, file);
    if (task !== undefined) {
      task.failedOn.add(worker.name);
      this.stopRetrieval(task);
      this.retry(task, 'retrieval-failed');
    }
  },

  stopRetrieval(task) {
    for (const output of task.outputs) {
      output.awaitsReturn = false;
      if (output.upload?.task === task) {
        this.abortUpload(output.upload);
      }
    }
  },
};
