const isNeeded = (file) => file.readersLeft > 0 || file.awaitsReturn;

/** Where each file is, when it is deleted, and how a lost one is made again. */
export const fileMethods = {
  fileFor({ name, bytes, producer, readers, returned }) {
    if (!this.files.has(name)) {
      const state = { readersLeft: readers, onManager: producer === undefined, holders: new Map(), peerFailures: 0 };
      this.files.set(name, { name, bytes, producer, returned, ...state });
    }
    return this.files.get(name);
  },

  addReplica(worker, file) {
    worker.files.add(file);
    worker.unreachableFiles.delete(file);
    file.holders.set(worker, this.nowUs);
    this.send('replica-belief', { file: file.name, worker: worker.name, belief: 'ready' });
  },

  dropReplica(worker, file) {
    if (worker.files.delete(file)) {
      file.holders.delete(worker);
      this.send('replica-belief', { file: file.name, worker: worker.name, belief: 'gone' });
    }
  },

  /** Deletes a file that nothing will read, and stops recomputing it. */
  collect(file) {
    if (isNeeded(file)) {
      return;
    }
    for (const holder of file.holders.keys()) {
      this.send('evict', { worker: holder.name, file: file.name });
      this.dropReplica(holder, file);
    }
    const recovery = this.recoveries.get(file.producer);
    if (recovery !== undefined && !recovery.outputs.some(isNeeded)) {
      this.end(recovery, 'CANCELLED', { reason: 'cancelled' });
    }
  },

  recover(file) {
    if (this.recoveries.has(file.producer)) {
      return;
    }
    const name = `${file.producer} again ${this.lastOrder}`;
    const copy = this.addTask(name, { ...file.producerSpec, after: undefined }, 'READY');
    copy.recovers = file.producer;
    copy.priority = Number.MAX_SAFE_INTEGER;
    for (const input of copy.inputs) {
      input.readersLeft++;
    }
    this.recoveries.set(file.producer, copy);
    this.send('recompute', { file: file.name, task: name });
    this.makeReady(copy);
    this.queueChanged = true;
  },
};
