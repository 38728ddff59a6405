"""Serves runs of one module to clustersim. As a script, it puts the package beside it on the path."""

import os
import sys

from clustersim.fork_server import serve

try:
    serve(sys.argv[1])
except BrokenPipeError:
    # clustersim was stopped. An ordinary exit would try to flush the pipe again.
    os._exit(1)
