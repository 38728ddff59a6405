"""How a module declares its programs."""

from __future__ import annotations

from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Callable

if TYPE_CHECKING:
    from .host import Host

PROTOCOL = 1

Program = Callable[["Host"], Coroutine[Any, Any, None]]


@dataclass(frozen=True)
class Setup:
    """What all hosts know from the start."""

    seed: int
    #: The scenario's `system.options`.
    options: Mapping[str, Any]
    #: The scenario's `scheduler.retry.maxFailures`.
    retries: int
    managers: Sequence[str]
    workers: Sequence[str]


@dataclass(frozen=True)
class System:
    """A module's `system` is one of these, or a function that makes one from a `Setup`."""

    manager: Program
    worker: Program
    #: In seconds. A run in which nothing happens for twice as long has stalled.
    longest_timeout: float
    #: Without one, the user's requests go to every manager.
    client: Program | None = None
    #: The kinds of fault that it supports. By default, those that need no help from it and spare the managers.
    faults: Sequence[str] | None = None
    #: The safety rules that it does not promise to keep, each with the reason.
    waives: Mapping[str, str] = field(default_factory=dict)
    #: Called with the reason why the run stopped. What it raises is a violation.
    at_end: Callable[[str], None] | None = None
    #: After so many seconds without contact, a connection ends.
    connection_timeout: float = 30
    name: str | None = None
    version: str | None = None

    def declaration(self) -> dict[str, object]:
        return {
            "protocol": PROTOCOL,
            "name": self.name,
            "version": self.version,
            "longestTimeoutUs": round(self.longest_timeout * 1e6),
            "connectionTimeoutUs": round(self.connection_timeout * 1e6),
            "hasClient": self.client is not None,
            "faults": None if self.faults is None else list(self.faults),
            "waives": dict(self.waives),
        }
