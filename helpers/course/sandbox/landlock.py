"""Limits the files that a process can open. See the Linux manual page landlock(7)."""

import os
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress

from helpers.course.sandbox.kernel import call

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PATH_BENEATH = 1
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_REG, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14

READ = READ_FILE | READ_DIR
WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER | TRUNCATE
OF_FILES = READ_FILE | WRITE_FILE | TRUNCATE


def restrict(rules: Iterable[tuple[str, int]]) -> None:
    """Allow this process only these rights beneath these paths, for good."""
    version = call("syscall", CREATE_RULESET, 0, 0, 1)
    handled = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    ruleset = call("syscall", CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for path, rights in rules:
        # A path that cannot be opened or given a rule stays forbidden.
        with suppress(OSError):
            _allow(ruleset, path, rights & handled)
    call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    target = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= OF_FILES
        call("syscall", ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
    finally:
        os.close(target)
