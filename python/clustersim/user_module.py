"""Has the fork server run the `system` of a user's file, which is named by the server's second argument."""

from __future__ import annotations

import importlib.util
import os
import sys

from .ambient import replace_time, seed_entropy
from .errors import describe_error
from .fork_server import Channel
from .runtime import SystemSource, serve_run
from .system import System


def _load(path: str) -> SystemSource:
    spec = importlib.util.spec_from_file_location(os.path.splitext(os.path.basename(path))[0], path)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    sys.path.insert(1, os.path.dirname(path))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        described = describe_error(error)
        raise ImportError(f"{path} does not load: {described['message']} (at {described['place']})") from None
    source: SystemSource | None = getattr(module, "system", None)
    if source is None or not (isinstance(source, System) or callable(source)):
        raise ImportError(f"{path} does not define `system = clustersim.System(...)`")
    return source


replace_time()
seed_entropy(0)
_source = _load(sys.argv[2])


def greet() -> dict[str, object]:
    return {}


def run(first_line: str, channel: Channel) -> None:
    serve_run(first_line, channel, _source)
