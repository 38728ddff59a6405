"""The workload as Dask's keys, and what has been reported of each task."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Callable

from ..host import Host


@dataclass(eq=False)
class Task:
    name: str
    key: str
    #: Its position in `Workload.tasks`.
    number: int
    spec: dict[str, Any]
    #: `DONE`, `FAILED` or `CANCELLED`, once it has been reported so.
    end: str | None = None
    is_cancelled: bool = False

    @property
    def parents(self) -> list[str]:
        return list(dict.fromkeys(name for after in self.spec.get("after", []) for name in after["tasks"]))

    @property
    def inputs(self) -> list[dict[str, Any]]:
        return list(self.spec.get("inputs", []))

    @property
    def outputs(self) -> list[dict[str, Any]]:
        return list(self.spec.get("outputs", []))


@dataclass
class Workload:
    """All hosts share it, but only to name things and to report. Dask learns of tasks from its own messages."""

    tasks: list[Task] = field(default_factory=list)
    by_name: dict[str, Task] = field(default_factory=dict)
    by_key: dict[object, Task] = field(default_factory=dict)
    children: dict[str, list[Task]] = field(default_factory=dict)
    on_end: Callable[[Task], object] = lambda task: None

    def add(self, name: str, spec: dict[str, Any]) -> Task:
        task = Task(name, self._key_for(name), len(self.tasks), spec)
        self.tasks.append(task)
        self.by_name[name] = self.by_key[task.key] = task
        for parent in task.parents:
            self.children.setdefault(parent, []).append(task)
        return task

    def descendants(self, task: Task) -> Iterator[Task]:
        seen = {task.name}
        todo = [task]
        while todo:
            for child in self.children.get(todo.pop().name, []):
                if child.name not in seen:
                    seen.add(child.name)
                    todo.append(child)
                    yield child

    def end(self, host: Host, task: Task, state: str, reason: str | None = None) -> None:
        """Only a task's first end counts. Dask may later lose its result and make it again."""
        if task.end is not None:
            return
        doomed = [] if state == "DONE" else [each for each in self.descendants(task) if each.end is None]
        for each, to, why in [(task, state, reason), *((each, "FAILED", "dependency-failed") for each in doomed)]:
            each.end = to
            host.move(each.name, to, why)
            self.on_end(each)

    def _key_for(self, name: str) -> str:
        """Dask groups tasks by what precedes the first dash, and the groups steer its queuing and stealing."""
        stem = name.rstrip("0123456789")
        key = f"{re.sub('[^A-Za-z0-9]+', '_', stem).strip('_') or 'task'}-{name[len(stem) :] or 0}"
        while key in self.by_key:
            key += "-0"
        return key


#: A process has one run.
workload = Workload()
