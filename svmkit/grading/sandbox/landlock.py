"""Landlock: a process gives up its access to every file but those it names. Linux 5.13 or later."""

import ctypes
import os
import struct
from collections.abc import Iterable

from svmkit.grading.sandbox.seccomp import LIBC, forgo_privileges

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH = 1, 1
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_EDIT = _READ_FILE | _WRITE_FILE | _TRUNCATE
_WORK = _EDIT | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # later versions have 16


def restrict(
    readable: Iterable[str], listable: Iterable[str], devices: Iterable[str], folder: str
) -> bool:
    """Let this process write only in `folder` and to `devices`. Return False if it cannot."""
    version = _call(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    if version < 1:
        return False
    known = (1 << _RIGHTS_IN_VERSION.get(version, 16)) - 1
    ruleset = _call(_CREATE_RULESET, struct.pack("Q", known), 8, 0)
    if ruleset < 0:
        return False
    rules = [(path, _READ_FILE | (_READ_DIR if os.path.isdir(path) else 0)) for path in readable]
    rules += [(path, _READ_DIR) for path in listable]
    rules += [(path, _EDIT) for path in devices]
    try:
        added = all(
            _add(ruleset, path, rights & known) for path, rights in [*rules, (folder, _WORK)]
        )
        return added and forgo_privileges() and _call(_RESTRICT_SELF, ruleset, 0) == 0
    finally:
        os.close(ruleset)


def _add(ruleset: int, path: str, rights: int) -> bool:
    try:
        handle = os.open(path, os.O_PATH)
    except OSError:
        return True  # what cannot be reached needs no rule
    try:
        return _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0) == 0
    finally:
        os.close(handle)


def _call(*args: int | bytes) -> int:
    return LIBC.syscall(*(ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args))
