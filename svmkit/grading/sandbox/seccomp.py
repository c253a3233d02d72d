"""A seccomp filter that allows only the system calls that computing and using files need.

What is left out matters most: sockets, new processes and programs, signals to others, tracing,
changes to a file's mode or owner, and raising a limit. A refused call fails; it does not kill.
"""

import ctypes
import errno
import os
import signal
import struct
import sys

# Each call's number on x86-64 and on AArch64, from the kernel's unistd headers.
# fmt: off
ALLOWED: dict[str, tuple[int, int | None]] = {
    # Open files
    "read": (0, 63), "write": (1, 64), "readv": (19, 65), "writev": (20, 66),
    "pread64": (17, 67), "pwrite64": (18, 68), "lseek": (8, 62), "close": (3, 57),
    "dup": (32, 23), "dup2": (33, None), "dup3": (292, 24), "pipe": (22, None),
    "pipe2": (293, 59), "fsync": (74, 82), "fdatasync": (75, 83), "ftruncate": (77, 46),
    # Paths, which Landlock and bubblewrap restrict
    "stat": (4, None), "lstat": (6, None), "fstat": (5, 80), "newfstatat": (262, 79),
    "statx": (332, 291), "access": (21, None), "faccessat": (269, 48), "faccessat2": (439, 439),
    "readlink": (89, None), "readlinkat": (267, 78), "getdents64": (217, 61),
    "getcwd": (79, 17), "chdir": (80, 49), "fchdir": (81, 50), "umask": (95, 166),
    "mkdir": (83, None), "mkdirat": (258, 34), "rmdir": (84, None), "unlink": (87, None),
    "unlinkat": (263, 35), "rename": (82, None), "renameat": (264, 38),
    # Memory and threads
    "brk": (12, 214), "mmap": (9, 222), "munmap": (11, 215), "mremap": (25, 216),
    "mprotect": (10, 226), "madvise": (28, 233),
    "futex": (202, 98), "rseq": (334, 293), "set_robust_list": (273, 99),
    "set_tid_address": (218, 96), "sched_yield": (24, 124), "sched_getaffinity": (204, 123),
    "exit": (60, 93), "exit_group": (231, 94),
    # Its own signals, clocks and waiting
    "rt_sigaction": (13, 134), "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139),
    "sigaltstack": (131, 132), "restart_syscall": (219, 128), "setitimer": (38, 103),
    "getitimer": (36, 102), "alarm": (37, None), "pause": (34, None),
    "clock_gettime": (228, 113), "clock_getres": (229, 114), "clock_nanosleep": (230, 115),
    "nanosleep": (35, 101), "gettimeofday": (96, 169), "time": (201, None), "times": (100, 153),
    "getrusage": (98, 165),
    "poll": (7, None), "ppoll": (271, 73), "select": (23, None), "pselect6": (270, 72),
    "epoll_create1": (291, 20),
    # Asking about itself
    "getpid": (39, 172), "gettid": (186, 178), "getppid": (110, 173), "getuid": (102, 174),
    "geteuid": (107, 175), "getgid": (104, 176), "getegid": (108, 177), "getrlimit": (97, 163),
    "uname": (63, 160), "sysinfo": (99, 179), "getrandom": (318, 278),
}
CONDITIONAL: dict[str, tuple[int, int | None]] = {
    "clone": (56, 220), "kill": (62, 129), "tgkill": (234, 131), "prlimit64": (302, 261),
    "ioctl": (16, 29), "fcntl": (72, 25), "open": (2, None), "openat": (257, 56),
}
# fmt: on
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column, AUDIT_ARCH

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_FIRST_RECENT_CALL = 424
_CLONE_THREAD = 0x10000
_IOCTLS = [0x5401, 0x541B, 0x5421, 0x5450, 0x5451]  # TCGETS, FIONREAD, FIONBIO, FIO(N)CLEX
_FCNTLS = [0, 1, 2, 3, 4, 1030]  # duplicating and flags; not F_SETOWN, which sends signals
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 1, 22, 38, 2

