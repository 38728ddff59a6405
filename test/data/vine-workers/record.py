"""Records what real workers say in exchange.yaml's run. Usage, in a namespace with only loopback: record.py OUT.json"""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading

import ndcctools.taskvine as vine

out = os.path.abspath(sys.argv[1])
scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)
manager = vine.Manager(port=9123)
said = {"a": bytearray(), "b": bytearray()}


def relay(source, sink, record):
    with contextlib.suppress(ConnectionError):
        while data := source.recv(1 << 16):
            record.extend(data)
            sink.sendall(data)


def start_worker(name, port):
    listener = socket.create_server(("127.0.0.1", port))
    program = os.path.join(os.path.dirname(sys.executable), "vine_worker")
    flags = ["--cores=1", "--memory=1000", "--disk=1000", f"--feature={name}", "--single-shot"]
    process = subprocess.Popen([program, *flags, "127.0.0.1", str(port)], env={"PATH": os.environ["PATH"]})
    near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", 9123))
    for ends in [(near, far, said[name]), (far, near, bytearray())]:
        threading.Thread(target=relay, args=ends, daemon=True).start()
    return process


def task(command, feature, inputs=(), outputs=()):
    made = vine.Task(command)
    made.set_cores(1)
    made.add_feature(feature)
    for file in inputs:
        made.add_input(file, "in")
    for file in outputs:
        made.add_output(file, "out")
    return made


def finish():
    while not manager.empty():
        manager.wait(1)


def run(made):
    manager.submit(made)
    finish()


# The manager holds Python's lock while it waits, so it gets a process of its own.
reader, writer = os.pipe()
if os.fork() != 0:
    workers = [start_worker("a", 9201), start_worker("b", 9202)]
    os.read(reader, 1)
    with open(out, "w") as file:
        json.dump({name: data.decode().splitlines() for name, data in said.items()}, file, indent=2)
    for worker in workers:
        worker.terminate()
        worker.wait()
    scratch.cleanup()
    os._exit(0)

while manager.stats.total_cores < 2:
    manager.wait(1)
with open("given", "w") as file:
    file.write("x" * 8)
given, returned = (manager.declare_file(name, cache="workflow") for name in ["given", "returned"])
temporary = manager.declare_temp()
WRITE = "sleep 1; head -c 8 /dev/zero > out"
run(task(WRITE, "a", [given], [temporary]))
run(task(WRITE, "b", [temporary], [returned]))
unfetchable = task("true", "b", [manager.declare_url("http://127.0.0.1:9/none", cache="workflow")])
unfetchable.set_max_forsaken(1)
run(unfetchable)
run(task("sleep 1; exit 1", "a"))
overlong = task("sleep 100", "a")
overlong.set_time_max(1)
run(overlong)
cancelled = manager.submit(task("sleep 100", "a"))
while manager.stats.tasks_running == 0:
    manager.wait(1)
manager.wait(2)
manager.cancel_by_task_id(cancelled)
finish()
manager.wait(2)
os.write(writer, b".")
os._exit(0)
