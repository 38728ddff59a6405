"""Speaks the host protocol for one run."""

from __future__ import annotations

import asyncio
import contextvars
import gc
import itertools
import json
import math
from collections import deque
from typing import Callable, Union

from .ambient import clock, forbid_real_io, seed_entropy
from .errors import describe_error
from .fork_server import Channel
from .host import Fields, Host
from .loop import Schedule, VirtualLoop, report_unretrieved, unretrieved_failures
from .shortcut import Shortcut
from .system import Setup, System
from .work import WorkCounter

SystemSource = Union[System, Callable[[Setup], System]]

#: A turn ends after so many, so that a fast poll is not taken for a hang.
_MOST_INSTANTS_PER_TURN = 2000
_ALLOCATIONS_PER_COLLECTION = 20_000


class Runtime:
    def __init__(self, start: Fields, source: SystemSource) -> None:
        self._described = {host["name"]: host for host in start["hosts"]}
        managers, workers = ([h["name"] for h in start["hosts"] if h["role"] == role] for role in ("manager", "worker"))
        self.setup = Setup(start["seed"], start["options"], start["retries"], managers, workers)
        self.system = source if isinstance(source, System) else source(self.setup)
        self.schedule = Schedule()
        self.outputs: list[Fields] = []
        #: For each end of a connection, the payloads that are on their way to it.
        self.unread: dict[int, deque[bytes]] = {}
        self.new_number = itertools.count(1).__next__
        self._counter = WorkCounter() if start["countsWork"] else None
        self._latencies_us: dict[str, int] = {host["name"]: host["latencyUs"] for host in start["hosts"]}
        self._hosts: dict[str, Host] = {}
        self._loops: dict[VirtualLoop, Host] = {}

    def turn(self, request: Fields) -> Fields:
        """Takes the inputs. Until something comes out, it then runs its timers up to the simulator's next event."""
        clock.now_us = max(clock.now_us, request["nowUs"])
        self.schedule.release_due_timers()
        for given in request["inputs"]:
            self._take(given)
        self._finish_instant()
        shortcut = Shortcut(request.get("watched"), self._latencies_us, self._hosts)
        for _ in range(_MOST_INSTANTS_PER_TURN):
            if not shortcut.takes(self.outputs):
                break
            self.outputs = []
            next_us = min(shortcut.next_arrival_us, self.schedule.next_timer_us() or math.inf)
            if next_us >= request["untilUs"]:
                break
            clock.now_us = int(next_us)
            self.schedule.release_due_timers()
            shortcut.deliver_due()
            self._finish_instant()
        outputs, self.outputs = self.outputs, []
        wake_us = self.schedule.next_timer_us()
        return {"earlier": shortcut.moments or None, "nowUs": clock.now_us, "wakeUs": wake_us, "outputs": outputs}

    def _take(self, given: Fields) -> None:
        kind = given["kind"]
        if kind == "boot":
            self._boot(given)
        elif kind == "end":
            self._end(given["stoppedBy"])
        elif kind == "halt":
            self._hosts.pop(given["host"]).stop()
        elif kind in ("pause", "resume"):
            self._hosts[given["host"]].loop.set_paused(kind == "pause")
        else:
            host = self._hosts[given["host"]]
            host.loop.call_soon(host.take, given)

    def _boot(self, given: Fields) -> None:
        host = self._hosts[given["host"]] = Host(self, self._described[given["host"]], given)
        self._loops[host.loop] = host

        async def main() -> None:
            try:
                await getattr(self.system, host.role)(host)
            except Exception as error:
                host.fail(error)
            except asyncio.CancelledError as error:
                # As from awaiting a cancelled task. asyncio would end the program without a word.
                host.loop.call_exception_handler({"message": "The program was cancelled", "exception": error})

        contextvars.Context().run(host.loop.create_task, main())

    def _report_unretrieved(self) -> None:
        for future in unretrieved_failures():
            if any(output["kind"] == "error" for output in self.outputs):
                return
            report_unretrieved(future)

    def _end(self, stopped_by: str) -> None:
        try:
            if self.system.at_end is not None:
                self.system.at_end(stopped_by)
        except Exception as error:
            self.outputs.append({"kind": "error", "host": "manager", **describe_error(error)})
        self._report_unretrieved()

    def _finish_instant(self) -> None:
        runnable = self.schedule.runnable
        while runnable:
            loop = runnable.popleft()
            if self._counter is None or self._loops[loop].role != "manager":
                loop.run_ready()
            else:
                self._run_counted(self._counter, self._loops[loop])

    def _run_counted(self, counter: WorkCounter, host: Host) -> None:
        """The work goes first, since it delays the outputs that it led to."""
        position = len(self.outputs)
        steps = counter.count(host.loop.run_ready)
        work = [{"kind": "work", "host": host.name, "label": label, "steps": count} for label, count in steps.items()]
        self.outputs[position:position] = work


def serve_run(first_line: str, channel: Channel, source: SystemSource) -> None:
    start = json.loads(first_line)
    seed_entropy(start["seed"])
    forbid_real_io()
    # Finalizers must run at the same moments, however many runs the server has forked before this one.
    gc.collect()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    runtime = Runtime(start, source)
    channel.write(json.dumps(runtime.system.declaration()))
    while (line := channel.read()) is not None:
        channel.write(json.dumps(runtime.turn(json.loads(line))))
