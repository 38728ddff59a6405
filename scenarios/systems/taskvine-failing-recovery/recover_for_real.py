"""The same loop without clustersim. Run it in an empty folder, in a network namespace that has only loopback."""

import os
import subprocess
import sys

import ndcctools.taskvine as vine

environment = dict(os.environ)
manager = vine.Manager(port=9123)
program = os.path.join(os.path.dirname(sys.executable), "vine_worker")
command = [program, "--cores=1", "--single-shot", "127.0.0.1", "9123"]
runs = os.path.abspath("runs")

table = manager.declare_temp()
make = vine.Task(f"echo >> {runs}; test $(wc -l < {runs}) = 1 && echo table > out")
make.add_output(table, "out")
manager.submit(make)
first = subprocess.Popen(command, env=environment)
manager.wait()
first.terminate()
first.wait()
manager.wait(1)

read = vine.Task("cat in")
read.add_input(table, "in")
manager.submit(read)
subprocess.Popen(command, env=environment)
returned = manager.wait(20)
with open(runs) as lines:
    print(f"came back: {returned is not None}; runs of the producer: {len(lines.readlines())}")
