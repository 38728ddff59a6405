import { createHash } from 'node:crypto';
import { hostname } from 'node:os';

/** A process id means something only on its own host, so the name of a lock or a staging folder has this as well. */
export const HOST_TAG: string = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
