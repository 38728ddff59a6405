import { ANY_WORKERS, DEFAULT_POOL, type SiteRequest, type TaskSpec } from '../../../src/protocol/task.js';
import { Directory, type Owner } from '../../../src/slurm/directory.js';
import { NodeKinds } from '../../../src/slurm/node-kinds.js';
import type { Partition, Site } from '../../../src/slurm/site.js';
import { BYTES_PER_MIB } from '../../../src/slurm/tres.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { Recent } from '../../../src/support/recent.js';
import { InputError } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { printable, quote } from '../../input/quote.js';
import { counted, formatBytes, listSome } from '../../input/text/quantities.js';
import type { LoggedJob } from '../readers/job-log.js';
import { MisfitError } from '../workload/check-fit.js';
import { NO_LINKS } from '../workload/links.js';
import { makeSpec, NOTHING } from '../workload/task-block.js';

/** The site that a log's jobs are submitted to. */
export interface SiteOfJobs {
  readonly site: Site;
  readonly allowsMisfits: boolean;
  /** It gains what was assumed. */
  readonly notes: Set<string>;
}

/** `sacct` may round memory to two decimals of a larger unit. */
const ROUNDING = 1.005;
const LIMITS_KEPT = 16;
const NAMES_SHOWN = 4;

/** Turns logged jobs into what they asked of a site. Where they ran, when, and with what priority play no part. */
export class SiteSpecs {
  private readonly directory: Directory;
  private readonly kinds: NodeKinds;
  /** Users submit the same request again and again. */
  private readonly layouts: Recent<TaskSpec> = new Recent();
  private readonly requests: Recent<{ readonly site: SiteRequest; readonly specs: Map<Owner, TaskSpec[]> }> =
    new Recent();
  private readonly unlisted: Record<'users' | 'QOS' | 'reservations', Set<string>> = {
    users: new Set(),
    QOS: new Set(),
    reservations: new Set(),
  };
  private noPartitionCount: number = 0;
  private noQosCount: number = 0;
  private cutCount: number = 0;
  private stoppedCount: number = 0;

  constructor(
    private readonly context: SiteOfJobs,
    private readonly stage: number,
    private readonly file: string,
  ) {
    this.directory = new Directory(context.site);
    this.kinds = new NodeKinds(context.site);
  }

  specFor(job: LoggedJob): TaskSpec {
    const { reservation } = job;
    const [account, qos] = [job.account?.toLowerCase(), job.qos?.toLowerCase()];
    const partition = this.partitionOf(job);
    this.noPartitionCount += Number(job.queue === undefined);
    this.noQosCount += Number(qos === undefined);
    const owner = this.directory.ownerOf(job.user ?? DEFAULT_POOL, { partition: partition.name, account, qos });
    const key = `${partition.name} ${job.cores} ${JSON.stringify(job.request)}`;
    const layout = this.layouts.get(key, () => this.layOut(job, partition));
    const asked = layout.site as SiteRequest;
    const { site, specs } = this.requests.get(`${account}\n${qos}\n${reservation}\n${key}`, () => ({
      site: { ...asked, account, qos, reservation },
      specs: new Map(),
    }));
    const { limitUs, estimateUs } = this.timesOf(job, owner);
    const alike = getOrCreate(specs, owner, () => []);
    const known = alike.find((spec) => spec.limitUs === limitUs && spec.estimateUs === estimateUs);
    if (known !== undefined) {
      return known;
    }
    this.noteUnlisted(owner, job);
    const spec = { ...layout, limitUs, estimateUs, pool: owner.user, site };
    if (alike.length < LIMITS_KEPT) {
      alike.push(spec);
    }
    return spec;
  }

  finish(): void {
    const { notes, site } = this.context;
    if (this.noPartitionCount > 0 && site.partitions.length > 1) {
      notes.add(
        `The log names no partition for ${counted(this.noPartitionCount, 'job')}, so each is given the default, ${quote(site.partitions[0]?.name ?? '')}. Export it with the column Partition.`,
      );
    }
    if (this.noQosCount > 0 && site.qoses.length > 1) {
      notes.add(
        `The log names no QOS for ${counted(this.noQosCount, 'job')}, so each is given its association's default, or else "normal". Export it with the column QOS.`,
      );
    }
    const treatments = {
      users: 'have one share each, and no limits of their own',
      QOS: 'have no priority and no limits',
      reservations: 'are left out, and their jobs run as any other',
    };
    for (const [kind, treatment] of Object.entries(treatments)) {
      const names = [...this.unlisted[kind as keyof typeof treatments]].map(printable);
      if (names.length > 0) {
        notes.add(
          `The log has ${kind} that the site's files lack. They ${treatment}: ${listSome(names, NAMES_SHOWN)}.`,
        );
      }
    }
    if (this.cutCount > 0) {
      const stopped = this.stoppedCount === 0 ? '' : ` That stops ${counted(this.stoppedCount, 'job')} early.`;
      notes.add(
        `The time limit of ${counted(this.cutCount, 'job')} is cut to the most that the site allows.${stopped}`,
      );
    }
  }

  private partitionOf({ id, queue, line }: LoggedJob): Partition {
    const { partitions } = this.context.site;
    const wanted = queue?.includes(',') ? queue.slice(0, queue.indexOf(',')) : queue;
    const partition = wanted === undefined ? partitions[0] : partitions.find(({ name }) => name === wanted);
    if (partition === undefined) {
      const names = partitions.map(({ name }) => name);
      const hint = `${suggest(wanted ?? '', names, 'partitions')} To add one, give --set site.partitions.NAME.Nodes=LIST.`;
      throw new InputError(`job ${quote(id)} is in the partition ${quote(wanted ?? '')}, which the site lacks`, hint, {
        file: this.file,
        line,
      });
    }
    return partition;
  }

