"""Limits the system calls that a process can make. See the Linux manual page seccomp(2).

What is not listed fails with "Operation not permitted": new processes, sockets, signals to others, tracing, and
changes to a file's owner, mode or times.
"""

import ctypes
import errno
import os
import struct
import sys

from helpers.course.sandbox import syscalls
from helpers.course.sandbox.kernel import call

PR_SET_SECCOMP, MODE_FILTER = 22, 2
LOAD, AND, JUMP_IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
ALLOW, FAIL = 0x7FFF0000, 0x00050000
NUMBER, PROCESSOR, ARGUMENTS = 0, 4, 16
CLONE_THREAD, SOCK_STREAM = 0x10000, 1
# Duplicating, flags and record locks; not F_SETOWN or leases, which reach other processes.
FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 6, 1030)
# TCGETS, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
IOCTL_REQUESTS = (0x5401, 0x541B, 0x5421, 0x5450, 0x5451)

Instruction = tuple[int, int, int, int]


def restrict() -> None:
    processor = os.uname().machine
    if processor not in syscalls.PROCESSORS or sys.maxsize < 2**32:
        raise OSError(errno.ENOSYS, f"no table of system calls for {processor}")
    program = _program(processor, os.getpid())
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    call("prctl", PR_SET_SECCOMP, MODE_FILTER, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def _program(processor: str, pid: int) -> list[Instruction]:
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    opening = (0, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
    guards = {
        "open": _only_if(1, opening, os.O_ACCMODE | os.O_TRUNC),
        "openat": _only_if(2, opening, os.O_ACCMODE | os.O_TRUNC),
        "clone": _only_if(0, [CLONE_THREAD], CLONE_THREAD),
        "clone3": [_give(FAIL | errno.ENOSYS)],  # Its flags cannot be read; the C library then uses clone.
        "kill": _only_if(0, [pid]),
        "tgkill": _only_if(0, [pid]),
        "prlimit64": _only_if(0, [0]),
        "fcntl": _only_if(1, FCNTL_COMMANDS),
        "ioctl": _only_if(1, IOCTL_REQUESTS),
        "socketpair": _only_if(1, [SOCK_STREAM], 0xF),  # For asyncio. A stream cannot be sent to another address.
    }
    verdicts = {number: [_give(ALLOW)] for number in syscalls.numbers(syscalls.HARMLESS, processor).values()}
    verdicts |= {number: guards[name] for name, number in syscalls.numbers(syscalls.GUARDED, processor).items()}
    refuse = _give(FAIL | errno.EPERM)
    program = [(LOAD, 0, 0, PROCESSOR), (JUMP_IF_EQUAL, 1, 0, syscalls.PROCESSORS[processor][1]), refuse]
    program.append((LOAD, 0, 0, NUMBER))
    for number, verdict in verdicts.items():
        program += [(JUMP_IF_EQUAL, 0, len(verdict), number), *verdict]
    return [*program, refuse]


def _only_if(argument: int, values: list[int] | tuple[int, ...], mask: int = 0xFFFFFFFF) -> list[Instruction]:
    tests = [(JUMP_IF_EQUAL, len(values) - place, 0, value) for place, value in enumerate(values)]
    return [(LOAD, 0, 0, ARGUMENTS + 8 * argument), (AND, 0, 0, mask), *tests, _give(FAIL | errno.EPERM), _give(ALLOW)]


def _give(verdict: int) -> Instruction:
    return (RETURN, 0, 0, verdict)