LIBC = ctypes.CDLL(None)

_INSTRUCTION = struct.Struct("HBBI")
_MY_ID = 0xA5A5A5A5  # stands for the process's number until that is known

Instruction = tuple[int, int, int, int]  # operation, jump if true, jump if false, operand


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def prctl(*args: int) -> bool:
    """Call ``prctl``, and tell whether it worked."""
    return LIBC.prctl(*map(ctypes.c_ulong, (*args, 0, 0, 0, 0)[:5])) == 0


def end_with_parent() -> None:
    """Have this process killed when its parent ends. A change of user undoes that."""
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def forgo_privileges() -> bool:
    """Promise never to gain privileges, as seccomp and Landlock both require."""
    return prctl(_PR_SET_NO_NEW_PRIVS, 1)


def restrict() -> bool:
    """Filter this process's system calls for good. Return False if the system cannot."""
    if not _PARTS:
        return False
    code = os.getpid().to_bytes(4, sys.byteorder).join(_PARTS)
    program = _Program(len(code) // _INSTRUCTION.size, code)
    return forgo_privileges() and prctl(_PR_SET_SECCOMP, _MODE_FILTER, ctypes.addressof(program))


def _assembled() -> list[bytes]:
    """Return this machine's filter, cut where the process's number goes."""
    if os.uname().machine not in _MACHINES or sys.maxsize < 2**32:
        return []
    instructions = _filter(*_MACHINES[os.uname().machine])
    code = b"".join(_INSTRUCTION.pack(*instruction) for instruction in instructions)
    return code.split(_MY_ID.to_bytes(4, sys.byteorder))


def _filter(column: int, architecture: int) -> list[Instruction]:
    allow = [(_RETURN, 0, 0, _ALLOW)]
    myself = _require(0, [_MY_ID])
    # Early Landlock lets a file that is opened without write access be truncated.
    opening = [os.O_RDONLY, *(m | t for m in (os.O_WRONLY, os.O_RDWR) for t in (0, os.O_TRUNC))]
    conditions = {
        "clone": _require(0, [_CLONE_THREAD], mask=_CLONE_THREAD),
        "kill": myself,
        "tgkill": myself,
        "prlimit64": _require(0, [0]) + _require(2, [0]) + _require(2, [0], high=True),
        "ioctl": _require(1, _IOCTLS),
        "fcntl": _require(1, _FCNTLS),
        "open": _require(1, opening, mask=os.O_ACCMODE | os.O_TRUNC),
        "openat": _require(2, opening, mask=os.O_ACCMODE | os.O_TRUNC),
    }
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, architecture),
        (_RETURN, 0, 0, _KILL),
        (_LOAD, 0, 0, _NUMBER),
    ]
    for name, numbers in (ALLOWED | CONDITIONAL).items():
        if (number := numbers[column]) is not None:
            body = allow if name in ALLOWED else conditions[name] + allow
            program += [(_IF_EQUAL, 0, len(body), number), *body]
    # Told that a recent call such as clone3 does not exist, the C library tries the older one.
    return [
        *program,
        (_IF_AT_LEAST, 0, 1, _FIRST_RECENT_CALL),
        (_RETURN, 0, 0, _FAIL | errno.ENOSYS),
        (_RETURN, 0, 0, _FAIL | errno.EPERM),
    ]


def _require(
    argument: int, values: list[int], *, mask: int = 0xFFFFFFFF, high: bool = False
) -> list[Instruction]:
    """Refuse the call unless one half of an argument, masked, is among `values`."""
    return [
        (_LOAD, 0, 0, _ARGUMENTS + 8 * argument + 4 * high),
        (_AND, 0, 0, mask),
        *((_IF_EQUAL, len(values) - i, 0, value) for i, value in enumerate(values)),
        (_RETURN, 0, 0, _FAIL | errno.EPERM),
    ]


_PARTS = _assembled()  # once, in the server
