"""Imports Dask under the virtual clock, for the fork server."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..ambient import replace_time, seed_entropy
from ..fork_server import Channel
from ..runtime import serve_run

OLDEST = "2022.11.1"
NEWEST = "2026.8.0"


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _import_dask() -> str:
    """The user's own settings of Dask are left out, so that a scenario means the same on any machine."""
    try:
        import dask

        dask.config.refresh(paths=[], env={})
        import distributed
    except Exception as error:
        raise ImportError(f"Dask's `distributed` does not import: {error}") from None
    version = str(distributed.__version__)
    if not _numbers(OLDEST) <= _numbers(version) <= _numbers(NEWEST):
        raise ImportError(f"it has distributed {version}, and clustersim runs only {OLDEST} to {NEWEST}")
    return version


replace_time()
seed_entropy(0)
_version = _import_dask()

import dask  # noqa: E402

from .patches import apply_patches  # noqa: E402
from .programs import dask_system  # noqa: E402

apply_patches()


def _setting_names(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """A name that ends in a dot stands for a table whose keys are the user's to choose."""
    for key, value in settings.items():
        if not isinstance(value, Mapping):
            yield f"{prefix}{key}"
        elif not value or key == "default-task-durations":
            yield f"{prefix}{key}."
        else:
            yield from _setting_names(value, f"{prefix}{key}.")


def greet() -> dict[str, object]:
    renamed = [old for old, new in dask.config.deprecations.items() if new]
    return {"version": _version, "settings": [*_setting_names(dask.config.config), *renamed]}


def run(first_line: str, channel: Channel) -> None:
    serve_run(first_line, channel, dask_system)
