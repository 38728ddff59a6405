import * as z from 'zod';
import { name } from '../../input/fields.js';
import { LIMITS } from '../../input/limits.js';

const LONGEST_SECONDS = 9_000_000_000;

const ids = z.array(name).nullish();
const bytes = z.number().min(0).max(Number.MAX_SAFE_INTEGER);
const cores = z.number().min(0).max(LIMITS.cores);

const seconds = z.number().min(0).max(LONGEST_SECONDS);

const specifiedTask = z.object({ id: name, parents: ids, children: ids, inputFiles: ids, outputFiles: ids });

const executedTask = z.object({
  id: name,
  runtimeInSeconds: seconds,
  coreCount: cores.nullish(),
  memoryInBytes: bytes.nullish(),
});

const machine = z.object({ memoryInBytes: bytes.nullish(), cpu: z.object({ coreCount: cores.nullish() }).nullish() });

/** The part of WfFormat 1.5 and 1.6 that a simulation uses. Other keys are passed over. */
export const workflowSchema = z.object({
  specification: z.object({
    tasks: z.array(specifiedTask).min(1),
    files: z.array(z.object({ id: name, sizeInBytes: bytes })).nullish(),
  }),
  execution: z.object({ tasks: z.array(executedTask), machines: z.array(machine).nullish() }),
});

const kilobytes = z
  .number()
  .min(0)
  .max(Number.MAX_SAFE_INTEGER / 1000);

const flatFile = z.object({
  name,
  path: z.string().max(LIMITS.nameLength).nullish(),
  link: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['input', 'output'])),
  size: bytes.nullish(),
  sizeInBytes: bytes.nullish(),
});

const flatTask = z.object({
  name,
  id: name.nullish(),
  parents: ids,
  children: ids,
  files: z.array(flatFile).nullish(),
  runtime: seconds.nullish(),
  runtimeInSeconds: seconds.nullish(),
  cores: cores.nullish(),
  memory: kilobytes.nullish(),
  memoryInBytes: bytes.nullish(),
});

const flatMachine = z.object({
  memory: kilobytes.nullish(),
  memoryInBytes: bytes.nullish(),
  cpu: z.object({ count: cores.nullish() }).nullish(),
});

/** The same of 1.3 and 1.4, which have one list of tasks. Version 1.4 put units into the keys' names. */
export const flatWorkflowSchema = z.object({
  tasks: z.array(flatTask).min(1),
  machines: z.array(flatMachine).nullish(),
});

export type FlatTask = z.output<typeof flatTask>;
export type FlatFile = z.output<typeof flatFile>;
export type Workflow = z.output<typeof workflowSchema>;
export type ExecutedTask = z.output<typeof executedTask>;
export type Machine = z.output<typeof machine>;
