"""Two schedulers in asyncio. The one that holds the lease owns all tasks. The options `race` and `scan` plant bugs."""

import asyncio
from collections import deque
from contextlib import suppress

from clustersim import Connection, ConnectionClosed, Host, System

PORT, LEASE_SECONDS, RETRY_SECONDS = 9000, 10, 120


async def store(host: Host) -> None:
    open_tasks: dict[str, None] = {}
    holder, until = "", 0.0

    async def serve(link: Connection) -> None:
        nonlocal holder, until
        with suppress(ConnectionClosed):
            while await link.receive():
                if link.peer == holder or host.now > until:
                    holder, until = link.peer, host.now + LEASE_SECONDS
                await asyncio.sleep(2)  # It writes to its replicas.
                link.send("lease", list(open_tasks) if link.peer == holder else [])

    host.listen(PORT, serve)
    while message := await host.receive():
        if message.type == "submit":
            open_tasks.update(dict.fromkeys(message.data["tasks"]))
        elif message.data in open_tasks:
            del open_tasks[message.data]
            host.move(message.data, "DONE")


async def scheduler(host: Host) -> None:
    ready: deque[str] = deque()
    retry_at: dict[str, float] = {}
    until = 0.0

    async def renew() -> None:
        nonlocal ready, until
        while True:
            with suppress(ConnectionClosed):
                link = await host.connect("client", PORT)
                while True:
                    asked_at = host.now
                    link.send("renew")
                    tasks = (await link.receive()).data
                    # The race: the lease began at the store, and the answer may have been long on its way.
                    until = (host.now if host.setup.options.get("race") else asked_at) + LEASE_SECONDS
                    for task in tasks if host.now < until else []:
                        host.claim(task, until)
                    ready = deque(task for task in tasks if retry_at.get(task, 0) <= host.now)
                    await asyncio.sleep(1)
            await asyncio.sleep(1)

    def was_sent(task: str) -> bool:
        return any(each == task for each in retry_at) if host.setup.options.get("scan") else task in retry_at

    renewing = asyncio.create_task(renew())
    while not renewing.done():
        idle = await host.receive()
        if ready and host.now < until:
            task = ready.popleft()
            host.send(idle.sender, "rerun" if was_sent(task) else "run", task, task=task)
            retry_at[task] = host.now + RETRY_SECONDS


async def worker(host: Host) -> None:
    while True:
        for manager in host.setup.managers:
            host.send(manager, "idle")
        with suppress(asyncio.TimeoutError):
            task = (await asyncio.wait_for(host.receive(), 5)).data
            if await host.run(task) == "success":
                host.send("client", "done", task, task=task)


FAULTS = ["crash", "pause", "crash-manager", "pause-manager", "cut", "partition", "drop", "delay"]
system = System(scheduler, worker, RETRY_SECONDS, client=store, faults=FAULTS, name="lease")
