import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import type { Message, PeerMessage, ToManager, ToWorker } from '../../../src/protocol/messages.js';
import { messageCode, reasonCode } from '../../trace/record.js';
import type { DraftRecord } from '../../trace/trace.js';
import type { Uses } from '../services.js';
import type { Channel } from '../transport.js';

const DISPATCH_CODE = messageCode('dispatch');
const RESULT_CODE = messageCode('result');

function describe(message: Message, record: DraftRecord): void {
  switch (message.kind) {
    case 'dispatch':
      record.code = DISPATCH_CODE;
      record.task = message.task;
      record.id = message.attempt;
      record.value = message.cores;
      break;
    case 'result':
      record.code = RESULT_CODE;
      record.task = message.task;
      record.id = message.attempt;
      record.file = message.file;
      record.reason = reasonCode(message.outcome);
      break;
    case 'kill':
      record.task = message.task;
      record.id = message.attempt;
      break;
    default:
      describeFileMessage(message, record);
  }
}

function describeFileMessage(message: Message, record: DraftRecord): void {
  record.file = 'file' in message ? message.file : NONE;
  if ('transfer' in message) {
    record.id = message.transfer;
  } else if ('endpoint' in message) {
    record.id = message.endpoint;
  }
  if (message.kind === 'fetch') {
    record.detail = message.source;
  } else if (message.kind === 'fetch-failed') {
    record.detail = message.peer;
    record.reason = reasonCode(message.cause);
  }
}

const TO_WORKER: Channel<ToWorker> = { describe };

/** Sends the messages of our own protocol, which asks for the world's cheap liveness and its peer endpoints. */
export class Messages {
  private readonly managerChannel: Channel<ToManager>;
  private readonly peerChannel: Channel<PeerMessage>;

  constructor(private readonly world: Uses<'transport' | 'liveness' | 'endpoints'>) {
    this.managerChannel = { describe, admit: (message): boolean => world.liveness.admit(message) };
    this.peerChannel = { describe, admit: (message): boolean => world.endpoints.admit(message) };
  }

  toWorker(message: ToWorker): void {
    this.world.transport.send(MANAGER, message.worker, message, TO_WORKER);
  }

  toManager(message: ToManager): void {
    this.world.transport.send(message.worker, MANAGER, message, this.managerChannel);
  }

  toPeer(message: PeerMessage): void {
    this.world.endpoints.observe(message);
    this.world.transport.send(message.from, message.to, message, this.peerChannel);
  }
}
