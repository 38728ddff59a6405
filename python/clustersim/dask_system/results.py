"""What a task does on a worker, and how its result stands for its files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, MutableMapping
from contextlib import contextmanager

from ..host import Host, current_host
from .tasks import workload


class TaskFailed(Exception):
    pass


class Result:
    """Tells Dask the size of the files that it stands for."""

    def __init__(self, size: int) -> None:
        self.size = size

    def __sizeof__(self) -> int:
        return self.size


class ResultStore(MutableMapping[str, Result]):
    """A worker's `data`. A result's files stay on the host while Dask holds it, or a task or a transfer uses it."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._results: dict[str, Result] = {}
        self._users: Counter[str] = Counter()
        self._outside_files: set[str] = set()

    def __getitem__(self, key: str) -> Result:
        return self._results[key]

    def __setitem__(self, key: str, result: Result) -> None:
        self._results[key] = result

    def __delitem__(self, key: str) -> None:
        del self._results[key]
        self._delete_if_unused(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def hold(self, keys: Iterable[str]) -> None:
        self._users.update(keys)

    def let_go(self, keys: Iterable[str]) -> None:
        """Takes effect after this instant, in which Dask may yet store what has just come."""
        for key in keys:
            self._host.loop.call_later(1e-6, self._drop_user, key)

    @contextmanager
    def holding(self, keys: list[str]) -> Iterator[None]:
        self.hold(keys)
        try:
            yield
        finally:
            self.let_go(keys)

    async def read_outside_file(self, file: str) -> None:
        if file not in self._outside_files:
            outcome = await self._host.fetch(file)
            if outcome != "success":
                raise TaskFailed(outcome)
            self._outside_files.add(file)

    def _drop_user(self, key: str) -> None:
        self._users[key] -= 1
        self._delete_if_unused(key)

    def _delete_if_unused(self, key: str) -> None:
        if key not in self._results and self._users[key] == 0:
            for file in workload.by_key[key].outputs:
                self._host.delete(file["name"])


stores: dict[Host, ResultStore] = {}


async def run_task(number: int, *_inputs: Result) -> Result:
    """Dask runs a coroutine on the worker's loop, where it takes one of the worker's threads until it returns."""
    host, task = current_host(), workload.tasks[number]
    store = stores[host]
    producers = [workload.by_name[file["producer"]].key for file in task.inputs if "producer" in file]
    with store.holding([task.key, *producers]):
        for file in task.inputs:
            if "producer" not in file:
                await store.read_outside_file(file["name"])
        outcome = await host.run(task.name)
    if outcome != "success":
        raise TaskFailed(outcome)
    return Result(sum(file["bytes"] for file in task.outputs))
