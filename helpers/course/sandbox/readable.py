"""Which files the sandbox may read: Python, its libraries and the student package, and nothing of the course."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

import helpers

PACKAGE = Path(helpers.__file__).resolve().parent
# All of the package that students get, in the zip and in the sandbox.
STUDENT_PACKAGE = ("__init__.py", "checks", "datasets", "plots", "stats")
INSTRUCTORS_ONLY = tuple(
    sorted({path.stem for path in PACKAGE.iterdir() if path.name not in STUDENT_PACKAGE} - {"__pycache__"})
)
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
SYSTEM_FILES = [
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu",
]
OWN_PROCESS = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")


def library_path() -> list[str]:
    """Return this process's import path without the folders that hold a project and no installed libraries."""
    homes = {Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_config_var("DESTSHARED") or sys.base_prefix)}
    homes |= {Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())}
    homes |= {Path(sys.base_prefix, "DLLs"), Path(sysconfig.get_path("stdlib"), "lib-dynload")}
    homes |= {Path(spec.origin).parents[1] for spec in map(find_spec, ("numpy", "pandas")) if spec and spec.origin}
    homes = {home.resolve() for home in homes}
    folders = (Path(entry).resolve() for entry in sys.path if entry)
    return [str(folder) for folder in folders if folder in homes or folder.name in ("site-packages", "dist-packages")]


def allowed(secret: Iterable[str], extra: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the paths that may be read with all beneath them, and the folders that may only be listed."""
    prefixes = {sys.prefix, sys.base_prefix}
    libraries = _resolved([*SYSTEM_LIBRARIES, *(os.path.join(prefix, "lib") for prefix in prefixes)])  # noqa: PTH118
    importable = _resolved([*sys.path, PACKAGE])
    zones = (Path(prefix, "share", "zoneinfo") for prefix in prefixes)
    # Another Python on this machine may have the course installed too.
    copies = {PACKAGE, *(folder / "helpers" for folder in importable)}
    copies.update(copy for folder in libraries for copy in folder.glob("python*/*-packages/helpers"))
    hidden = _resolved([*secret, *(copy / name for copy in copies for name in INSTRUCTORS_ONLY)])
    roots = libraries | importable | _resolved([*SYSTEM_FILES, *zones, *extra])
    readable = {path for root in roots for path in _around(root, hidden)}
    outermost = [str(path) for path in readable if readable.isdisjoint(path.parents)]
    return outermost, [str(folder) for folder in importable - readable - hidden]


def _resolved(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths if os.access(path, os.F_OK)}


def _around(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield the paths that cover `root` but for the hidden ones, since Landlock can only allow."""
    if root in hidden:
        return
    if not (inside := {path for path in hidden if path.is_relative_to(root)}):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _around(child, inside)
