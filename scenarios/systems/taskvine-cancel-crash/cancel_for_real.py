"""The same crash without clustersim. Run it in a network namespace that has only loopback."""

import os
import subprocess
import sys

import ndcctools.taskvine as vine

environment = dict(os.environ)
manager = vine.Manager(port=9123)
program = os.path.join(os.path.dirname(sys.executable), "vine_worker")
subprocess.Popen([program, "--cores=1", "--single-shot", "127.0.0.1", "9123"], env=environment)

ids = [manager.submit(vine.Task("sleep 1")) for _ in range(4)]
manager.wait()
manager.cancel_by_task_id(ids[1])
manager.cancel_by_task_id(ids[2])
while not manager.empty():
    if task := manager.wait(5):
        print(task.id, task.result, flush=True)
        del task
