const MAX_FAILURES = 3;
const MAX_SETBACKS = 50;
const FIRST_BACKOFF_US = 1_000_000;
const MAX_BACKOFF_US = 60_000_000;

/** A task from its submission to its end: dependencies, throttles, retries and cancels. */
export const taskMethods = {
  onSubmit({ tasks, spec }) {
    if (spec.workers !== undefined) {
      this.send('refuse', { message: 'This scheduler runs each task on one worker.' });
      return;
    }
    for (const name of tasks) {
      const task = this.addTask(name, spec, spec.after || spec.throttle ? 'WAITING' : 'READY');
      for (const output of task.outputs) {
        output.producerSpec = spec;
      }
      for (const parent of task.parents.filter((parent) => !this.endings.has(parent))) {
        this.dependents.set(parent, (this.dependents.get(parent) ?? new Set()).add(task));
      }
      this.checkDependencies(task);
    }
  },

  addTask(name, spec, state) {
    const task = {
      name,
      spec,
      state,
      order: ++this.lastOrder,
      priority: spec.priority ?? 0,
      parents: (spec.after ?? []).flatMap(({ tasks }) => tasks),
      inputs: (spec.inputs ?? []).map((input) => this.fileFor(input)),
      outputs: (spec.outputs ?? []).map((output) => this.fileFor(output)),
      failures: 0,
      setbacks: 0,
      failedOn: new Set(),
      notBeforeUs: 0,
    };
    this.tasks.set(name, task);
    return task;
  },

  move(task, to, details) {
    task.state = to;
    this.send('move', { task: task.name, to, ...details });
  },

  checkDependencies(task) {
    const conditions = (task.spec.after ?? []).map((condition) => this.judge(condition));
    if (conditions.includes('broken')) {
      this.end(task, 'FAILED', { reason: 'dependency-failed' });
    } else if (!conditions.includes('open')) {
      this.stopWaitingForParents(task);
      this.admit(task);
    }
  },

  judge({ on, tasks }) {
    const endings = tasks.map((name) => this.endings.get(name));
    const anyUnsuccessful = endings.some((ending) => ending === 'FAILED' || ending === 'CANCELLED');
    if (on === 'success' && anyUnsuccessful) {
      return 'broken';
    }
    if (endings.includes(undefined)) {
      return 'open';
    }
    return on === 'failure' && !anyUnsuccessful ? 'broken' : 'met';
  },

  stopWaitingForParents(task) {
    for (const parent of task.parents) {
      const waiting = this.dependents.get(parent);
      if (waiting?.delete(task) && waiting.size === 0) {
        this.dependents.delete(parent);
      }
    }
  },

  admit(task) {
    if (task.spec.throttle === undefined) {
      this.makeReady(task);
      return;
    }
    const { array, limit } = task.spec.throttle;
    task.throttle = this.throttles.get(array) ?? { array, limit, active: new Set(), waiting: new Set() };
    this.throttles.set(array, task.throttle);
    task.throttle.waiting.add(task);
    this.fillThrottle(task.throttle);
  },

  fillThrottle(throttle) {
    for (const next of throttle.waiting) {
      if (throttle.active.size >= throttle.limit) {
        break;
      }
      throttle.waiting.delete(next);
      throttle.active.add(next);
      this.makeReady(next);
    }
    if (throttle.active.size === 0) {
      this.throttles.delete(throttle.array);
    }
  },

  makeReady(task, details) {
    if (task.state !== 'READY') {
      this.move(task, 'READY', details);
    }
    task.heldFor = undefined;
    this.ready.add(task);
  },

  /** A failure may be the task's own doing. A setback is not, and so has a larger budget. */
  retry(task, reason) {
    const isFailure = reason === 'task-failed';
    const triesLeft = isFailure ? MAX_FAILURES - task.failures++ : MAX_SETBACKS - task.setbacks++;
    if (triesLeft <= 0) {
      this.end(task, 'FAILED', { reason });
      return;
    }
    this.makeReady(task, { reason, triesLeft });
    if (reason !== 'worker-lost') {
      task.backoffUs = Math.min(MAX_BACKOFF_US, task.backoffUs ? 2 * task.backoffUs : FIRST_BACKOFF_US);
      task.notBeforeUs = this.nowUs + task.backoffUs;
      this.send('set-timer', { timer: `backoff ${task.name}`, atUs: task.notBeforeUs });
      this.send('held', { task: task.name, reason: 'backoff', untilUs: task.notBeforeUs });
    }
  },

  onCancel({ task: name }) {
    if (this.tasks.has(name)) {
      this.end(this.tasks.get(name), 'CANCELLED', { reason: 'cancelled' });
    }
  },

  end(task, state, details) {
    if (task.attempt !== undefined) {
      this.kill(task.attempt);
    }
    this.move(task, state, details);
    this.tasks.delete(task.name);
    this.ready.delete(task);
    this.stopWaitingForParents(task);
    this.stopRetrieval(task);
    if (task.throttle !== undefined) {
      task.throttle.waiting.delete(task);
      task.throttle.active.delete(task);
      this.fillThrottle(task.throttle);
    }
    if (task.recovers === undefined) {
      this.endings.set(task.name, state);
    } else {
      this.recoveries.delete(task.recovers);
    }
    for (const input of task.inputs) {
      input.readersLeft--;
    }
    for (const output of task.outputs) {
      output.isBeyondRecovery = state === 'FAILED';
    }
    for (const file of [...task.inputs, ...task.outputs]) {
      this.collect(file);
    }
    // Ending one dependent can end another, which then leaves this set.
    for (const dependent of this.dependents.get(task.name) ?? []) {
      this.checkDependencies(dependent);
    }
    this.dependents.delete(task.name);
  },
};
