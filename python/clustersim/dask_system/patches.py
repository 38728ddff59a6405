"""All that is changed in Dask at run time. docs/dask.md lists the same."""

from __future__ import annotations

import time
from types import SimpleNamespace
from typing import Any

import dask
import tornado.platform.asyncio  # noqa: F401  (Each run would import it again.)
from distributed.active_memory_manager import ActiveMemoryManagerPolicy
from distributed.comm.registry import backends
from distributed.http.routing import RoutingApplication
from distributed.node import ServerNode
from distributed.system_monitor import SystemMonitor
from distributed.versions import get_versions
from distributed.worker_state_machine import TaskState

from .comms import SCHEME, SimulatedBackend

NEVER = "1000d"

SETTINGS = {
    "distributed.scheduler.validate": True,
    "distributed.worker.validate": True,
    # These watch the real machine, or need threads, ports or files.
    "distributed.admin.tick.interval": NEVER,
    "distributed.admin.tick.cycle": NEVER,
    "distributed.admin.system-monitor.interval": NEVER,
    "distributed.admin.system-monitor.disk": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.client.scheduler-info-interval": NEVER,
    "distributed.diagnostics.nvml": False,
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.monitor-interval": NEVER,
    "distributed.worker.use-file-locking": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.comm.compression": None,
    "temporary-directory": ".",
}


def _start_no_http_server(server: Any, *_args: object, **_keywords: object) -> None:
    server.http_server = SimpleNamespace(port=0, stop=lambda: None)
    server.http_application = RoutingApplication()


def _measure_nothing(monitor: Any) -> dict[str, float]:
    monitor.count += 1
    readings = {**dict.fromkeys(monitor.quantities, 0), "time": time.time()}
    for name, reading in readings.items():
        monitor.quantities[name].append(reading)
    return readings


def apply_patches() -> None:
    dask.config.set(SETTINGS)
    backends[SCHEME] = SimulatedBackend()
    ServerNode.start_http_server = _start_no_http_server
    SystemMonitor.update = _measure_nothing
    TaskState.__hash__ = lambda task: hash(task.key)
    ActiveMemoryManagerPolicy.__hash__ = lambda policy: hash(getattr(policy, "address", ""))
    # It imports what it reports on, which each run would otherwise do again.
    get_versions()
