"""An ordinary TaskVine application, which submits what clustersim tells it to. driver-commands.ts has the shapes."""

from __future__ import annotations

import ctypes
import json
import os
import random
import time
from typing import TypedDict, cast

import ndcctools.taskvine as vine

from ..fork_server import Channel
from .shim import Shim

WAIT_SECONDS = 1
# Longer than any one wait, so that the last before time 0 ends in time.
LONGEST_WAIT_US = 2_000_000


class Setup(TypedDict):
    seed: int
    epochUs: int
    startUs: int
    tune: dict[str, float]
    scheduler: str | None
    maxForsaken: int | None


class Command(TypedDict):
    """Each kind of command has a few of these keys."""

    kind: str
    file: int
    type: str
    bytes: int
    modifiedAt: int
    url: str
    task: int
    line: str
    cores: int
    gpus: int
    memoryMiB: int
    diskMiB: int
    priority: float
    features: list[str]
    inputs: list[int]
    outputs: list[int]
    hostname: str


class Application:
    def __init__(self, manager: vine.Manager, max_forsaken: int | None) -> None:
        self.manager = manager
        self.max_forsaken = max_forsaken
        self.files: dict[int, vine.File] = {}
        self.vine_ids: dict[int, int] = {}
        self.draining: list[str] = []

    def declare(self, command: Command) -> vine.File:
        if command["type"] == "temp":
            return self.manager.declare_temp()
        if command["type"] == "url":
            return self.manager.declare_url(command["url"], cache="workflow")
        path = f"data/{command['file']}"
        if command["type"] == "input":
            # Spelt another way, so that the shim leaves this file alone while it is made.
            with open(f"./{path}", "wb") as file:
                file.truncate(command["bytes"])
            os.utime(path, (command["modifiedAt"], command["modifiedAt"]))
        return self.manager.declare_file(path, cache="workflow")

    def submit(self, command: Command) -> int:
        task = vine.Task(command["line"])
        task.set_cores(command["cores"])
        for set_amount, amount in [
            (task.set_gpus, command["gpus"]),
            (task.set_memory, command["memoryMiB"]),
            (task.set_disk, command["diskMiB"]),
            (task.set_priority, command["priority"]),
        ]:
            if amount != 0:
                set_amount(amount)
        if self.max_forsaken is not None:
            task.set_max_forsaken(self.max_forsaken)
        for feature in command["features"]:
            task.add_feature(feature)
        for file in command["inputs"]:
            task.add_input(self.files[file], str(file))
        for file in command["outputs"]:
            task.add_output(self.files[file], str(file))
        return int(self.manager.submit(task))

    def obey(self, commands: list[Command]) -> list[tuple[int, int]]:
        """Gives each task that was submitted, with the id that the manager gave it."""
        submitted = []
        for command in commands:
            if command["kind"] == "declare":
                self.files[command["file"]] = self.declare(command)
            elif command["kind"] == "submit":
                self.vine_ids[command["task"]] = self.submit(command)
                submitted.append((command["task"], self.vine_ids[command["task"]]))
            elif command["kind"] == "cancel":
                self.manager.cancel_by_task_id(self.vine_ids[command["task"]])
            elif command["kind"] == "drain":
                self.draining.append(command["hostname"])
            else:
                self.manager.__exit__(None, None, None)
                raise SystemExit
        return submitted

    def wait(self) -> bool:
        """Whether a task came back."""
        # The manager may not have read a worker's greeting yet.
        self.draining = [host for host in self.draining if not self.manager.set_draining_by_hostname(host, 1)]
        return self.manager.wait(WAIT_SECONDS) is not None


def greet() -> dict[str, object]:
    Shim()
    # The bindings of 7.10 have no __version__.
    library = ctypes.CDLL(vine.cvine._cvine.__file__)
    library.fmemopen.restype = ctypes.c_void_p
    text = ctypes.create_string_buffer(4096)
    stream = ctypes.c_void_p(library.fmemopen(text, len(text), b"w"))
    library.cctools_version_print(stream, b"TaskVine")
    library.fclose(stream)
    return {"version": text.value.decode().split()[2]}


def isolate(seed: int) -> None:
    """Leaves the manager nothing of this machine to depend on, and nowhere to print but its own folder."""
    os.environ.clear()
    os.environ["TZ"] = "UTC"
    time.tzset()
    random.seed(seed)
    os.mkdir("data")
    with open("entropy", "wb") as entropy:
        entropy.write(random.randbytes(4096))
    with open("printed", "wb") as printed:
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)


def run(first_line: str, channel: Channel) -> None:
    setup = cast(Setup, json.loads(first_line))
    isolate(setup["seed"])
    shim = Shim()
    shim.start(channel, setup["epochUs"], setup["startUs"])
    manager = vine.Manager(port=0)
    # What it did so far depends on the length of its folder's path.
    shim.now_us = setup["startUs"] + 1000
    shim.fix_addresses("_cvine", random.randrange(1 << 16))
    if setup["scheduler"] is not None:
        # Manager.set_scheduler takes a number in some releases, and a name in others.
        vine.cvine.vine_set_scheduler(manager._taskvine, getattr(vine.cvine, f"VINE_SCHEDULE_{setup['scheduler']}"))
    shim.turn({"unknownSettings": [name for name, value in setup["tune"].items() if manager.tune(name, value) != 0]})

    application = Application(manager, setup["maxForsaken"])
    # The workers that are there from the start connect before time 0.
    while shim.now_us < -LONGEST_WAIT_US:
        application.wait()
    while True:
        submitted: list[tuple[int, int]] = []
        while commands := json.loads(shim.turn({"submitted": submitted})):
            submitted = application.obey(commands)
        while not application.wait() and not shim.has_commands:
            pass
