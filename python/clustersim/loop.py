"""An asyncio event loop on the virtual clock. Each incarnation of a host has its own, so it can pause or die alone."""

from __future__ import annotations

import asyncio
import contextvars
import gc
import heapq
import itertools
import math
from collections import deque
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, Callable

from .ambient import clock

_serial_numbers = itertools.count()
#: An attribute of a task's exception, which `gather` and its like pass on to their own futures.
_RAISED_AT_US = "_clustersim_raised_at_us"

# The abstract class lists dozens of methods for real sockets and pipes, which raise NotImplementedError.
if TYPE_CHECKING:
    _Loop = object
else:
    _Loop = asyncio.AbstractEventLoop


class _Future(asyncio.Future):  # type: ignore[type-arg]
    """Hashed by its number and not by its address, so that a set of futures has the same order in each process."""

    def __init__(self, loop: Any) -> None:
        self._serial = next(_serial_numbers)
        super().__init__(loop=loop)

    def __hash__(self) -> int:
        return self._serial


class _Task(asyncio.Task):  # type: ignore[type-arg]
    def __init__(self, coroutine: Coroutine[Any, Any, Any], **keywords: Any) -> None:
        self._serial = next(_serial_numbers)
        super().__init__(coroutine, **keywords)

    def __hash__(self) -> int:
        return self._serial


class Schedule:
    """What all the loops of a run have to do, now and later."""

    def __init__(self) -> None:
        self.runnable: deque[VirtualLoop] = deque()
        self._timers: list[tuple[int, int, asyncio.TimerHandle, VirtualLoop]] = []

    def add_timer(self, due_us: int, handle: asyncio.TimerHandle, loop: VirtualLoop) -> None:
        heapq.heappush(self._timers, (due_us, next(_serial_numbers), handle, loop))

    def next_timer_us(self) -> int | None:
        timers = self._timers
        while timers and (timers[0][2].cancelled() or timers[0][3].is_dead):
            heapq.heappop(timers)
        return timers[0][0] if timers else None

    def release_due_timers(self) -> None:
        timers = self._timers
        while timers and timers[0][0] <= clock.now_us:
            _, _, handle, loop = heapq.heappop(timers)
            loop.make_ready(handle)


class VirtualLoop(_Loop):
    def __init__(self, schedule: Schedule, on_error: Callable[[BaseException], None]) -> None:
        self.is_dead = False
        self.is_paused = False
        self._first_failure_us = math.inf
        self._is_runnable = False
        self._schedule = schedule
        self._on_error = on_error
        self._ready: deque[asyncio.Handle] = deque()
        # A dead host's tasks are kept for good. Collecting them would run their `finally` blocks.
        self._tasks: set[asyncio.Task[Any]] = set()
        self._exception_handler: Callable[[Any, dict[str, Any]], object] | None = None

    def make_ready(self, handle: asyncio.Handle) -> None:
        self._ready.append(handle)
        if not self._is_runnable:
            self._is_runnable = True
            self._schedule.runnable.append(self)

    def set_paused(self, is_paused: bool) -> None:
        self.is_paused = is_paused
        self.call_soon(lambda: None)

    def run_ready(self) -> None:
        """Runs callbacks until none is left at this instant."""
        ready = self._ready
        asyncio._set_running_loop(self._as_loop)
        while ready and not (self.is_paused or self.is_dead):
            handle = ready.popleft()
            if not handle.cancelled():
                handle._run()
        asyncio._set_running_loop(None)
        self._is_runnable = False

    @property
    def _as_loop(self) -> Any:
        return self

    def time(self) -> float:
        return clock.now_us / 1e6

    def call_soon(
        self, callback: Callable[..., object], *args: Any, context: contextvars.Context | None = None
    ) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)  # type: ignore[arg-type]
        self.make_ready(handle)
        return handle

    call_soon_threadsafe = call_soon

    def call_later(
        self, delay: float, callback: Callable[..., object], *args: Any, context: contextvars.Context | None = None
    ) -> asyncio.TimerHandle:
        handle = asyncio.TimerHandle(self.time() + delay, callback, args, self, context)  # type: ignore[arg-type]
        if delay <= 0:
            self.make_ready(handle)
        elif delay < math.inf:
            # Never 0, or a wait for a deadline that rounding has left a hair away would spin.
            self._schedule.add_timer(clock.now_us + max(1, round(delay * 1e6)), handle, self)
        return handle

    def call_at(
        self, when: float, callback: Callable[..., object], *args: Any, context: contextvars.Context | None = None
    ) -> asyncio.TimerHandle:
        return self.call_later(when - self.time(), callback, *args, context=context)

    def _timer_handle_cancelled(self, handle: asyncio.TimerHandle) -> None:
        """It is dropped when its time comes."""

    def create_future(self) -> asyncio.Future[Any]:
        return _Future(self)

    def create_task(self, coro: Coroutine[Any, Any, Any], **keywords: Any) -> asyncio.Task[Any]:
        task = _Task(coro, loop=self, **keywords)
        self._tasks.add(task)
        task.add_done_callback(self._task_ended)
        return task

    def _task_ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        # `task.exception()` would count as retrieving it.
        if task._exception is not None:
            vars(task._exception).setdefault(_RAISED_AT_US, clock.now_us)
            self._first_failure_us = min(self._first_failure_us, clock.now_us)

    def stop_for_good(self, longest_wait_us: float) -> None:
        """The program might yet have asked for a recent exception. One that has outlasted any wait, it had missed."""
        latest_us = clock.now_us - longest_wait_us
        if self._first_failure_us <= latest_us:
            for future in unretrieved_failures():
                raised_at_us = getattr(future._exception, _RAISED_AT_US, math.inf)
                if future.get_loop() is self._as_loop and raised_at_us <= latest_us:
                    report_unretrieved(future)
        self.is_dead = True

    def run_in_executor(self, executor: object, func: Callable[..., Any], *args: Any) -> asyncio.Future[Any]:
        """The function runs at once, and takes no virtual time."""
        future = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return future

    def get_exception_handler(self) -> Callable[[Any, dict[str, Any]], object] | None:
        return self._exception_handler

    def set_exception_handler(self, handler: Callable[[Any, dict[str, Any]], object] | None) -> None:
        self._exception_handler = handler

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        if "exception" in context:
            self._on_error(context["exception"])

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self._exception_handler is None:
            self.default_exception_handler(context)
        else:
            self._exception_handler(self, context)

    def get_task_factory(self) -> None:
        return None

    def get_debug(self) -> bool:
        return False

    def is_running(self) -> bool:
        return True

    def is_closed(self) -> bool:
        return False


def report_unretrieved(future: asyncio.Future[Any]) -> None:
    """asyncio reports it only when the future is collected, which never comes for one that the program holds."""
    context = {"message": "Exception was never retrieved", "exception": future.exception(), "future": future}
    future.get_loop().call_exception_handler(context)


def unretrieved_failures() -> list[asyncio.Future[Any]]:
    """The futures of living hosts with an exception that nobody has asked for."""
    # The heap is searched because some futures, such as that of `gather`, are not made by their loop.
    failed = [each for each in gc.get_objects() if issubclass(type(each), asyncio.Future) and each._log_traceback]
    living = [each for each in failed if isinstance(each.get_loop(), VirtualLoop) and not each.get_loop().is_dead]
    return sorted(living, key=lambda future: getattr(future, "_serial", math.inf))
