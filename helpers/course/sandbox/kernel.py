"""Calls into Linux that Python does not wrap."""

import ctypes
import os
import signal
import struct

PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS = 1, 38
CAPABILITY_VERSION_3 = 0x20080522
CAP_DAC_READ_SEARCH = 1 << 2

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *args: int | bytes | ctypes.Array) -> int:
    result = getattr(_libc, function)(*(ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def give_up_privileges() -> None:
    """Drop every capability but root's right to read other users' files, which Landlock still limits."""
    header, sets = (
        ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION_3, 0)),
        ctypes.create_string_buffer(24),
    )
    call("capget", header, sets)
    kept = struct.unpack("6I", sets.raw)[0] & CAP_DAC_READ_SEARCH
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def die_with_parent() -> None:
    call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
