"""Limits the system calls that a process can make. See the Linux manual page seccomp(2).

What is not listed fails with "Operation not permitted": new processes, sockets, signals to others, tracing, and
changes to a file's owner, mode or times.
"""

import ctypes
import errno
import os
import struct
import sys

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

# The system calls that are allowed, each as name:number on x86-64:number on AArch64.
# Files, as far as Landlock lets them be opened.
FILES = """
    read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 close:3:57 lseek:8:62 stat:4:-
    fstat:5:80 lstat:6:- newfstatat:262:79 statx:332:291 statfs:137:43 fstatfs:138:44 access:21:-
    faccessat:269:48 faccessat2:439:439 readlink:89:- readlinkat:267:78 getdents64:217:61 getcwd:79:17
    chdir:80:49 fchdir:81:50 mkdir:83:- mkdirat:258:34 rmdir:84:- unlink:87:- unlinkat:263:35 rename:82:-
    renameat:264:38 renameat2:316:276 ftruncate:77:46 fsync:74:82 fdatasync:75:83 umask:95:166 dup:32:23
    dup2:33:- dup3:292:24 pipe:22:- pipe2:293:59
"""
# Memory and threads.
MEMORY = """
    mmap:9:222 mprotect:10:226 munmap:11:215 mremap:25:216 madvise:28:233 msync:26:227 brk:12:214 futex:202:98
    set_robust_list:273:99 rseq:334:293 sched_yield:24:124 sched_getaffinity:204:123 exit:60:93
    exit_group:231:94
"""
# Waiting, time and its own signals.
WAITING = """
    select:23:- pselect6:270:72 poll:7:- ppoll:271:73 epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232:-
    epoll_pwait:281:22 eventfd2:290:19 sendto:44:206 recvfrom:45:207 getsockname:51:204 nanosleep:35:101
    clock_nanosleep:230:115 clock_gettime:228:113 clock_getres:229:114 gettimeofday:96:169 time:201:-
    times:100:153 alarm:37:- pause:34:- getitimer:36:102 setitimer:38:103 rt_sigaction:13:134
    rt_sigprocmask:14:135 rt_sigreturn:15:139 sigaltstack:131:132 restart_syscall:219:128
"""
# Facts about itself.
FACTS = """
    getpid:39:172 getppid:110:173 gettid:186:178 getuid:102:174 geteuid:107:175 getgid:104:176 getegid:108:177
    getrlimit:97:163 getrusage:98:165 getrandom:318:278 getcpu:309:168 sysinfo:99:179 uname:63:160
"""
# Allowed only with certain arguments.
GUARDED = """
    open:2:- openat:257:56 clone:56:220 clone3:435:435 kill:62:129 tgkill:234:131 prlimit64:302:261 fcntl:72:25
    ioctl:16:29 socketpair:53:199
"""
HARMLESS = FILES + MEMORY + WAITING + FACTS

# For each processor: its column above, and the number by which the kernel knows it.
PROCESSORS = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}

Instruction = tuple[int, int, int, int]


def restrict() -> None:
    processor = os.uname().machine
    if processor not in PROCESSORS or sys.maxsize < 2**32:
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
    verdicts = {number: [_give(ALLOW)] for number in _numbers(HARMLESS, processor).values()}
    verdicts |= {number: guards[name] for name, number in _numbers(GUARDED, processor).items()}
    refuse = _give(FAIL | errno.EPERM)
    program = [(LOAD, 0, 0, PROCESSOR), (JUMP_IF_EQUAL, 1, 0, PROCESSORS[processor][1]), refuse]
    program.append((LOAD, 0, 0, NUMBER))
    for number, verdict in verdicts.items():
        program += [(JUMP_IF_EQUAL, 0, len(verdict), number), *verdict]
    return [*program, refuse]


def _only_if(argument: int, values: list[int] | tuple[int, ...], mask: int = 0xFFFFFFFF) -> list[Instruction]:
    tests = [(JUMP_IF_EQUAL, len(values) - place, 0, value) for place, value in enumerate(values)]
    return [(LOAD, 0, 0, ARGUMENTS + 8 * argument), (AND, 0, 0, mask), *tests, _give(FAIL | errno.EPERM), _give(ALLOW)]


def _give(verdict: int) -> Instruction:
    return (RETURN, 0, 0, verdict)


def _numbers(table: str, processor: str) -> dict[str, int]:
    column = PROCESSORS[processor][0]
    rows = (entry.split(":") for entry in table.split())
    return {row[0]: int(row[column]) for row in rows if row[column] != "-"}
