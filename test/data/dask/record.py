"""Prints local-cluster.json: three graphs of sleeping tasks, and their makespans on a real LocalCluster.

unshare -n sh -c 'ip link set lo up && PYTHONHASHSEED=0 python record.py'

Dask's order of tasks depends on the hash seed, and the simulator's is 0.
"""

import json
import random
import time
from concurrent.futures import ProcessPoolExecutor

import distributed

WORKERS, THREADS, REPEATS = 3, 2, 3
draw = random.Random(1)


def task(name, least, most, after=()):
    return {"id": name, "duration": round(draw.uniform(least, most), 2), "after": list(after)}


def tree():
    tasks = [task(f"tree0-{index}", 5, 10) for index in range(32)]
    for level in range(1, 6):
        for index in range(32 >> level):
            tasks.append(
                task(f"tree{level}-{index}", 5, 10, [f"tree{level - 1}-{2 * index + side}" for side in (0, 1)])
            )
    return tasks


def workflow():
    """A mosaic: project each image, compare neighbours, fit all, correct each image, and add them up."""
    images = range(14)
    return [
        *(task(f"project-{i}", 10, 15) for i in images),
        *(task(f"compare-{i}", 2.5, 5, [f"project-{i}", f"project-{i + 1}"]) for i in images[:-1]),
        task("fit-0", 10, 15, [f"compare-{i}" for i in images[:-1]]),
        *(task(f"correct-{i}", 5, 10, ["fit-0", f"project-{i}"]) for i in images),
        task("add-0", 10, 15, [f"correct-{i}" for i in images]),
    ]


def sleep(seconds, *_inputs):
    time.sleep(seconds)


def makespan(tasks):
    """A new cluster each time, since Dask learns how long tasks take."""
    graph = {each["id"]: (sleep, each["duration"], *each["after"]) for each in tasks}
    options = {"n_workers": WORKERS, "threads_per_worker": THREADS, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        start = time.monotonic()
        futures = distributed.as_completed(client.get(graph, list(graph), sync=False))
        for future in futures:
            future.release()
        return round(time.monotonic() - start, 3)


if __name__ == "__main__":
    graphs = {"bag": [task(f"bag-{index}", 5, 15) for index in range(60)], "tree": tree(), "workflow": workflow()}
    with ProcessPoolExecutor(len(graphs)) as pool:
        repeats = [list(pool.map(makespan, graphs.values())) for _ in range(REPEATS)]
    runs = {name: {"makespans": times, "tasks": graphs[name]} for name, times in zip(graphs, zip(*repeats))}
    print(json.dumps({"version": distributed.__version__, "workers": WORKERS, "threads": THREADS, "graphs": runs}))
