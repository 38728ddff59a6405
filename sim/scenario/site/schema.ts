import * as z from 'zod';
import { count, label, name } from '../../input/fields.js';
import { LIMITS } from '../../input/limits.js';

const value = z.union([z.string(), z.number(), z.boolean()]);
const slurmKeys = z.record(z.string(), value);
const byName = z.record(z.string(), slurmKeys);

const nodeChanges = z.looseObject({
  count: count(0, LIMITS.workers).optional(),
  add: count(-LIMITS.workers, LIMITS.workers).optional().describe('To the count that the files give.'),
  like: name.optional().describe('For a new group: the one whose settings and partitions it starts from.'),
});

export const siteKeysSchema = z.strictObject({
  folder: label.optional().describe('It holds slurm.conf and the other files.'),
  files: z.record(z.string(), z.string()).optional().describe('Their texts by name, if there is no folder.'),
  settings: slurmKeys.optional().describe('Keys of slurm.conf.'),
  nodes: z.record(z.string(), nodeChanges).optional().describe('By group: keys of a NodeName line or of a worker.'),
  partitions: byName.optional().describe('By partition: keys of its PartitionName line.'),
  qos: byName.optional().describe('By QOS: columns of qos.psv.'),
  accounts: byName.optional().describe('By account: columns of associations.psv.'),
});

export type SiteKeys = z.output<typeof siteKeysSchema>;

export const siteSchema = z.union([label, siteKeysSchema]).describe('A Slurm site: its folder, and changes to it.');
