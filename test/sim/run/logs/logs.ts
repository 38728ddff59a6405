import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { TextStream } from '../../../../sim/input/node/text-stream.js';
import { LogRun } from '../../../../sim/run/logs/log-run.js';
import { FluxEventlogs } from '../../../../sim/scenario/logs/flux/eventlogs.js';
import { readTransactions } from '../../../../sim/scenario/logs/taskvine/transactions.js';
import { ROOT } from '../../../support/cli.js';

export const RECORDINGS = join(ROOT, 'test/data/taskvine');
const EPOCH = 1_700_000_000;

export function recordedText(folder, name) {
  const path = join(folder, name);
  return (existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`))).toString();
}

export function inputOf(text) {
  return new TextStream([Buffer.from(text)], 'log');
}

export function vineHistory(text, graph?) {
  return readTransactions(inputOf(text), graph);
}

export function fluxHistory(text) {
  const eventlogs = new FluxEventlogs();
  eventlogs.add('job', inputOf(text));
  return eventlogs.history('log', []);
}

export function judge(history) {
  return new LogRun(history, 'log').result();
}

/** Writes a transactions log from records given in any order. Times are seconds. */
export class VineLog {
  private readonly records = [];

  constructor(workers = 1, cores = 4) {
    this.at(0, 'MANAGER 7 START 0');
    for (let worker = 0; worker < workers; worker++) {
      this.at(0, `WORKER worker-${worker} CONNECTION 10.0.0.1:${worker}`);
      this.at(0, `WORKER worker-${worker} RESOURCES {"memory":[4000,"MB"],"cores":[${cores},"cores"]}`);
    }
  }

  at(time, record) {
    this.records.push([Math.round((EPOCH + time) * 1e6), record]);
    return this;
  }

  ready(task, time, { attempt = 1, cores = 1, memory = 0 } = {}) {
    const request = `{"memory":[${memory},"MB"],"cores":[${cores},"cores"]}`;
    return this.at(time, `TASK ${task} READY default FIRST_RESOURCES ${attempt} ${request}`);
  }

  send(task, time, { worker = 0, cores = 1, memory = 0 } = {}) {
    const share = `{"memory":[${memory},"MB"],"cores":[${cores},"cores"]}`;
    return this.at(time, `TASK ${task} RUNNING worker-${worker}  FIRST_RESOURCES ${share}`);
  }

  run(task, start, end, { result = 'SUCCESS  0', skew = 0, ...placing } = {}) {
    const times = `"time_worker_start":[${EPOCH + start + skew},"s"],"time_worker_end":[${EPOCH + end + skew},"s"]`;
    this.send(task, start, placing).at(end, `TASK ${task} WAITING_RETRIEVAL worker-0 `);
    return this.at(end, `TASK ${task} RETRIEVED ${result}  {} {${times}}`).at(end, `TASK ${task} DONE ${result} `);
  }

  bounce(task, time, attempt = 1) {
    this.send(task, time).at(time + 0.1, `TASK ${task} WAITING_RETRIEVAL worker-0 `);
    return this.ready(task, time + 0.1, { attempt });
  }

  end(time) {
    return this.at(time, 'MANAGER 7 END 0');
  }

  get text() {
    const sorted = this.records.toSorted((a, b) => a[0] - b[0]);
    return sorted.map(([time, record]) => `${time} 7 ${record}\n`).join('');
  }

  get result() {
    return judge(vineHistory(this.text));
  }
}

/** Each event is `[seconds, name, context]`. */
export function eventlog(...events) {
  return events
    .map(([time, name, context]) => `${JSON.stringify({ timestamp: EPOCH + time, name, context })}\n`)
    .join('');
}

export function fluxJob(submit, start, end, summary = 'rank0/core0') {
  return eventlog(
    [submit, 'submit', { userid: 1000, urgency: 16 }],
    [submit, 'depend'],
    [start, 'alloc', { annotations: { sched: { resource_summary: summary } } }],
    [start, 'start'],
    [end, 'finish', { status: 0 }],
    [end, 'free'],
    [end, 'clean'],
  );
}
