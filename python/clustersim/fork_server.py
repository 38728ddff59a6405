"""Imports a module once, and forks for each run. sim/plugins/node/fork-server.ts has the other half."""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys
import traceback
from typing import NoReturn, Protocol, cast

END_OF_RUN = "\x04"
RUN_ENDED = "\x02ended"


class Channel:
    """Lines to and from clustersim, which strictly take turns. Whatever is printed goes to standard error."""

    def __init__(self) -> None:
        self.input_fd = os.dup(0)
        self.output_fd = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._input = os.fdopen(self.input_fd, encoding="utf-8", newline="\n")
        self._output = os.fdopen(self.output_fd, "w", encoding="utf-8", newline="\n")

    def read(self) -> str | None:
        """Gives None when the run is over."""
        line = self._input.readline().rstrip("\n")
        return None if line in ("", END_OF_RUN) else line

    def write(self, line: str) -> None:
        self._output.write(f"{line}\n")
        self._output.flush()


class Runnable(Protocol):
    def greet(self) -> dict[str, object]:
        """Called once, before any fork. An ImportError becomes the user's error message."""

    def run(self, first_line: str, channel: Channel) -> None:
        """Answers that line and each later one, in a process and a folder of its own."""


def _run_forked(module: Runnable, first_line: str, channel: Channel, folder: str) -> NoReturn:
    status = 1
    try:
        os.mkdir(folder)
        os.chdir(folder)
        module.run(first_line, channel)
        status = 0
    except BrokenPipeError:
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


def serve(module_name: str) -> None:
    channel = Channel()
    folder = os.path.join(json.loads(channel.read() or sys.exit()), "run")
    try:
        module = cast(Runnable, importlib.import_module(module_name))
        channel.write(json.dumps(module.greet()))
    except ImportError as error:
        channel.write(json.dumps({"error": str(error)}))
        return
    # Else each run's first collection would touch, and so copy, every page of the imports.
    gc.freeze()
    while (first_line := channel.read()) is not None:
        child = os.fork()
        if child == 0:
            _run_forked(module, first_line, channel, folder)
        channel.write(f"{RUN_ENDED} {os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}")
