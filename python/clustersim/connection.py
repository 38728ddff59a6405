"""One end of an ordered, reliable connection between two hosts."""

from __future__ import annotations

import asyncio
import pickle
from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .host import Host


class Message(NamedTuple):
    type: str
    data: Any
    #: A host's name, or `user` for the requests `submit`, `cancel`, `release` and `drain`.
    sender: str


class ConnectionClosed(ConnectionError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"the connection has ended ({cause})")
        #: `closed`, `refused`, `reset` or `timeout`.
        self.cause = cause


class Connection:
    def __init__(self, host: Host, number: int, peer: str, port: int, unread: dict[int, deque[bytes]]) -> None:
        self.peer = peer
        self.port = port
        #: The far end's is its negative.
        self.number = number
        #: Why it has ended, once it has.
        self.cause: str | None = None
        self._host = host
        # All hosts share a process, so the payloads stay here and only their types cross to the simulator.
        self._unread = unread
        self._arrived: deque[Message] = deque()
        self._waiter: asyncio.Future[None] | None = None

    def send(self, type: str, data: Any = None, task: str | None = None) -> None:
        """`data` is anything that can be pickled. Faults can select the message by `type` and by `task`."""
        if self.cause is not None:
            raise ConnectionClosed(self.cause)
        payload = pickle.dumps(data)
        if -self.number in self._unread:
            self._unread[-self.number].append(payload)
        self._host.emit("write", connection=self.number, type=type, task=task)

    async def receive(self) -> Message:
        """Raises `ConnectionClosed` after the last message."""
        while not self._arrived:
            if self.cause is not None:
                raise ConnectionClosed(self.cause)
            await self.changed()
        return self._arrived.popleft()

    def close(self) -> None:
        """What has been sent still arrives."""
        if self.cause is None:
            self._host.emit("close", connection=self.number)
            self.ended("closed")

    def changed(self) -> asyncio.Future[None]:
        """Is done when the connection next opens, gets a message or ends."""
        if self._waiter is not None and not self._waiter.done():
            raise RuntimeError("two tasks are waiting to receive on one connection")
        self._waiter = self._host.loop.create_future()
        return self._waiter

    def wake(self) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    def deliver(self, type: str) -> None:
        self._arrived.append(Message(type, pickle.loads(self._unread[self.number].popleft()), self.peer))
        self.wake()

    def ended(self, cause: str) -> None:
        self.cause = cause
        self._unread.pop(self.number, None)
        self._host.connections.pop(self.number, None)
        self.wake()
