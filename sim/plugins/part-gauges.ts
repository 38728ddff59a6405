import { CLIENT, type HostId, MANAGER } from '../../src/protocol/ids.js';
import type { ReportGauge, SeamName } from '../scenario/part.js';
import { SchedulerFault } from '../scenario/part-error.js';
import type { GaugeRecorder } from '../trace/gauges.js';
import { excerpt } from './excerpt.js';
import { AMOUNT, optional, shaped } from './shapes.js';
import { COUNTED_LABEL, type Tallies } from './tallies.js';

const IN_CLIENT: readonly SeamName[] = ['poolNaming', 'jobMonitor', 'batchClient'];
const READING = shaped('a gauge', { label: COUNTED_LABEL, value: AMOUNT, limit: optional(AMOUNT) });

/** The host on which a part runs. Only a worker's parts are told of theirs. */
export function hostOfPart(seam: SeamName, context: object): HostId {
  if ('worker' in context) {
    return context.worker as HostId;
  }
  return IN_CLIENT.includes(seam) ? CLIENT : MANAGER;
}

export function checkedGauge(recorder: GaugeRecorder | undefined, host: HostId, tallies: Tallies): ReportGauge {
  return (label, value, limit): void => {
    const reading = { label, value, limit };
    if (!READING.holds(reading, { tallies })) {
      const rules = `The label must be ${COUNTED_LABEL.expects}; the value and the limit each ${AMOUNT.expects}`;
      throw new SchedulerFault(`the gauge ${excerpt(reading)} is wrong. ${rules}`);
    }
    recorder?.record(host, reading);
  };
}
