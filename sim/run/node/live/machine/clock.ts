/** Every process of the machine reads the same clock here, so their times can be compared with no skew. */
export function monotonicUs(): number {
  return Number(process.hrtime.bigint() / 1000n);
}

/** Like `setTimeout`, but what has arrived is read first: a process that was starved of CPU blames nobody for it. */
export function afterReading(delayMs: number, action: () => void): () => void {
  let immediate: NodeJS.Immediate | undefined;
  const timeout = setTimeout(() => {
    immediate = setImmediate(action);
  }, timerMs(delayMs));
  return (): void => {
    clearTimeout(timeout);
    clearImmediate(immediate);
  };
}

/** Node fires a longer timer at once. No live run lasts this long. */
export function timerMs(delayMs: number): number {
  return Math.min(Math.ceil(delayMs), 0x7fffffff);
}
