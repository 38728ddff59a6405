"""Delivers the writes that no fault can touch, so that a heartbeat costs no round trip to the simulator."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Mapping

from .ambient import clock
from .host import Fields, Host


class Shortcut:
    """It lasts for one turn. What has not arrived by the end of that is left to the simulator."""

    def __init__(self, watched: Fields | None, latencies_us: Mapping[str, int], hosts: Mapping[str, Host]) -> None:
        #: The instants that have been passed, for the simulator to record.
        self.moments: list[Fields] = []
        self._watched = watched
        self._latencies_us = latencies_us
        self._hosts = hosts
        self._in_flight: list[tuple[int, int, Fields, Host]] = []
        self._order = itertools.count()

    @property
    def next_arrival_us(self) -> float:
        return self._in_flight[0][0] if self._in_flight else math.inf

    def takes(self, outputs: list[Fields]) -> bool:
        """Takes all the outputs of this instant, or none."""
        receivers = [receiver for output in outputs if (receiver := self._receiver_of(output)) is not None]
        if len(receivers) < len(outputs):
            return False
        for output, receiver in zip(outputs, receivers):
            arrival_us = clock.now_us + self._latencies_us[output["host"]] + self._latencies_us[receiver.name]
            heapq.heappush(self._in_flight, (arrival_us, next(self._order), output, receiver))
        if outputs:
            self.moments.append({"nowUs": clock.now_us, "outputs": outputs})
        return True

    def deliver_due(self) -> None:
        while self.next_arrival_us <= clock.now_us:
            _, _, output, receiver = heapq.heappop(self._in_flight)
            output["delivered"] = True
            given = {"kind": "data", "connection": -output["connection"], "type": output["type"]}
            receiver.loop.call_soon(receiver.take, given)

    def _receiver_of(self, output: Fields) -> Host | None:
        if self._watched is None or output["kind"] != "write" or output["type"] in self._watched["types"]:
            return None
        sender, number = output["host"], output["connection"]
        connection = self._hosts[sender].connections.get(number)
        receiver = None if connection is None else self._hosts.get(connection.peer)
        if receiver is None or receiver.loop.is_paused or -number not in receiver.connections:
            return None
        ends = (sender, receiver.name)
        return receiver if "manager" in ends and not any(end in self._watched["hosts"] for end in ends) else None
