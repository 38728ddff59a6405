const RESOURCES = ['cores', 'memoryBytes', 'diskBytes', 'gpus'];

const hasFeature = (worker, need) => need.split('|').some((feature) => worker.features.includes(feature));

export const hasRoom = (room, spec) => RESOURCES.every((resource) => (spec[resource] ?? 0) <= room[resource]);

export const suits = (worker, spec) =>
  hasRoom(worker.total, spec) && (spec.requires ?? []).every((need) => hasFeature(worker, need));

/** A resource that is null has no limit. */
export const capacityOf = (joined) =>
  Object.fromEntries(RESOURCES.map((resource) => [resource, joined[resource] ?? Infinity]));

export function reserve(worker, spec, sign) {
  for (const resource of RESOURCES) {
    worker.free[resource] -= sign * (spec[resource] ?? 0);
  }
}
