import { archiveLogs } from './archive-logs.js';
import { capacity } from './capacity.js';
import { cases } from './cases.js';
import { erlangC } from './erlang-c.js';
import { estimates } from './estimates.js';
import { flux } from './flux.js';
import { inferredSites } from './inferred-sites.js';
import { loopRecording } from './loop-recording.js';
import { network } from './network.js';
import type { Listing, Publication } from './publication.js';
import { slurm } from './slurm.js';
import { slurmSites } from './slurm-sites.js';
import { sparkOrder } from './spark-order.js';
import { stuckLoop } from './stuck-loop.js';
import { stuckShare } from './stuck-share.js';
import { taskvine } from './taskvine.js';

/** What the simulator shows. */
export const STUDIES: readonly Publication[] = [cases, stuckLoop, stuckShare, capacity];

/** How it compares with theory, other simulators and real systems. */
export const VALIDATIONS: readonly Publication[] = [
  taskvine,
  flux,
  loopRecording,
  slurm,
  slurmSites,
  archiveLogs,
  estimates,
  inferredSites,
  sparkOrder,
  network,
  erlangC,
];

export const PUBLICATIONS: readonly Publication[] = [...STUDIES, ...VALIDATIONS];

/** Pages in results/ that other commands write. */
export const WRITTEN_ELSEWHERE: readonly Listing[] = [
  {
    name: 'planted-bugs',
    title: 'Planted bugs',
    method: '`npm run mutants` writes it. That takes many minutes and the page holds timings, so it is not compared',
    basis: 'Model-written bugs, of which only the held-out ones are new to the search',
  },
];
