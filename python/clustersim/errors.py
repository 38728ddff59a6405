"""Turns an exception into the protocol's `error`."""

from __future__ import annotations

import functools
import os
import sysconfig
import traceback

_PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep
_STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
_FRAMES_SHOWN = 12


@functools.cache
def is_users(filename: str) -> bool:
    """Installed packages count as the user's: the system under test may be one."""
    is_standard = filename.startswith(_STANDARD_LIBRARY) and "-packages" not in filename
    return not (is_standard or filename.startswith(("<", _PACKAGE_FOLDER)))


def _place(frame: traceback.FrameSummary) -> str:
    return f"{os.path.basename(frame.filename)}:{frame.lineno}"


def describe_error(error: BaseException) -> dict[str, object]:
    every_frame = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in every_frame if is_users(frame.filename)] or every_frame
    # A bare `assert` has no text, so its line stands in.
    text = str(error) or (frames[-1].line if frames else "")
    return {
        "message": f"{type(error).__name__}: {text}",
        "place": _place(frames[-1]) if frames else None,
        "traceback": [f"{_place(frame)} in {frame.name}: {frame.line}" for frame in frames[-_FRAMES_SHOWN:]],
    }
