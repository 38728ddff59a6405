"""Lets `asyncio.open_connection` and `asyncio.start_server` run over simulated connections."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any, Callable

from .connection import Connection, ConnectionClosed
from .loop import Schedule, VirtualLoop

if TYPE_CHECKING:
    from .host import Host

ProtocolFactory = Callable[[], asyncio.Protocol]


class _Transport(asyncio.Transport):
    """Each write is one message of the type `data`. Nothing limits the buffers."""

    def __init__(self, host: Host, connection: Connection, protocol: asyncio.Protocol) -> None:
        super().__init__({"peername": (connection.peer, connection.port), "sockname": (host.name, connection.port)})
        self._connection = connection
        self._protocol = protocol
        protocol.connection_made(self)
        host.loop.create_task(self._feed_protocol())

    async def _feed_protocol(self) -> None:
        try:
            while True:
                message = await self._connection.receive()
                if message.type == "data":
                    self._protocol.data_received(message.data)
                elif not self._protocol.eof_received():
                    self.close()
        except ConnectionClosed as closed:
            errors = {"closed": None, "timeout": TimeoutError(closed)}
            self._protocol.connection_lost(errors.get(closed.cause, ConnectionResetError(closed)))

    def write(self, data: Any) -> None:
        if not self.is_closing():
            self._connection.send("data", bytes(data))

    def can_write_eof(self) -> bool:
        return True

    def write_eof(self) -> None:
        if not self.is_closing():
            self._connection.send("eof")

    def is_closing(self) -> bool:
        return self._connection.cause is not None

    def close(self) -> None:
        self._connection.close()

    abort = close

    def pause_reading(self) -> None:
        pass

    resume_reading = pause_reading


class _Server:
    sockets = ()

    def __init__(self, host: Host, port: int) -> None:
        self._host = host
        self._port = port
        self._closed = asyncio.Event()

    def close(self) -> None:
        self._host.unlisten(self._port)
        self._closed.set()

    def is_serving(self) -> bool:
        return not self._closed.is_set()

    async def wait_closed(self) -> None:
        await self._closed.wait()

    serve_forever = wait_closed

    async def __aenter__(self) -> _Server:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        self.close()


class NetworkLoop(VirtualLoop):
    """An address is a host's name and a port."""

    def __init__(self, schedule: Schedule, host: Host) -> None:
        super().__init__(schedule, host.fail)
        self.host = host

    async def create_connection(
        self, protocol_factory: ProtocolFactory, host: str, port: int, **_options: object
    ) -> tuple[asyncio.Transport, asyncio.Protocol]:
        try:
            connection = await self.host.connect(host, port)
        except ConnectionClosed as closed:
            raise (TimeoutError if closed.cause == "timeout" else ConnectionRefusedError)(closed) from None
        protocol = protocol_factory()
        return _Transport(self.host, connection, protocol), protocol

    async def create_server(
        self, protocol_factory: ProtocolFactory, host: object = None, port: int = 0, **_options: object
    ) -> _Server:
        async def serve(connection: Connection) -> None:
            _Transport(self.host, connection, protocol_factory())

        self.host.listen(port, serve)
        return _Server(self.host, port)
