"""Replaces what a program would take from the real machine: time, entropy, sockets, threads and processes."""

from __future__ import annotations

import ctypes
import datetime
import gc
import os
import random
import socket
import subprocess
import threading
import time
import uuid
from typing import Any, Callable, NoReturn

# Libraries take a time of 0 for "never", so the clock begins on 1 January 2020.
EPOCH_SECONDS = 1_577_836_800


class Clock:
    """The virtual time, in whole microseconds from the start of the run."""

    now_us = 0


clock = Clock()


class RealWorldError(RuntimeError):
    """A program reached for something that cannot be simulated."""


def _seconds() -> float:
    return EPOCH_SECONDS + clock.now_us / 1e6


def _nanoseconds() -> int:
    return (EPOCH_SECONDS * 1_000_000 + clock.now_us) * 1000


class _NowByDefault:
    """Not a function, which would become a method in `logging.Formatter.converter = time.gmtime`."""

    def __init__(self, convert: Callable[[float], object]) -> None:
        self._convert = convert

    def __call__(self, seconds: float | None = None) -> object:
        return self._convert(_seconds() if seconds is None else seconds)


def _replace_calendar() -> None:
    os.environ["TZ"] = "UTC"
    time.tzset()
    strftime, asctime = time.strftime, time.asctime
    replacements = {
        **{name: _NowByDefault(getattr(time, name)) for name in ("gmtime", "localtime", "ctime")},
        "strftime": lambda pattern, moment=None: strftime(pattern, moment or time.localtime()),
        "asctime": lambda moment=None: asctime(moment or time.localtime()),
    }
    for name, replacement in replacements.items():
        setattr(time, name, replacement)


def _replace_class_method(owner: type, name: str, method: Callable[..., object]) -> None:
    """A type in C refuses `setattr`, and a subclass in its place would fail `isinstance` and pickling."""
    (attributes,) = gc.get_referents(vars(owner))
    attributes[name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def _replace_datetime() -> None:
    """Each reads the kernel's clock from C."""
    _replace_class_method(datetime.date, "today", lambda cls: cls.fromtimestamp(_seconds()))
    _replace_class_method(datetime.datetime, "now", lambda cls, tz=None: cls.fromtimestamp(_seconds(), tz))
    _replace_class_method(datetime.datetime, "utcnow", lambda cls: cls.fromtimestamp(_seconds()))


def replace_time() -> None:
    """Call it before the program is imported, which may bind these functions by name."""
    for name in ("time", "monotonic", "perf_counter"):
        setattr(time, name, _seconds)
        setattr(time, f"{name}_ns", _nanoseconds)
    _replace_calendar()
    _replace_datetime()


_seed_generator = random.Random.seed
_default_seeds = random.Random(0)


def _seed_reproducibly(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """Given no seed, Python would ask the kernel from C, and not through `os.urandom`."""
    _seed_generator(generator, _default_seeds.getrandbits(128) if a is None else a, version)


def seed_entropy(seed: int) -> None:
    """`uuid4` and `secrets` draw from `os.urandom`."""
    _default_seeds.seed(f"{seed} generators")
    random.Random.seed = _seed_reproducibly  # type: ignore[method-assign, assignment]
    random.seed = vars(random)["_inst"].seed
    random.seed(f"{seed} random")
    urandom = random.Random(f"{seed} urandom").randbytes
    for owner, name in ((os, "urandom"), (random, "_urandom")):
        setattr(owner, name, urandom)
    uuid.uuid1 = lambda node=None, clock_seq=None: uuid.UUID(bytes=urandom(16), version=1)


def refusal(what: str, fix: str) -> Callable[..., NoReturn]:
    def refuse(*_args: object, **_keywords: object) -> NoReturn:
        raise RealWorldError(f"{what} cannot be simulated. {fix}")

    return refuse


def forbid_real_io() -> None:
    use_streams = "Use asyncio.open_connection, asyncio.start_server or the host's messages"
    for owner, name, what, fix in (
        (socket.socket, "__init__", "a real socket", use_streams),
        (socket, "getaddrinfo", "a look-up of a real host", use_streams),
        (socket, "gethostbyname", "a look-up of a real host", use_streams),
        (threading.Thread, "start", "a thread", "Use a task, or loop.run_in_executor"),
        (subprocess.Popen, "_execute_child", "a real process", "Run the workload's tasks with host.run"),
        (time, "sleep", "a blocking sleep", "Use asyncio.sleep"),
    ):
        setattr(owner, name, refusal(what, fix))