  /** Slurm would never start a job that asks for more than it allows, so its user is taken to ask for the most. */
  private timesOf(
    { limitUs, estimateUs, durationUs }: LoggedJob,
    { maxTimeUs }: Owner,
  ): Pick<TaskSpec, 'limitUs' | 'estimateUs'> {
    if (estimateUs !== undefined && estimateUs <= maxTimeUs) {
      return { limitUs, estimateUs };
    }
    const isStopped = limitUs > maxTimeUs && durationUs > maxTimeUs;
    this.cutCount += Number(isStopped || (limitUs > maxTimeUs && limitUs !== Infinity));
    this.stoppedCount += Number(isStopped);
    return { limitUs: Math.min(limitUs, maxTimeUs), estimateUs: undefined };
  }

  private noteUnlisted(owner: Owner, { qos, reservation }: LoggedJob): void {
    const { associations, reservations, priority, enforcesLimits } = this.context.site;
    if (owner.association >= associations.length && (priority.weights.fairShare > 0 || enforcesLimits)) {
      this.unlisted.users.add(owner.user);
    }
    if (owner.qos === undefined && qos !== undefined) {
      this.unlisted.QOS.add(qos);
    }
    if (reservation !== undefined && !reservations.some(({ name }) => name === reservation)) {
      this.unlisted.reservations.add(reservation);
    }
  }

  private layOut(job: LoggedJob, partition: Partition): TaskSpec {
    const { nodes, askedNodes = nodes, gpus } = job.request;
    const counts = nodes === undefined ? [1] : [nodes];
    // Without GPUs, a job that Slurm spread over more nodes than it asked for may be spread in any way.
    const mayGather = gpus === 0 && !job.request.holdsWholeNodes;
    const gathersFirst = mayGather && (nodes === undefined || (askedNodes ?? nodes) < nodes);
    const tried = gathersFirst ? [ANY_WORKERS] : [...counts, ...(mayGather && counts[0] !== 1 ? [ANY_WORKERS] : [])];
    const layouts = tried.map((count) => this.layoutOn(count, job, partition));
    const fitting = layouts.find((layout) => this.kinds.couldRun(layout, partition));
    if (fitting === undefined && !this.context.allowsMisfits) {
      throw this.misfit(job, partition);
    }
    return fitting ?? (layouts[0] as TaskSpec);
  }

  private layoutOn(nodes: number, { cores: heldCores, request }: LoggedJob, partition: Partition): TaskSpec {
    const sizes = this.kinds.of(partition).map(({ node }) => node);
    const { askedCores = heldCores, nodes: heldNodes = 1 } = request;
    const wasGivenWholeNodes =
      askedCores < heldCores && (partition.isExclusive || sizes.some(({ cores }) => cores * heldNodes === heldCores));
    const cores = Math.max(nodes, wasGivenWholeNodes ? askedCores : heldCores);
    const gathers = nodes === ANY_WORKERS;
    const shareBytes = gathers ? 0 : Math.floor(request.memoryBytes / nodes / BYTES_PER_MIB) * BYTES_PER_MIB;
    const roundedFrom = sizes.find(
      ({ memoryBytes }) => memoryBytes < shareBytes && shareBytes <= memoryBytes * ROUNDING,
    );
    const isEven = !gathers && cores % nodes === 0;
    const keys = {
      duration: 0,
      workers: isEven ? nodes : ANY_WORKERS,
      gpus: gathers ? 0 : Math.ceil(request.gpus / nodes),
      requires: request.features as string[],
    };
    const demands = {
      cores: isEven ? cores / nodes : cores,
      memoryBytes: roundedFrom?.memoryBytes ?? shareBytes,
      diskBytes: 0,
    };
    const site: SiteRequest = {
      partition: partition.name,
      account: undefined,
      qos: undefined,
      reservation: undefined,
      nodes,
      memoryPerCoreBytes: gathers ? Math.floor(request.memoryBytes / cores) : 0,
      isExclusive: wasGivenWholeNodes || request.holdsWholeNodes || request.holdsAllMemory === true,
      gpuTypes: request.gpuTypes.map((type) => type.toLowerCase()),
    };
    return { ...makeSpec(keys, demands, NO_LINKS, NOTHING, undefined, this.stage), site };
  }

  private misfit({ id, line, cores, request }: LoggedJob, partition: Partition): MisfitError {
    const { nodes = 1, memoryBytes, gpus, gpuTypes, features } = request;
    const needs = [
      counted(cores, 'CPU'),
      ...(memoryBytes > 0 ? [formatBytes(memoryBytes)] : []),
      ...(gpus > 0 ? [counted(gpus, 'GPU')] : []),
      ...[...gpuTypes, ...features].map(quote),
    ];
    const problem = `job ${quote(id)} does not fit the partition ${quote(partition.name)}: it needs ${needs.join(', ')} on ${counted(nodes, 'node')}`;
    const hint =
      'Check CPUs, RealMemory, Gres and Features in slurm.conf. If the nodes have changed since, cut the log to a "window", or add them under "site.nodes".';
    return new MisfitError(problem, hint, { file: this.file, line });
  }
}
