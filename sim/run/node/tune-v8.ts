/** With fewer workers, the first dispatches are too few to mislead V8. */
const MANY_WORKERS = 2000;
/** With fewer tasks, compiling the larger functions costs more than they save. */
const MANY_TASKS = 500_000;

/**
 * A large cluster begins with a dispatch in flight to every worker. V8 concludes that dispatches live long, and makes
 * all later ones in the old heap, which then fills with them. This tells it to draw no such conclusions.
 */
const KEEP_MESSAGES_YOUNG = '--no-allocation-site-pretenuring';
/** About twice the default. A task passes through many small functions. */
const INLINE_MORE = '--max-inlined-bytecode-size-cumulative=2000';

interface RunSize {
  readonly workerCount: number;
  readonly taskCount: number;
}

/** Suits V8 to a large run. The flags hold for the whole process, so the library does not call this. */
export async function tuneV8For({ workerCount, taskCount }: RunSize): Promise<void> {
  const flags = [
    ...(workerCount >= MANY_WORKERS ? [KEEP_MESSAGES_YOUNG] : []),
    ...(taskCount >= MANY_TASKS ? [INLINE_MORE] : []),
  ];
  for (const flag of flags) {
    const { setFlagsFromString } = await import('node:v8');
    setFlagsFromString(flag);
  }
}
