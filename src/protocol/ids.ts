/** Identities are dense integers, so that tables can be indexed by them. Names exist only at the edges. */
export type TaskId = number;
export type FileId = number;
export type WorkerId = number;
export type TransferId = number;
export type EndpointId = number;
export type TimerId = number;

/** One try of a task on one worker. An attempt that spans workers takes consecutive ids, one for each. */
export type AttemptId = number;

/** A worker, `MANAGER` or `CLIENT`. */
export type HostId = number;

/** Stands for any identity that is absent. */
export const NONE = -1;

export const MANAGER: HostId = -2;
export const CLIENT: HostId = -3;
