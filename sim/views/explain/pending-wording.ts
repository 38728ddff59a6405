import {
  COUNT_REASONS,
  isPendingReason,
  LIMITED_RESOURCES,
  type QUEUE_REASONS,
  TRES_REASONS,
} from '../../../src/protocol/pending-reasons.js';

const HOLDERS = { qos: 'its QOS', association: 'its association' } as const;
const SCOPES = ['qos', 'association'] as const;

const PHRASES: ReadonlyMap<string, string> = new Map([
  ...Object.entries({
    Priority: 'a job ahead of it waits for the same nodes',
    Resources: 'it is first in line, and its nodes are busy or kept for a higher tier',
    ReqNodeNotAvail: 'the nodes that suit it are reserved, down, or kept for a job ahead of it',
    Reservation: 'its reservation has not begun, or is too small',
    BeginTime: 'it was requeued, and may not start again yet',
    PartitionDown: 'its partition starts no jobs',
    PartitionNodeLimit: "its count of nodes is outside its partition's bounds",
    AccountNotAllowed: 'its partition does not admit its account',
    QOSNotAllowed: 'its partition does not admit its QOS',
  } satisfies Record<(typeof QUEUE_REASONS)[number], string>),
  ...SCOPES.flatMap((scope) => [
    ...Object.entries(COUNT_REASONS[scope]).map(([title, reason]): [string, string] => [
      reason,
      `${title} of ${HOLDERS[scope]} holds it`,
    ]),
    ...Object.entries<readonly string[]>(TRES_REASONS[scope])
      .reverse()
      .flatMap(([title, reasons]) =>
        reasons.map((reason, index): [string, string] => [
          reason,
          `${LIMITED_RESOURCES[index]} in ${title} of ${HOLDERS[scope]} holds it`,
        ]),
      ),
  ]),
]);

/** Nothing for a reason that is not Slurm's. */
export function describePending(reason: string | undefined): string | undefined {
  return isPendingReason(reason) ? `pending (${reason}): ${PHRASES.get(reason)}` : undefined;
}
