"""What one submission may use, as set by `c.Grading` in nbgrader_config.py, and the limits that the system enforces."""

import math
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

import psutil

from helpers.checks.notebook.manifest import CELL_SECONDS, TOTAL_SECONDS
from helpers.course.errors import CourseError

MB = 2**20


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = CELL_SECONDS
    total_seconds: float = TOTAL_SECONDS
    memory_mb: float = 2048
    output_mb: float = 5
    answer_mb: float = 16
    file_mb: float = 50
    disk_mb: float = 200
    submission_mb: float = 100
    confine: bool = True
    readable: tuple[str, ...] = ()

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Limits":
        known = [each.name for each in fields(cls)]
        for name, value in settings.items():
            if name not in known:
                raise CourseError(f"c.Grading.{name} is not a setting. The settings are: {', '.join(known)}.")
            if wanted := _wanted(name, value):
                raise CourseError(f"c.Grading.{name} = {value!r} in nbgrader_config.py must be {wanted}.")
        return cls(**{**settings, "readable": tuple(settings.get("readable", ()))})


def _wanted(name: str, value: Any) -> str:
    if name == "confine":
        return "" if isinstance(value, bool) else "True or False"
    if name == "readable":
        is_paths = isinstance(value, list | tuple) and all(isinstance(path, str) for path in value)
        return "" if is_paths else "a list of paths, each in quotes"
    is_amount = type(value) in (int, float) and math.isfinite(value) and 0 < value <= 10**6
    return "" if is_amount else "a positive number, at most a million"


MOST_OPEN_FILES = 128


def limit_memory(megabytes: float, *, for_good: bool) -> None:
    """Allow this much on top of what the libraries already take."""
    if sys.platform == "linux":
        import resource

        most = psutil.Process().memory_info().vms + int(megabytes * MB)
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(resource.RLIMIT_AS, (most, most if for_good else hard))


def limit_student(limits: Limits) -> None:
    with suppress(ImportError):  # Windows has no such limits; the worker's watch stands in for them.
        import resource

        limit_memory(limits.memory_mb, for_good=True)
        for kind, most in (
            (resource.RLIMIT_FSIZE, int(limits.file_mb * MB)),
            (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # The limit is lower already.
                resource.setrlimit(kind, (most, most))
