import type { DriverNews } from '../driver-commands.js';
import type { Action, Resumption, Stretch } from '../real-manager.js';

/**
 * The lines that python/clustersim/taskvine/shim.c writes and reads. Each is a list of items.
 *
 * Written: any of `text|close|news TIME SOCKET REST`, and last `WAIT SINCE UNTIL CPU_NS HAS_FLUSHED_LOG`.
 * Read: first `NOW HORIZON HAS_COMMANDS`, and then any of `KIND SOCKET VALUE`, where the kind may be `commands`.
 */

const ITEM_SEPARATOR = '\u001e';
const NEWLINE_STAND_IN = '\u001f';

export function resumptionLine({ nowUs, horizonUs, hasMoreCommands, deliveries, commands }: Resumption): string {
  return [
    `${nowUs} ${horizonUs} ${Number(hasMoreCommands)}`,
    ...deliveries.map(({ kind, socket, value }) => `${kind} ${socket} ${value}`.replaceAll('\n', NEWLINE_STAND_IN)),
    ...(commands.length === 0 ? [] : [`commands 0 ${JSON.stringify(commands)}`]),
  ].join(ITEM_SEPARATOR);
}

/** `readLog` gives what the transactions log has gained. */
export function readStretch(line: string, readLog: () => readonly Action[]): Stretch {
  const items = line.split(ITEM_SEPARATOR);
  const [waits, sinceUs, untilUs, cpuNs, hasFlushedLog] = (items.pop() as string).split(' ');
  const actions: Action[] = hasFlushedLog === '1' ? [...readLog()] : [];
  let news: DriverNews = {};
  for (const item of items) {
    const [kind, time, socket] = item.split(' ', 3) as [string, string, string];
    const rest = item.slice(kind.length + time.length + socket.length + 3);
    if (kind === 'news') {
      news = JSON.parse(rest) as DriverNews;
    } else {
      const text = rest.replaceAll(NEWLINE_STAND_IN, '\n');
      actions.push({ kind: kind as 'text' | 'close', timeUs: Number(time), socket: Number(socket), text });
    }
  }
  // A line of the log takes the clock's reading with it, so a write at the same time came before it.
  actions.sort((a, b) => a.timeUs - b.timeUs || Number(a.kind === 'transaction') - Number(b.kind === 'transaction'));
  return {
    actions,
    news,
    waits: waits as Stretch['waits'],
    sinceUs: Number(sinceUs),
    untilUs: Number(untilUs),
    cpuMs: Number(cpuNs) / 1e6,
  };
}
