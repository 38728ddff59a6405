"""What a program can do on its host."""

from __future__ import annotations

import asyncio
import json
import random
from collections import deque
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, Callable

from .ambient import clock
from .connection import Connection, ConnectionClosed, Message
from .errors import describe_error
from .streams import NetworkLoop

if TYPE_CHECKING:
    from .runtime import Runtime

Fields = dict[str, Any]
ConnectionHandler = Callable[[Connection], Coroutine[Any, Any, None]]


def _copied(data: Any) -> Any:
    """Outputs leave at the end of the instant, by when the program may have changed its object."""
    return json.loads(json.dumps(data, allow_nan=False))


def _to_us(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1e6)


class Host:
    """One incarnation of one host. Times are in seconds, on the clock of `loop.time()`."""

    def __init__(self, runtime: Runtime, described: Fields, boot: Fields) -> None:
        self.name: str = described["name"]
        #: `manager`, `worker` or `client`.
        self.role: str = described["role"]
        self.cores: int = described.get("cores", 0)
        #: How often this host has started before.
        self.incarnation: int = boot["incarnation"]
        #: The entries that earlier incarnations appended and synced.
        self.log: list[Any] = boot["log"]
        #: The files that they left.
        self.files: list[str] = boot["files"]
        self.setup = runtime.setup
        #: A stream that no other host's draws disturb.
        self.random = random.Random(f"{self.setup.seed} {self.name} {self.incarnation}")
        self.loop = NetworkLoop(runtime.schedule, self)
        self.connections: dict[int, Connection] = {}
        self._runtime = runtime
        self._inbox: deque[Message] = deque()
        self._receivers: deque[asyncio.Future[None]] = deque()
        self._listeners: dict[int, ConnectionHandler] = {}
        self._pending: dict[int, asyncio.Future[str]] = {}

    def send(self, to: str, type: str, data: Any = None, task: str | None = None) -> None:
        """Sends JSON data. A fault may lose, delay, repeat or reorder it, and select it by `type` and by `task`."""
        self.emit("send", to=to, type=type, data=_copied(data), task=task)

    async def receive(self) -> Message:
        """The next message from `send`, or request from the user."""
        while not self._inbox:
            self._receivers.append(waiter := self.loop.create_future())
            await waiter
        return self._inbox.popleft()

    def listen(self, port: int, handler: ConnectionHandler) -> None:
        self._listeners[port] = handler
        self.emit("listen", port=port)

    def unlisten(self, port: int) -> None:
        self._listeners.pop(port, None)
        self.emit("unlisten", port=port)

    async def connect(self, to: str, port: int) -> Connection:
        """Raises `ConnectionClosed` if it is refused or times out."""
        number = self._runtime.new_number()
        self._runtime.unread.update({number: deque(), -number: deque()})
        connection = self._add_connection(number, to, port)
        self.emit("connect", connection=number, to=to, port=port)
        try:
            await connection.changed()
        except asyncio.CancelledError:
            connection.close()
            raise
        if connection.cause not in (None, "closed"):
            raise ConnectionClosed(str(connection.cause))
        return connection

    def run(self, task: str) -> asyncio.Future[str]:
        """Runs a task on this worker. Gives `success`, `task-failed` or `disk-full`. Cancelling kills the process."""
        return self._request("start-process", "kill-process", "process", task=task)

    def fetch(self, file: str, source: str = "manager") -> asyncio.Future[str]:
        """Copies a file to this host. Gives `success` or the failure. Cancelling aborts the transfer."""
        return self._request("fetch", "abort-fetch", "transfer", file=file, source=source)

    def delete(self, file: str) -> None:
        self.emit("delete-file", file=file)

    def append(self, entry: Any) -> None:
        """Adds JSON data to the host's log. A crash loses what came after the last `sync`."""
        self.emit("append", entry=_copied(entry))

    def sync(self) -> None:
        self.emit("sync")

    def move(self, task: str, to: str, reason: str | None = None, tries_left: int | None = None) -> None:
        """Reports a task as `READY`, `DONE`, `FAILED` or `CANCELLED`."""
        self.emit("move", task=task, to=to, reason=reason, triesLeft=tries_left)

    def claim(self, task: str, until: float | None = None) -> None:
        """Reports that this manager owns the task: until it crashes or disclaims it, or its lease ends."""
        self.emit("claim", task=task, untilUs=_to_us(until))

    def disclaim(self, task: str) -> None:
        self.emit("disclaim", task=task)

    def report_size(self, label: str, size: int, cap: int | None = None) -> None:
        self.emit("size", label=label, size=size, cap=cap)

    def report_gauge(self, label: str, value: float, limit: float | None = None) -> None:
        """How much of something this host has in use, and how much it may have. Reports draw it."""
        self.emit("gauge", label=label, value=value, limit=limit)

    def exit(self, restart_after: float | None = None) -> None:
        """Ends this incarnation as soon as the caller next waits."""
        self.emit("exit", restartAfterUs=_to_us(restart_after))
        self.stop()

    def stop(self) -> None:
        self.loop.stop_for_good(self._runtime.system.longest_timeout * 1e6)

    def refuse(self, message: str) -> None:
        """Ends the run as bad input: the system does not support this scenario."""
        self.emit("refuse", message=message)

    def fail(self, error: BaseException) -> None:
        """Ends the run with a violation, as an exception that nothing catches does."""
        self.emit("error", **describe_error(error))

    @property
    def now(self) -> float:
        return clock.now_us / 1e6

    def emit(self, kind: str, **fields: Any) -> None:
        """Gives any output of the protocol."""
        if not self.loop.is_dead:
            self._runtime.outputs.append({"kind": kind, "host": self.name, **fields})

    def take(self, given: Fields) -> None:
        """Takes one input of the protocol."""
        kind = given["kind"]
        if kind in ("data", "connected", "closed"):
            self._connection_changed(given)
        elif kind == "message":
            self._deliver(Message(given["type"], given.get("data"), given["from"]))
        elif kind == "connection":
            self._accept(given)
        elif kind in ("process-ended", "fetch-ended"):
            future = self._pending.pop(given["process" if kind == "process-ended" else "transfer"], None)
            if future is not None and not future.done():
                future.set_result(given["outcome"])
        elif kind in ("submit", "cancel", "release", "drain"):
            data = {key: value for key, value in given.items() if key not in ("kind", "host")}
            self._deliver(Message(kind, data, "user"))

    def _deliver(self, message: Message) -> None:
        self._inbox.append(message)
        while self._receivers:
            waiter = self._receivers.popleft()
            if not waiter.done():
                waiter.set_result(None)

    def _add_connection(self, number: int, peer: str, port: int) -> Connection:
        self.connections[number] = Connection(self, number, peer, port, self._runtime.unread)
        return self.connections[number]

    def _accept(self, given: Fields) -> None:
        connection = self._add_connection(given["connection"], given["from"], given["port"])
        if connection.port in self._listeners:
            self.loop.create_task(self._listeners[connection.port](connection))
        else:
            connection.close()

    def _connection_changed(self, given: Fields) -> None:
        connection = self.connections.get(given["connection"])
        if connection is None:
            return
        if given["kind"] == "data":
            connection.deliver(given["type"])
        elif given["kind"] == "closed":
            connection.ended(given["cause"])
        else:
            connection.wake()

    def _request(self, kind: str, undoing_kind: str, key: str, **fields: Any) -> asyncio.Future[str]:
        number = self._runtime.new_number()

        def undo_if_cancelled(_future: object) -> None:
            if self._pending.pop(number, None) is not None:
                self.emit(undoing_kind, **{key: number})

        future = self._pending[number] = self.loop.create_future()
        future.add_done_callback(undo_if_cancelled)
        self.emit(kind, **{key: number}, **fields)
        return future


def current_host() -> Host:
    """The host whose code is running."""
    loop: object = asyncio.get_running_loop()
    if not isinstance(loop, NetworkLoop):
        raise RuntimeError("this code is not running on a simulated host")
    return loop.host
