"""The functions that shim.c and arena.c offer to the driver."""

from __future__ import annotations

import ctypes
import json

from ..fork_server import Channel


class Shim:
    def __init__(self) -> None:
        self._library = ctypes.PyDLL(None)
        if not hasattr(self._library, "shim_start"):
            raise ImportError("this Python ignores LD_PRELOAD, or is not linked to glibc")
        self._library.shim_clock.restype = ctypes.c_int64
        self._library.shim_has_commands.restype = ctypes.c_bool
        self._library.shim_turn.restype = ctypes.c_char_p
        self._library.arena_start.restype = ctypes.c_bool

    def start(self, channel: Channel, epoch_us: int, start_us: int) -> None:
        """From here on the shim does all the talking, and time is virtual."""
        times = ctypes.c_int64(epoch_us), ctypes.c_int64(start_us)
        self._library.shim_start(channel.input_fd, channel.output_fd, *times)

    def fix_addresses(self, library_name: str, offset: int) -> None:
        if not self._library.arena_start(library_name.encode(), offset):
            raise RuntimeError(f"no library named {library_name} is loaded")

    @property
    def now_us(self) -> int:
        return int(self._library.shim_clock())

    @now_us.setter
    def now_us(self, time_us: int) -> None:
        self._library.shim_set_clock(ctypes.c_int64(time_us))

    @property
    def has_commands(self) -> bool:
        return bool(self._library.shim_has_commands())

    def turn(self, news: object) -> bytes:
        """Gives the commands, as JSON. No virtual time passes, unless the manager's host is paused."""
        return bytes(self._library.shim_turn(json.dumps(news).encode()))
