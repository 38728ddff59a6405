"""Dask's connections, as simulated ones. An address is `sim://HOST:PORT`."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from typing import Any, Callable

from distributed.comm import core
from distributed.comm.core import Comm, CommClosedError, Connector
from distributed.comm.registry import Backend
from distributed.protocol import dumps, loads

from ..connection import Connection, ConnectionClosed
from ..host import Host, current_host
from .results import stores
from .tasks import workload

SCHEME = "sim"

# Before 2023 there is no `BaseListener`.
_Listener: Any = getattr(core, "BaseListener", core.Listener)


def address_of(host: str, port: int) -> str:
    return f"{SCHEME}://{host}:{port}"


def _split(location: str) -> tuple[str, int]:
    host, _, port = location.rpartition(":")
    return host, int(port)


def _task_of(message: object) -> str | None:
    """Only a message about exactly one task names it."""
    if not isinstance(message, dict):
        return None
    keys = [message["key"]] if "key" in message else message.get("keys")
    if not isinstance(keys, (list, tuple, set)) or len(keys) != 1:
        return None
    task = workload.by_key.get(next(iter(keys)))
    return None if task is None else task.name


class SimulatedComm(Comm):
    def __init__(self, host: Host, connection: Connection, deserialize: bool) -> None:
        self._host = host
        self._connection = connection
        super().__init__(deserialize=deserialize)
        is_opener = connection.number > 0
        self._local_addr = address_of(host.name, 0 if is_opener else connection.port)
        self._peer_addr = address_of(connection.peer, connection.port if is_opener else 0)
        #: The type of a message with no `op` of its own.
        self._answer_type = "handshake"
        #: The results whose files the far end is fetching.
        self._served: list[str] = []

    def __hash__(self) -> int:
        """A pool takes its next connection out of a set."""
        return self._connection.number

    @property
    def local_address(self) -> str:
        return self._local_addr

    @property
    def peer_address(self) -> str:
        return self._peer_addr

    async def write(self, msg: Any, serializers: Any = None, on_error: str = "message") -> int:
        """A batch goes as one message for each `op`, and is read when the last has come."""
        if self.closed():
            raise CommClosedError(f"{self!r} is closed")
        context = {"sender": self.local_info, "recipient": self.remote_info, **self.handshake_options}
        frames = [bytes(frame) for frame in dumps(msg, serializers=serializers, on_error=on_error, context=context)]
        is_batch = isinstance(msg, list) and msg and all(isinstance(part, dict) and "op" in part for part in msg)
        *earlier, last = msg if is_batch else [msg]
        for part in earlier:
            self._connection.send(part["op"], None, _task_of(part))
        if self._answer_type == "get_data-reply" and isinstance(msg, dict):
            self._served = list(msg.get("data", ()))
            stores[self._host].hold(self._served)
        message_type = last.get("op", self._answer_type) if isinstance(last, dict) else self._answer_type
        self._connection.send(message_type, frames, _task_of(last))
        return sum(map(len, frames))

    async def read(self, deserializers: Any = None) -> Any:
        try:
            while (message := await self._connection.receive()).data is None:
                pass
        except ConnectionClosed as closed:
            raise CommClosedError(f"in {self!r}: {closed}") from None
        except asyncio.CancelledError:
            # As over TCP, where part of a message may have been read.
            self.abort()
            raise
        finally:
            self._stop_serving()
        content = loads(message.data, deserialize=self.deserialize, deserializers=deserializers)
        self._answer_type = "get_data-ack" if message.type == "get_data-reply" else f"{message.type}-reply"
        if message.type == "get_data-reply" and content.get("data"):
            await self._fetch_files(list(content["data"]))
        return content

    async def _fetch_files(self, keys: list[str]) -> None:
        """The reply is whole once its results' files have crossed the network."""
        files = [file["name"] for key in keys for file in workload.by_key[key].outputs]
        if not files:
            return
        fetches = asyncio.gather(*(self._host.fetch(file, self._connection.peer) for file in files))
        with stores[self._host].holding(keys):
            try:
                if not self.closed():
                    ends: list[asyncio.Future[Any]] = [fetches, self._connection.changed()]
                    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
                if not fetches.done() or set(fetches.result()) != {"success"}:
                    raise CommClosedError(f"in {self!r}: the transfer broke off")
            except BaseException:
                fetches.cancel()
                self.abort()
                raise
            finally:
                self._connection.wake()

    def _stop_serving(self) -> None:
        if self._served:
            stores[self._host].let_go(self._served)
            self._served = []

    def abort(self) -> None:
        self._connection.close()

    async def close(self) -> None:
        self.abort()

    def closed(self) -> bool:
        return self._connection.cause is not None


class SimulatedListener(_Listener):
    prefix = f"{SCHEME}://"

    def __init__(self, location: str, handle: Callable[[Comm], Coroutine[Any, Any, None]], deserialize: bool) -> None:
        super().__init__()
        self._host = current_host()
        self._port = _split(location)[1]
        self._handle = handle
        self._deserialize = deserialize

    async def start(self) -> None:
        self._host.listen(self._port, self._serve)

    def stop(self) -> None:
        self._host.unlisten(self._port)

    async def _serve(self, connection: Connection) -> None:
        comm = SimulatedComm(self._host, connection, self._deserialize)
        try:
            await self.on_connection(comm)
        except CommClosedError:
            return
        await self._handle(comm)

    @property
    def listen_address(self) -> str:
        return address_of(self._host.name, self._port)

    contact_address = listen_address


class SimulatedBackend(Backend, Connector):
    async def connect(self, address: str, deserialize: bool = True, **_options: object) -> Comm:
        host = current_host()
        try:
            return SimulatedComm(host, await host.connect(*_split(address)), deserialize)
        except ConnectionClosed as closed:
            raise CommClosedError(f"connecting to {address}: {closed}") from None

    def get_connector(self) -> Connector:
        return self

    def get_listener(self, loc: str, handle_comm: Any, deserialize: bool, **_options: object) -> SimulatedListener:
        return SimulatedListener(loc, handle_comm, deserialize)

    def get_address_host(self, loc: str) -> str:
        return _split(loc)[0]

    def get_address_host_port(self, loc: str) -> tuple[str, int]:
        return _split(loc)

    def resolve_address(self, loc: str) -> str:
        return loc

    def get_local_address_for(self, loc: str) -> str:
        return f"{current_host().name}:0"
