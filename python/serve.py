"""Serves runs of one module to clustersim. As a script, it puts the package beside it on the path."""

import sys

from clustersim.fork_server import serve

serve(sys.argv[1])
