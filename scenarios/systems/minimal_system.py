"""A whole system in asyncio. Each core of each worker connects to the manager, and runs the tasks that it is handed."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from clustersim import Connection, ConnectionClosed, Host, System

PORT = 9000
ANSWER_SECONDS = 600


async def manager(host: Host) -> None:
    ready: asyncio.Queue[str] = asyncio.Queue()

    async def serve_core(core: Connection) -> None:
        while core.cause is None:
            task = await ready.get()
            outcome = "worker-lost"
            try:
                core.send("run", task, task=task)
                outcome = (await asyncio.wait_for(core.receive(), ANSWER_SECONDS)).data
            except (ConnectionClosed, asyncio.TimeoutError):
                core.close()
            if outcome == "success":
                host.move(task, "DONE")
            else:
                await asyncio.sleep(1)
                ready.put_nowait(task)

    host.listen(PORT, serve_core)
    while True:
        request = await host.receive()
        if request.data["spec"].keys() - {"cores", "stage"} or request.data["spec"]["cores"] != 1:
            host.refuse("it runs only independent tasks of one core")
        for task in request.data["tasks"]:
            ready.put_nowait(task)


async def worker(host: Host) -> None:
    async def offer_core() -> None:
        while True:
            with suppress(ConnectionClosed):
                link = await host.connect("manager", PORT)
                while True:
                    task = (await link.receive()).data
                    link.send("outcome", await host.run(task), task=task)
            await asyncio.sleep(1)

    await asyncio.gather(*(offer_core() for _ in range(host.cores)))


system = System(manager=manager, worker=worker, longest_timeout=ANSWER_SECONDS, name="minimal")
