"""A careful user of Dask's `Client`, who wants every task and asks again for what Dask has given up."""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Any

from distributed import Client, Future

from ..connection import Message
from ..host import Host
from .results import run_task
from .tasks import Task, workload

RETRY_SECONDS = 1
#: The client tries to reconnect for 30 s. After twice that, the user makes a new one.
RECONNECT_SECONDS = 60


class User:
    def __init__(self, host: Host, scheduler_address: str, known_keys: set[str]) -> None:
        self._host = host
        self._address = scheduler_address
        #: The keys that the scheduler has. They only settle when a cancel is reported.
        self._known_keys = known_keys
        self._client: Any = None
        self._has_news = asyncio.Event()
        self._futures: dict[str, Future] = {}
        self._unsent: dict[str, Task] = {}
        self._cancelling: dict[str, Task] = {}
        #: Fixed when a task is first sent, since Dask wants a key to keep its meaning.
        self._dependencies: dict[str, list[Task]] = {}
        self._sent_readers: Counter[str] = Counter()
        workload.on_end = lambda task: host.loop.call_soon(self._task_ended, task)

    async def run(self) -> None:
        await asyncio.gather(self._take_requests(), self._keep_submitting())

    async def _take_requests(self) -> None:
        while True:
            self._take(await self._host.receive())
            self._has_news.set()

    def _take(self, request: Message) -> None:
        if request.type == "cancel":
            self._cancel(workload.by_name[request.data["task"]])
            return
        for name in request.data["tasks"]:
            if request.type == "release":
                self._unsent.pop(name, None)
                self._release(name)
            else:
                self._unsent[name] = workload.by_name.get(name) or workload.add(name, request.data["spec"])

    def _cancel(self, task: Task) -> None:
        if task.end is not None:
            return
        task.is_cancelled = True
        self._cancelling[task.name] = task
        future = self._futures.get(task.name)
        if future is not None and self._client.status == "running":
            self._host.loop.create_task(self._ask_to_cancel(future))
            return
        for each in workload.descendants(task):
            if each.name in self._futures:
                self._release(each.name)
                self._unsent[each.name] = each

    async def _ask_to_cancel(self, future: Future) -> None:
        with suppress(OSError):
            await future.client.cancel([future])

    def _task_ended(self, task: Task) -> None:
        if self._cancelling.pop(task.name, None) is not None:
            self._has_news.set()
        if task.end != "DONE":
            self._release(task.name)

    def _release(self, name: str) -> None:
        if name in self._futures:
            self._futures.pop(name).release()

    async def _keep_submitting(self) -> None:
        while True:
            await self._await_client()
            await self._has_news.wait()
            self._has_news.clear()
            self._release_spoilt_results()
            # A release takes a turn of the loop to reach the client, and must come before the key's next use.
            await asyncio.sleep(0)
            await self._await_client()
            self._settle_cancels()
            self._submit(self._sendable())

    async def _await_client(self) -> None:
        deadline = self._host.now + RECONNECT_SECONDS
        while self._client is None or self._client.status != "running":
            if self._client is None or self._client.status == "closed" or self._host.now >= deadline:
                with suppress(OSError, asyncio.TimeoutError):
                    self._client = await Client(self._address, asynchronous=True, set_as_default=False)
                    return
            await asyncio.sleep(RETRY_SECONDS)

    def _release_spoilt_results(self) -> None:
        """A result that was kept for a later reader may have been lost, and have failed when it was made again."""
        for name in [name for task in self._unsent.values() for name in task.parents]:
            if name in self._futures and workload.by_name[name].end and self._futures[name].status == "error":
                self._release(name)

    def _settle_cancels(self) -> None:
        for task in list(self._cancelling.values()):
            if task.name not in self._futures and task.key not in self._known_keys:
                workload.end(self._host, task, "CANCELLED", "cancelled")
        if self._cancelling:
            self._host.loop.call_later(RETRY_SECONDS, self._has_news.set)

    def _sendable(self) -> list[Task]:
        """A task waits here while one of its ancestors is not submitted yet, or is being cancelled."""
        held: set[str] = set()
        for task in [*self._cancelling.values(), *self._unsent.values()]:
            parents = [workload.by_name.get(name) for name in task.parents]
            if any(parent is not None and parent.end not in (None, "DONE") for parent in parents):
                workload.end(self._host, task, "FAILED", "dependency-failed")
            elif task.name not in held and (task.is_cancelled or None in parents):
                held.update([task.name, *(each.name for each in workload.descendants(task))])
        self._unsent = {name: task for name, task in self._unsent.items() if task.end is None}
        return [self._unsent.pop(name) for name in list(self._unsent) if name not in held]

    def _submit(self, tasks: list[Task]) -> None:
        if not tasks:
            return
        graph: dict[str, tuple[object, ...]] = {}
        todo = tasks[::-1]
        while todo:
            task = todo.pop()
            if task.key not in graph:
                dependencies = self._dependencies_of(task)
                graph[task.key] = (run_task, task.number, *(each.key for each in dependencies))
                todo += dependencies
        futures = self._client.get(graph, [task.key for task in tasks], sync=False, retries=self._host.setup.retries)
        for task, future in zip(tasks, futures):
            self._futures[task.name] = future
            self._host.loop.create_task(self._watch(task, future))
        for parent in {each.name: each for task in tasks for each in self._dependencies[task.name]}.values():
            self._release_if_spent(parent)

    def _dependencies_of(self, task: Task) -> list[Task]:
        """A parent that is done already, and whose files it does not read, need not be kept or made again for it."""
        if task.name not in self._dependencies:
            producers = {file.get("producer") for file in task.inputs}
            parents = (workload.by_name[name] for name in task.parents)
            self._dependencies[task.name] = [each for each in parents if each.end is None or each.name in producers]
            self._sent_readers.update(file["name"] for file in task.inputs)
        return self._dependencies[task.name]

    def _release_if_spent(self, task: Task) -> None:
        future = self._futures.get(task.name)
        has_readers_to_come = any(self._sent_readers[file["name"]] < file["readers"] for file in task.outputs)
        if future is not None and future.status == "finished" and not has_readers_to_come:
            self._release(task.name)

    async def _watch(self, task: Task, future: Any) -> None:
        await future._state.wait()
        is_still_held = self._futures.get(task.name) is future
        if not is_still_held:
            return
        if future.cancelled():
            self._release(task.name)
            self._unsent[task.name] = task
            self._host.loop.call_later(RETRY_SECONDS, self._has_news.set)
        else:
            self._release_if_spent(task)
