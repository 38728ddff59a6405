"""Dask logs a broken invariant and goes on. Here that ends the run."""

from __future__ import annotations

import asyncio
import logging
import sys
from typing import Any

from ..host import Host, current_host
from .results import TaskFailed

#: What a healthy Dask logs when hosts, links or tasks fail.
_EXPECTED = (OSError, asyncio.TimeoutError, asyncio.CancelledError, TaskFailed)


def report_if_unexpected(host: Host, error: BaseException | None) -> None:
    if error is not None and not isinstance(error, _EXPECTED):
        host.fail(error)


def handle_loop_exception(loop: Any, context: dict[str, Any]) -> None:
    report_if_unexpected(loop.host, context.get("exception"))


class _Handler(logging.Handler):
    def __init__(self, is_shown: bool) -> None:
        super().__init__()
        self._is_shown = is_shown

    def emit(self, record: logging.LogRecord) -> None:
        if asyncio._get_running_loop() is None:
            return
        host = current_host()
        if self._is_shown:
            print(f"{host.now:.6f} {host.name} {record.name}: {self.format(record)}", file=sys.stderr)
        if record.exc_info and record.levelno >= logging.ERROR:
            report_if_unexpected(host, record.exc_info[1])


def watch_logs(is_shown: bool) -> None:
    for name in [name for name in logging.root.manager.loggerDict if name.startswith(("distributed", "tornado"))]:
        logger = logging.getLogger(name)
        logger.handlers.clear()
        logger.propagate = True
    logging.root.handlers = [_Handler(is_shown)]
    logging.captureWarnings(True)
    logging.disable(logging.DEBUG if is_shown else logging.WARNING)
