import { expect, test } from 'vitest';
import { exactSeconds, transferRow } from '../../../../sim/run/output/csv-rows.js';
import { TransferLog } from '../../../../sim/run/output/transfer-log.js';
import { RecordKind, reasonCode } from '../../../../sim/trace/record.js';
import { MESSAGE_KINDS } from '../../../../src/protocol/messages.js';
import { handRun, NAMES } from './hand-trace.js';

const cellText = (cell) => (typeof cell === 'object' ? exactSeconds(cell.timeUs) : cell);

test('each transfer has one row, whether it arrives, breaks off, never connects or never ends', () => {
  const run = handRun();
  const rows = [];
  const log = new TransferLog(run.trace, (row) => rows.push(transferRow(NAMES, row).map(cellText).join()));
  const send = (seconds, type, fields) =>
    run.at(seconds, RecordKind.Message, { code: MESSAGE_KINDS.indexOf(type), file: 7, ...fields });
  const stream = { file: 7, host: 0, peer: 1, value: 100 };
  for (const id of [0, 1, 2, 3]) {
    send(1, 'fetch', { id, peer: 1, detail: 0 });
  }
  run.at(2, RecordKind.TransferStarted, { ...stream, id: 0 });
  run.at(2, RecordKind.TransferStarted, { ...stream, id: 1 });
  run.at(3, RecordKind.TransferEnded, { ...stream, id: 0, reason: reasonCode('success') });
  send(3, 'stored', { id: 0 });
  run.at(4, RecordKind.TransferEnded, { ...stream, id: 1, value: 40, reason: reasonCode('peer-closed') });
  send(4, 'fetch-failed', { id: 1, reason: reasonCode('peer-closed') });
  send(16, 'fetch-failed', { id: 2, reason: reasonCode('connect-timeout') });
  log.finish();

  expect(rows).toEqual([
    '0,f7,w0,w1,1.000000,2.000000,3.000000,100,success',
    '1,f7,w0,w1,1.000000,2.000000,4.000000,40,peer-closed',
    '2,f7,w0,w1,1.000000,,16.000000,0,connect-timeout',
    '3,f7,w0,w1,1.000000,,,,unfinished',
  ]);
});
