"""A small, correct scheduler for tasks that need only cores and one another. minimal.ts is the same in TypeScript."""

from __future__ import annotations

import json
import math
import sys
import traceback
from collections.abc import Callable
from typing import TypedDict

SUPPORTED = {"cores", "stage", "after", "limitUs", "estimateUs", "priority", "pool"}
MAX_TRIES = 20
REST_US = 10_000_000


class Dependency(TypedDict):
    on: str
    tasks: list[str]


class Spec(TypedDict, total=False):
    cores: int
    after: list[Dependency]


class Input(TypedDict):
    """Each kind of input has a few of these keys."""

    kind: str
    nowUs: int
    requestTimeoutUs: int
    task: str
    tasks: list[str]
    spec: Spec
    worker: str
    cores: int
    attempt: int
    outcome: str
    timer: str
    sentAtUs: int
    draining: bool
    attempts: list[Input]
    results: list[Input]


class Scheduler:
    def __init__(self, setup: Input) -> None:
        self.request_timeout_us = setup["requestTimeoutUs"]
        self.waiting: dict[str, Spec] = {}
        self.ready: dict[str, tuple[int, int]] = {}
        self.attempts: dict[int, tuple[str, str, int, int, int]] = {}
        self.succeeded: dict[str, bool] = {}
        self.free_cores: dict[str, float] = {}
        self.resting: set[str] = set()
        self.out: list[object] = []
        self.now_us = 0
        self.last_attempt = 0

    def emit(self, kind: str, **fields: object) -> None:
        self.out.append({"kind": kind, **fields})

    def end(self, task: str, to: str, reason: str = "none") -> None:
        self.succeeded[task] = to == "DONE"
        self.emit("move", task=task, to=to, reason=reason)

    def finish(self, attempt: int, outcome: str) -> None:
        if attempt not in self.attempts:
            return  # A repeated result, or a late one of an attempt that was given up.
        task, worker, cores, tries_left, _ = self.attempts.pop(attempt)
        self.free_cores[worker] += cores
        if outcome == "success":
            self.end(task, "DONE")
        elif outcome == "cancelled":
            self.end(task, "CANCELLED", outcome)
        elif outcome == "time-limit" or tries_left == 0:
            self.end(task, "FAILED", outcome)
        else:
            self.ready[task] = (cores, tries_left - 1)
            self.emit("move", task=task, to="READY", reason=outcome, triesLeft=tries_left)
            # Or a broken worker would use up the task's tries in no time.
            self.resting.add(worker)
            self.emit("set-timer", timer=worker, atUs=self.now_us + REST_US)

    def give_up(self, reason: str, is_meant: Callable[[int, str, str, int], bool]) -> None:
        for attempt, (task, worker, _, _, at_us) in list(self.attempts.items()):
            if is_meant(attempt, task, worker, at_us):
                self.emit("kill", attempt=attempt, task=task, worker=worker)
                self.finish(attempt, reason)

    def release(self) -> None:
        """A task that this fails may settle another, hence the repeat."""
        ended_before = None
        while ended_before != len(self.succeeded):
            ended_before = len(self.succeeded)
            for task, spec in list(self.waiting.items()):
                after = spec.get("after", [])
                if all(parent in self.succeeded for each in after for parent in each["tasks"]):
                    del self.waiting[task]
                    if all(self.holds(**each) for each in after):
                        self.ready[task] = (spec["cores"], MAX_TRIES - 1)
                        self.emit("move", task=task, to="READY")
                    else:
                        self.end(task, "FAILED", "dependency-failed")

    def holds(self, on: str, tasks: list[str]) -> bool:
        return on == "end" or all(self.succeeded[task] for task in tasks) == (on == "success")

    def dispatch(self) -> None:
        for worker in self.free_cores:
            while worker not in self.resting and self.free_cores[worker] > 0:
                task = next((task for task, (cores, _) in self.ready.items() if cores <= self.free_cores[worker]), None)
                if task is None:
                    break
                cores, tries_left = self.ready.pop(task)
                self.free_cores[worker] -= cores
                self.last_attempt += 1
                self.attempts[self.last_attempt] = (task, worker, cores, tries_left, self.now_us)
                self.emit("dispatch", task=task, worker=worker, attempt=self.last_attempt)

    def heartbeat(self, beat: Input) -> None:
        """It repairs what lost messages left wrong: a lost result, a lost kill, and a lost dispatch."""
        for result in beat["results"]:
            self.finish(result["attempt"], result["outcome"])
        held = {each["attempt"]: each["task"] for each in beat["attempts"]}
        for attempt, task in held.items():
            if attempt not in self.attempts:
                self.emit("kill", attempt=attempt, task=task, worker=beat["worker"])
        due_us = beat["sentAtUs"] - self.request_timeout_us
        self.give_up("unanswered", lambda a, _, w, at_us: w == beat["worker"] and at_us <= due_us and a not in held)
        if beat["draining"]:
            self.free_cores[beat["worker"]] = -math.inf

    def step(self, message: Input) -> list[object]:
        kind, self.now_us, self.out = message["kind"], message["nowUs"], []
        if kind == "submit":
            lacking = ", ".join(key for key in message["spec"] if key not in SUPPORTED)
            if lacking:
                self.emit("refuse", message=f"it does not support the {lacking} of {message['tasks'][0]}")
            self.waiting.update(dict.fromkeys(message["tasks"], message["spec"]))
        elif kind == "cancel":
            if self.waiting.pop(message["task"], None) or self.ready.pop(message["task"], None):
                self.end(message["task"], "CANCELLED", "cancelled")
            self.give_up("cancelled", lambda _, task, *rest: task == message["task"])
        elif kind == "worker-joined":
            self.free_cores[message["worker"]] = message["cores"]
        elif kind == "worker-lost":
            self.give_up("worker-lost", lambda _, task, worker, at_us: worker == message["worker"])
            del self.free_cores[message["worker"]]
        elif kind == "result":
            self.finish(message["attempt"], message["outcome"])
        elif kind == "heartbeat":
            self.heartbeat(message)
        elif kind == "timer":
            self.resting.discard(message["timer"])
        elif kind == "pass":
            self.emit("work", label="dependency-scan", steps=len(self.waiting))
            self.release()
            self.dispatch()
            self.emit("size", label="live attempts", size=len(self.attempts))
        return self.out


def answer(scheduler: Scheduler, message: Input) -> object:
    try:
        return {"outputs": scheduler.step(message)}
    except Exception as error:
        line_number = traceback.extract_tb(error.__traceback__)[-1].lineno
        return {"outputs": [{"kind": "error", "message": f"{error!r} (at line {line_number})"}]}


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if not isinstance(message, list) and message["kind"] == "start":
            # All state is in the new object, so one process can serve many runs.
            scheduler = Scheduler(message)
            reply: object = {"protocol": 1, "reusable": True, "batchesResults": True}
        elif isinstance(message, list):
            reply = [answer(scheduler, each) for each in message]
        else:
            reply = answer(scheduler, message)
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
