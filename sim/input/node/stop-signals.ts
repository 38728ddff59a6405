const STOP_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Clears up before a signal ends the process. Returns a function that stops listening. */
export function onStopSignal(clearUp: () => void): () => void {
  function stopListening(): void {
    for (const signal of STOP_SIGNALS) {
      process.off(signal, stop);
    }
  }
  function stop(signal: NodeJS.Signals): void {
    try {
      clearUp();
    } finally {
      stopListening();
      process.kill(process.pid, signal);
    }
  }
  for (const signal of STOP_SIGNALS) {
    process.on(signal, stop);
  }
  return stopListening;
}
