"""Counts the lines that each of the user's functions runs, through the interpreter's trace hook."""

from __future__ import annotations

import os
import sys
from collections import Counter
from types import CodeType, FrameType
from typing import Any, Callable

from .errors import is_users

Tracer = Callable[[FrameType, str, Any], Any]


def _label(frame: FrameType) -> str:
    """A comprehension or a lambda counts for the function that first runs it."""
    while frame.f_code.co_name.startswith("<") and frame.f_back and is_users(frame.f_back.f_code.co_filename):
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_code.co_name}"


class WorkCounter:
    def __init__(self) -> None:
        self._steps: Counter[str] = Counter()
        self._tracers: dict[CodeType, Tracer | None] = {}

    def count(self, run: Callable[[], None]) -> dict[str, int]:
        self._steps.clear()
        sys.settrace(self._enter)
        try:
            run()
        finally:
            sys.settrace(None)
        return dict(self._steps)

    def _enter(self, frame: FrameType, _event: str, _argument: object) -> Tracer | None:
        code = frame.f_code
        if code not in self._tracers:
            self._tracers[code] = self._tracer(_label(frame)) if is_users(code.co_filename) else None
        return self._tracers[code]

    def _tracer(self, label: str) -> Tracer:
        steps = self._steps

        def trace(_frame: FrameType, event: str, _argument: object) -> Tracer:
            if event == "line":
                steps[label] += 1
            return trace

        return trace
