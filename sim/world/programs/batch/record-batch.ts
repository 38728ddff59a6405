import type { JobId } from '../../../../src/batch/commands.js';
import type { TaskId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { BatchEvent } from '../../../trace/batch-events.js';
import { BATCH_EVENTS } from '../../../trace/batch-events.js';
import { RecordKind } from '../../../trace/record.js';
import type { Trace } from '../../../trace/trace.js';

export function recordBatch(trace: Trace, event: BatchEvent, task: TaskId = NONE, job: JobId = NONE): void {
  trace.add(RecordKind.Batch, { code: BATCH_EVENTS.indexOf(event), task, id: job });
}
