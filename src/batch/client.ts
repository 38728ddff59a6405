import type { HeldSize } from '../protocol/machine.js';
import { buildSeam } from '../seams/context.js';
import { Outbox } from '../support/outbox.js';
import { OutputList } from '../support/output-list.js';
import { Channels } from './channels.js';
import { Computations } from './computations.js';
import { FlagPoll } from './flag-poll.js';
import type { BatchInput, BatchMachine, BatchOutput } from './io.js';
import { SlurmJobMonitor } from './job-monitor.js';
import type { BatchContext, BatchSeams } from './seams.js';
import { Shutdown } from './shutdown.js';
import { StatusPoll } from './status-poll.js';
import { Ticker } from './ticker.js';

/** Sees chains of job arrays through on a Slurm cluster, which it reaches only by commands on the front end. */
export class BatchClient implements BatchMachine {
  private readonly outbox: Outbox<BatchOutput> = new Outbox();
  private readonly channels: Channels;
  private readonly computations: Computations;
  private readonly shutdown: Shutdown;
  private readonly tickers: readonly Ticker[];

  constructor(context: BatchContext, seams: Pick<BatchSeams, 'jobMonitor'> = {}) {
    const { settings } = context;
    this.channels = new Channels(this.outbox, settings);
    this.computations = new Computations(this.outbox, this.channels);
    this.shutdown = new Shutdown(this.outbox, this.channels, this.computations, settings.shutdownWaitUs);
    const monitor = buildSeam(seams.jobMonitor, context, () => new SlurmJobMonitor());
    const flagPoll = new FlagPoll(this.channels, this.computations);
    const statusPoll = new StatusPoll(this.channels, this.computations, flagPoll, monitor);
    this.tickers = [
      new Ticker(this.outbox, settings.flagPollUs, () => flagPoll.poll()),
      new Ticker(this.outbox, settings.statusPollUs, () => statusPoll.poll()),
    ];
  }

  step(input: BatchInput, nowUs: number): readonly BatchOutput[] {
    const list = new OutputList<BatchOutput>(nowUs);
    this.outbox.sink = list;
    this.handle(input);
    this.channels.sendWaiting();
    for (const ticker of this.tickers) {
      ticker.switchTo(this.computations.watched.size > 0);
    }
    this.shutdown.completeIfIdle();
    return list.outputs;
  }

  sizes(): readonly HeldSize[] {
    return [
      { label: 'batch-computations', size: this.computations.size },
      { label: 'batch-jobs', size: this.computations.watched.size },
      { label: 'batch-commands', size: this.channels.size },
    ];
  }

  private handle(input: BatchInput): void {
    switch (input.kind) {
      case 'submit':
        this.computations.submit(input.computation, input.stepSizes);
        break;
      case 'cancel':
        this.computations.cancel(input.computation);
        break;
      case 'shut-down':
        this.shutdown.begin();
        break;
      case 'reply':
        this.channels.replied(input.request, input.reply);
        break;
      case 'timer':
        this.outbox.fire(input.timer);
    }
  }
}
