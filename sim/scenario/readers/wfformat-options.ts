import * as z from 'zod';
import { validate } from '../../input/validate.js';
import type { ImportedTasks } from '../workload/imported-file.js';
import type { ReaderOptions } from './job-log.js';

const optionsSchema = z.strictObject({ memory: z.enum(['none', 'measured']).default('none') });

/** A task's memory in the file is what it was measured to use, and not what it asked for. */
export function withWfFormatOptions(workflow: ImportedTasks, { values, place }: ReaderOptions): ImportedTasks {
  const { memory } = validate(optionsSchema, values, place);
  if (memory === 'measured' || workflow.tasks.every((task) => task.memory === 0)) {
    return workflow;
  }
  const note =
    'Tasks ask for no memory: the file gives only what they used. The option "memory: measured" reserves that.';
  return {
    ...workflow,
    tasks: workflow.tasks.map((task) => ({ ...task, memory: 0 })),
    notes: [...workflow.notes, note],
  };
}
