"""Limits on memory and files that the operating system enforces, where it has them."""

import sys
from contextlib import suppress

import psutil

from helpers.course.sandbox.limits import MB, Limits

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
