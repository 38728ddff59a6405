"""Runs a scenario from pytest, or from any other Python. It needs `node` on the path."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Union

_PROGRAM = Path(__file__).resolve().parents[2] / "dist" / "sim" / "bin" / "clustersim.js"
_BAD_INPUT = 2

AnyPath = Union[str, "os.PathLike[str]"]


class InputError(ValueError):
    """The scenario, an option or the system's file is wrong. Nothing was judged."""


@dataclass(frozen=True)
class Result:
    #: All that `clustersim run --json` prints.
    data: dict[str, Any] = field(repr=False)
    #: A shell command that runs it again.
    replay: str

    @property
    def verdict(self) -> str:
        return str(self.data["verdict"])

    @property
    def findings(self) -> list[dict[str, Any]]:
        return list(self.data["findings"])

    def assert_meets_expectation(self) -> None:
        """Passes if `clustersim run` exits with 0: the scenario's `expect` holds, and every fault fired."""
        __tracebackhide__ = True
        if not self.data["expectation"]["met"]:
            lines = list(self.data["expectation"]["problems"])
            for finding in self.findings:
                lines += [f"{finding['kind']}: {finding['message']}", *(f"  {line}" for line in finding["evidence"])]
            lines += ["Replay it, and add --out DIR to keep the trace and charts:", f"  {self.replay}"]
            raise AssertionError("\n".join(lines))


def simulate(
    scenario: AnyPath | Mapping[str, Any],
    *,
    variant: str | None = None,
    seed: int | None = None,
    set: Sequence[str] = (),
    system: AnyPath | None = None,
    python: AnyPath | None = None,
    scheduler_command: str | None = None,
    scheduler_timeout: str | None = None,
    invariants: AnyPath | None = None,
) -> Result:
    """Takes data, a path or a bundled name, and the flags of `clustersim run`.

    The system runs in the Python that `CLUSTERSIM_PYTHON` names, or else in this one.
    """
    if isinstance(set, str):
        raise InputError('"set" is not a list. Write, for example, set=["cluster.workers.0.count=8"].')
    flags = [
        ("variant", variant),
        ("seed", seed),
        *(("set", assignment) for assignment in set),
        ("system", system),
        ("python", python or os.environ.get("CLUSTERSIM_PYTHON") or sys.executable),
        ("scheduler-command", scheduler_command),
        ("scheduler-timeout", scheduler_timeout),
        ("invariants", invariants),
    ]
    if isinstance(scenario, Mapping):
        source, text = "-", json.dumps({"version": 1, **scenario}, default=os.fspath, allow_nan=False)
    else:
        source, text = os.fspath(scenario), ""
    words = ["run", source, *(f"--{name}={value}" for name, value in flags if value is not None)]
    run = subprocess.run(["node", str(_PROGRAM), *words, "--json"], input=text, capture_output=True, encoding="utf-8")
    if run.returncode == _BAD_INPUT:
        raise InputError(run.stderr.strip())
    if run.returncode not in (0, 1) or not run.stdout:
        raise RuntimeError(f"clustersim ended with status {run.returncode}:\n{run.stderr}")
    # What the system printed.
    sys.stderr.write(run.stderr)
    command = shlex.join(["npx", "clustersim", *words])
    return Result(json.loads(run.stdout), f"printf %s {shlex.quote(text)} | {command}" if text else command)
