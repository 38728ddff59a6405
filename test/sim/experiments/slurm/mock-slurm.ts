import { cancelJobs, clearLeftovers } from '../../../../sim/experiments/node/slurm/empty-queue.js';
import { Executor } from '../../../../sim/experiments/node/slurm/executor.js';
import { Queue } from '../../../../sim/experiments/node/slurm/queue.js';

const ok = (stdout = '') => ({ status: 0, stdout, stderr: '' });
export const failed = (stderr) => ({ status: 1, stdout: '', stderr: `${stderr}\n` });
export const TIMED_OUT = failed('sbatch: error: Batch job submission failed: Socket timed out on send/recv operation');
const flag = (words, name) => words.find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);

const HEALTHY = { runsMs: 20_000, state: 'COMPLETED', reason: 'None', fileAfterMs: 0, rememberedMs: 300_000 };

/** sbatch, squeue and scancel on a virtual clock. `fate(shard, attempt)` says how a task differs from a healthy one. */
export class MockSlurm {
  isStopped = false;
  timeMs = 0;
  tasks = [];
  calls = [];
  notes = [];
  mostAtOnce = 0;
  lastJobId = 100;
  /** As SLURM_CLUSTERS names them. Our jobs go to the last, and `strangers` are the user's other jobs. */
  clusters = [];
  strangers = [];
  /** What is to happen at a later time. */
  later = [];

  constructor(settings = {}) {
    Object.assign(this, { maxArraySize: 1001, maxSubmit: Infinity, logs: '/logs', fate: () => ({}) }, settings);
  }

  nowMs() {
    return this.timeMs;
  }

  async sleep(forMs) {
    this.timeMs += forMs;
    if (this.timeMs > 86_400_000) {
      throw new Error('The executor has waited for a day.');
    }
    for (const { act } of this.later.filter(({ atMs }) => atMs <= this.timeMs)) {
      act();
    }
    this.later = this.later.filter(({ atMs }) => atMs > this.timeMs);
  }

  /** `intercept(program, nth, answer)` may reply in the program's place, with or without letting it act. */
  async run(program, words, input) {
    this.calls.push(program);
    const answer = () => this[program](words, input);
    return this.intercept?.(program, this.callsOf(program), answer) ?? answer();
  }

  callsOf(program) {
    return this.calls.filter((called) => called === program).length;
  }

  alive() {
    return this.tasks.filter(({ endMs }) => endMs > this.timeMs);
  }

  attemptsOf(shard) {
    return this.tasks.filter((task) => task.shard === shard).length;
  }

  isComplete(shard) {
    return this.tasks.some((task) => task.shard === shard && task.fileMs <= this.timeMs);
  }

  sbatch(words, script) {
    const indexes = flag(words, '--array')
      .split(',')
      .flatMap((range) => {
        const [first, last = first] = range.split('-').map(Number);
        return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
      });
    if (Math.max(...indexes) >= this.maxArraySize) {
      return failed('sbatch: error: Batch job submission failed: Invalid job array specification');
    }
    if (this.alive().length + indexes.length > this.maxSubmit) {
      return failed('sbatch: error: QOSMaxSubmitJobPerUserLimit\nsbatch: error: Job violates accounting/QOS policy');
    }
    const jobId = ++this.lastJobId;
    for (const index of indexes) {
      // What runs is what the script says, whatever the job is called.
      const shard = Number(new RegExp(`^${index}\\) 'shard' '(\\d+)'`, 'm').exec(script)[1]);
      const fate = { ...HEALTHY, ...this.fate(shard, this.attemptsOf(shard) + 1) };
      const endMs = this.timeMs + fate.runsMs;
      const fileMs = fate.state === 'COMPLETED' ? endMs + fate.fileAfterMs : Infinity;
      this.tasks.push({ name: flag(words, '--job-name'), jobId, index, shard, endMs, fileMs, ...fate });
      this.mostAtOnce = Math.max(this.mostAtOnce, this.alive().filter((task) => task.shard === shard).length);
    }
    return ok(`${jobId};cluster\n`);
  }

  squeue(words) {
    const linesOf = (tasks) =>
      tasks
        .filter(({ endMs, rememberedMs }) => this.timeMs < endMs + rememberedMs)
        .map(({ name, jobId, index, endMs, state, reason, whileAlive = 'RUNNING|None' }) =>
          [name, jobId, index, endMs > this.timeMs ? whileAlive : `${state}|${reason}`].join('|'),
        );
    const header = (cluster) =>
      words.includes('--noheader')
        ? []
        : [...(cluster ? [`CLUSTER: ${cluster}`] : []), 'NAME|ARRAY_JOB_ID|ARRAY_TASK_ID|STATE|REASON'];
    const elsewhere = this.clusters
      .slice(0, -1)
      .flatMap((cluster) => [
        ...header(cluster),
        ...linesOf(this.strangers.filter((job) => job.cluster === cluster)),
        '',
      ]);
    const others = ['my|other job|7|N/A|RUNNING|None', 'not-ours-1|8|0|RUNNING|None'];
    return ok([...elsewhere, ...header(this.clusters.at(-1)), ...others, ...linesOf(this.tasks), ''].join('\n'));
  }

  /** A job must pass every filter that is given. Without `--clusters`, each cluster is asked. */
  scancel(words) {
    const ids = words.filter((word) => !word.startsWith('-'));
    for (const task of [...this.alive(), ...this.strangers]) {
      const { name, jobId, index, cluster = this.clusters.at(-1) } = task;
      const isMeant = (flag(words, '--name') ?? name) === name && (flag(words, '--clusters') ?? cluster) === cluster;
      if (isMeant && (ids.length === 0 || ids.includes(`${jobId}_${index}`))) {
        const fileMs = task.fileMs <= this.timeMs ? task.fileMs : Infinity;
        Object.assign(task, { endMs: this.timeMs, state: 'CANCELLED', fileMs });
      }
    }
    return ok();
  }

  /** One submitting process. With `isKilled`, a stop leaves it no time to cancel. */
  async execute(count, { isKilled = false } = {}) {
    const queue = new Queue(this, { name: 'ours', sbatchOptions: [], working: '/work', logs: this.logs });
    const shards = Array.from({ length: count }, (_, index) => ({
      command: ['shard', String(index + 1)],
      isComplete: () => this.isComplete(index + 1),
      isLocked: () => this.tasks.some((task) => task.shard === index + 1 && this.timeMs < task.endMs + task.lockedMs),
    }));
    await new Executor(this, queue, shards, { note: (text) => this.notes.push(text), progress: async () => {} }).run();
    if (isKilled) {
      return undefined;
    }
    return this.isStopped ? cancelJobs(this, queue) : clearLeftovers(this, queue);
  }

  /** Runs to the end, and gives how often each shard was started. */
  async attempts(count) {
    await this.execute(count);
    const shards = Array.from({ length: count }, (_, index) => index + 1);
    return shards.map((shard) => (this.isComplete(shard) ? this.attemptsOf(shard) : 'incomplete'));
  }
}
