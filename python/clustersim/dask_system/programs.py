"""Dask's scheduler, worker and client, each as the program of a host."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

import dask
import distributed
from dask.utils import parse_timedelta
from distributed import Scheduler, SchedulerPlugin, Worker
from distributed.core import Status

from ..host import Host
from ..system import Setup, System
from .comms import SCHEME, address_of
from .logs import handle_loop_exception, watch_logs
from .results import ResultStore, stores
from .tasks import workload
from .user import RECONNECT_SECONDS, User

SCHEDULER_PORT = 8786
FIRST_WORKER_PORT = 40000
#: A worker that loses its scheduler closes itself. It is then started again, as a nanny or a batch system would.
RESTART_SECONDS = 1

FAULTS = (
    *("crash", "pause", "slow", "join", "drain", "fail-tasks", "crash-manager", "pause-manager"),
    *("cut", "partition", "latency", "bandwidth", "reset", "drop", "delay", "cancel", "resubmit"),
)
WAIVED = {
    "ran-after-cancel": "Dask cannot stop a task that is running.",
    "succeeded-twice": "A task that was released goes on running, and may be started elsewhere too.",
    "cancel-ignored": "A task that finishes before its cancel has crossed the network is done.",
    "output-not-returned": "The client gathers no result.",
    "overcommitted-memory": "Dask is not told how much memory a task needs.",
    "overcommitted-disk": "Dask is not told how much disk a task needs, and keeps results in memory.",
}


class _Reporter(SchedulerPlugin):
    """Reports what the scheduler believes."""

    def __init__(self, host: Host, scheduler: Any, known_keys: set[str]) -> None:
        self._host = host
        self._scheduler = scheduler
        self._known_keys = known_keys

    def transition(self, key: str, start: str, finish: str, *_args: object, **_keywords: object) -> None:
        task = workload.by_key[key]
        (self._known_keys.discard if finish == "forgotten" else self._known_keys.add)(key)
        if task.end is not None:
            return
        if finish == "memory":
            workload.end(self._host, task, "DONE")
        elif finish == "erred":
            workload.end(self._host, task, "FAILED", self._cause_of_failure(key))
        elif finish == "forgotten" and task.is_cancelled:
            workload.end(self._host, task, "CANCELLED", "cancelled")
        elif finish in ("queued", "no-worker", "processing"):
            self._host.move(task.name, "READY")

    def _cause_of_failure(self, key: str) -> str:
        state = self._scheduler.tasks[key]
        if state.exception_blame is not state:
            # Had the culprit not been done before, its own failure would have ended this task already.
            return "input-lost"
        return "worker-lost" if state.suspicious > self._scheduler.allowed_failures else "task-failed"


class _Cluster:
    def __init__(self) -> None:
        self._known_keys: set[str] = set()
        #: The latest on each host.
        self._servers: dict[str, tuple[Host, Any]] = {}

    async def manager(self, host: Host) -> None:
        host.loop.set_exception_handler(handle_loop_exception)
        self._known_keys.clear()
        scheduler = Scheduler(host=host.name, port=SCHEDULER_PORT, protocol=SCHEME, dashboard=False)
        scheduler.add_plugin(_Reporter(host, scheduler, self._known_keys))
        self._servers[host.name] = (host, scheduler)
        for name in ("idle-timeout", "no-workers-timeout"):
            # Each runs four times a second, though it can do nothing unless its timeout is set.
            if not dask.config.get(f"distributed.scheduler.{name}", None):
                scheduler.periodic_callbacks.pop(name, None)
        await scheduler
        await scheduler.finished()
        host.exit(RESTART_SECONDS)

    async def worker(self, host: Host) -> None:
        host.loop.set_exception_handler(handle_loop_exception)
        stores[host] = ResultStore(host)
        worker = Worker(
            address_of("manager", SCHEDULER_PORT),
            host=host.name,
            port=FIRST_WORKER_PORT + host.incarnation,
            protocol=SCHEME,
            nthreads=host.cores,
            dashboard=False,
            memory_limit=0,
            data=stores[host],
        )
        self._servers[host.name] = (host, worker)
        drain = host.loop.create_task(host.receive())
        life = host.loop.create_task(self._live(worker))
        await asyncio.wait([drain, life], return_when=asyncio.FIRST_COMPLETED)
        if life.done():
            life.result()
        elif worker.status == Status.running:
            with suppress(OSError, asyncio.TimeoutError):
                await worker.close_gracefully()
        host.exit(None if drain.done() else RESTART_SECONDS)

    async def _live(self, worker: Any) -> None:
        await worker
        await worker.finished()

    async def client(self, host: Host) -> None:
        host.loop.set_exception_handler(handle_loop_exception)
        await User(host, address_of("manager", SCHEDULER_PORT), self._known_keys).run()

    def validate(self, _stopped_by: str) -> None:
        for host, server in self._servers.values():
            if not host.loop.is_dead and server.status == Status.running:
                (server if host.role == "manager" else server.state).validate_state()


def _seconds(setting: str) -> float:
    return float(parse_timedelta(dask.config.get(setting)) or 0)


def dask_system(setup: Setup) -> System:
    dask.config.set(setup.options.get("config", {}))
    watch_logs(setup.options.get("log", False))
    cluster = _Cluster()
    connection_timeout = _seconds("distributed.comm.timeouts.tcp")
    timeouts = (_seconds("distributed.scheduler.worker-ttl"), _seconds("distributed.comm.timeouts.connect"))
    return System(
        manager=cluster.manager,
        worker=cluster.worker,
        client=cluster.client,
        # A silent worker is looked for once in each `worker-ttl`, so it may take two to find.
        longest_timeout=max(*timeouts, connection_timeout) + RECONNECT_SECONDS,
        connection_timeout=connection_timeout,
        faults=FAULTS,
        waives=WAIVED,
        at_end=cluster.validate,
        name="dask",
        version=distributed.__version__,
    )
