export interface SlowProblem {
  links: { id: number; bandwidth: number }[];
  flows: { id: number; start: number; bytes: number; route: number[]; cancelAt?: number }[];
  changes: { time: number; link: number; bandwidth: number }[];
}

/** Textbook progressive filling, from nothing. */
function fairRates(bandwidths: number[], routes: number[][]): number[] {
  const rates = new Map<number, number>();
  while (rates.size < routes.length) {
    let lowest = { share: Infinity, flows: [...routes.keys()].filter((flow) => !rates.has(flow)) };
    for (const [link, bandwidth] of bandwidths.entries()) {
      const crossing = [...routes.keys()].filter((flow) => routes[flow].includes(link));
      const open = crossing.filter((flow) => !rates.has(flow));
      const used = crossing.reduce((sum, flow) => sum + (rates.get(flow) ?? 0), 0);
      const share = (bandwidth - used) / open.length;
      if (open.length > 0 && share < lowest.share) {
        lowest = { share, flows: open };
      }
    }
    for (const flow of lowest.flows) {
      rates.set(flow, lowest.share);
    }
  }
  return routes.map((_, flow) => rates.get(flow));
}

/** Steps from event to event in unrounded seconds. A flow that is cancelled or stalled finishes at Infinity. */
export function solveSlowly({ links, flows, changes }: SlowProblem) {
  const bandwidths = links.map((link) => link.bandwidth);
  const states = flows.map((flow) => ({ cancelAt: Infinity, ...flow, delivered: 0, finish: Infinity }));
  const fixedTimes = [...states.flatMap((flow) => [flow.start, flow.cancelAt]), ...changes.map(({ time }) => time)];
  let now = 0;
  for (;;) {
    for (const change of changes.filter(({ time }) => time === now)) {
      bandwidths[change.link] = change.bandwidth;
    }
    const active = states.filter((flow) => flow.start <= now && now < flow.cancelAt && flow.finish === Infinity);
    const rates = fairRates(
      bandwidths,
      active.map((flow) => flow.route),
    );
    const ends = active.map(
      (flow, index) => now + (flow.bytes === 0 ? 0 : (flow.bytes - flow.delivered) / rates[index]),
    );
    const next = Math.min(...ends, ...fixedTimes.filter((time) => time > now));
    if (next === Infinity) {
      return states;
    }
    for (const [index, flow] of active.entries()) {
      if (ends[index] <= next + 1e-9) {
        flow.finish = next;
        flow.delivered = flow.bytes;
      } else if (next > now) {
        flow.delivered += rates[index] * (next - now);
      }
    }
    now = next;
  }
}
