/** With fewer workers, the first dispatches are too few to mislead V8. */
const MANY_WORKERS = 2000;

/**
 * A large cluster begins with a dispatch in flight to every worker. V8 concludes that dispatches live long, and makes
 * all later ones in the old heap: the bag on 10,000 workers then takes 40% more memory. The flag holds for the whole
 * process, so the library does not call this.
 */
export async function tuneV8For({ workerCount }: { readonly workerCount: number }): Promise<void> {
  if (workerCount >= MANY_WORKERS) {
    const { setFlagsFromString } = await import('node:v8');
    setFlagsFromString('--no-allocation-site-pretenuring');
  }
}
