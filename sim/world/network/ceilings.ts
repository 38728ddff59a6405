import type { BusyLink, RoutedFlow } from './link.js';
import type { Pacer } from './pacer.js';

/*
 * A link that the solver does not see promises each of its flows a ceiling, and never more in all than its bandwidth.
 * While rates move below their ceilings, such a link cannot be full, and costs nothing.
 */

/** A renewed ceiling is this many times the rate at least, so that a slowly rising rate causes few renewals. */
const HEADROOM = 1.03;
/** A link that is fuller has too little left to give all its flows that headroom. */
const FULLEST_UNWATCHED = 0.92;

/** Gives a link that may be full to the solver. */
type Watch = (link: BusyLink) => void;

function rateOf(flow: RoutedFlow): number {
  return (flow.pacer as Pacer).rate;
}

function loadOf(link: BusyLink): number {
  return link.flows.reduce((load, flow) => load + rateOf(flow), 0);
}

function promiseOf(ceiling: number): number {
  return ceiling === Infinity ? 0 : ceiling;
}

export function setCeiling(flow: RoutedFlow, ceiling: number): void {
  const change = promiseOf(ceiling) - promiseOf(flow.ceiling);
  for (const link of flow.route) {
    link.promised += change;
  }
  flow.ceiling = ceiling;
  if (flow.pacer !== undefined) {
    flow.pacer.ceiling = Math.min(flow.pacer.ceiling, ceiling);
  }
}

/** Lowers ceilings until half of the link's spare bandwidth is promised to no flow. */
export function lowerCeilings(link: BusyLink, load: number = loadOf(link)): void {
  const growth = load > 0 ? (link.bandwidth + load) / (2 * load) : 1;
  let promised = 0;
  for (const flow of link.flows) {
    if (rateOf(flow) * growth < flow.ceiling) {
      setCeiling(flow, rateOf(flow) * growth);
    }
    promised += flow.ceiling;
  }
  link.promised = promised;
}

/** The most that the link can promise a flow that must have `neededRate`. Infinity if the solver has to see the link. */
function offerOf(link: BusyLink, flow: RoutedFlow, neededRate: number, watch: Watch): number {
  if (link.bandwidth - link.promised + promiseOf(flow.ceiling) < neededRate) {
    const load = loadOf(link);
    if (load > link.bandwidth * FULLEST_UNWATCHED) {
      watch(link);
      return Infinity;
    }
    lowerCeilings(link, load);
  }
  const rate = rateOf(flow);
  const available = link.bandwidth - link.promised + promiseOf(flow.ceiling);
  return Math.min(available, Math.max(rate * HEADROOM, rate + (available - rate) / link.flowCount));
}

export function grantCeiling(flow: RoutedFlow, neededRate: number, watch: Watch): void {
  let ceiling = Infinity;
  for (const link of flow.route) {
    if (link.pacer === undefined && link.bandwidth !== Infinity) {
      ceiling = Math.min(ceiling, offerOf(link, flow, neededRate, watch));
    }
  }
  setCeiling(flow, ceiling);
}

/** For a pacer whose rate has passed its ceiling. */
export function renewCeilings(pacer: Pacer, watch: Watch): void {
  const neededRate = pacer.rate * HEADROOM;
  pacer.ceiling = Infinity;
  for (const flow of pacer.paced.items) {
    if (flow.ceiling < neededRate) {
      grantCeiling(flow, neededRate, watch);
    }
    pacer.ceiling = Math.min(pacer.ceiling, flow.ceiling);
  }
}
