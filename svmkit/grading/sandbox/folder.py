"""The folder that a student's code works in, which may afterwards hold anything."""

import contextlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Mapping

MAX_BYTES = 100_000_000
MAX_ENTRIES = 1_000
MAX_THREADS = 100
_UNTOUCHED = 0  # the date that `fill` gives a folder which it leaves empty

#: Each path's size, and when it was changed.
Listing = dict[str, tuple[int, int]]


def listing(folder: str) -> Listing:
    """List a folder, as far as one entry past the limit. A closed part counts as too large."""
    found: Listing = {}
    pending = [folder]
    try:
        while pending:
            with contextlib.suppress(FileNotFoundError), os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                        found[entry.path] = 0, 0
                    else:
                        status = entry.stat(follow_symlinks=False)
                        found[entry.path] = status.st_size, status.st_mtime_ns
                    if len(found) > MAX_ENTRIES:
                        return found
    except OSError:
        found[folder] = MAX_BYTES + 1, 0
    return found


def seems_empty(folder: str) -> bool:
    """Tell quickly that nothing has been put in a folder. Its owner could forge that."""
    try:
        return os.stat(folder).st_mtime_ns == _UNTOUCHED
    except OSError:
        return False


def excess(threads: int, files: Listing) -> str:
    """Say, to follow "It", what a worker has too much of, or nothing."""
    if threads > MAX_THREADS:
        return f"started more than {MAX_THREADS} threads"
    if len(files) > MAX_ENTRIES or _size(files) > MAX_BYTES:
        return "wrote too much to disk"
    return ""


def lacks_room(folder: str, total: int | None = None) -> bool:
    """Tell whether the disk is full, or could not let the folder grow to `total` bytes."""
    if excess(0, files := listing(folder)):
        return False  # the code in the folder is what filled it
    try:
        # A quota, or a disk with no more room for names, shows only to one who tries.
        if total:
            with tempfile.TemporaryFile(dir=os.path.dirname(folder), buffering=0) as trial:
                trial.write(bytes(100_000))
        return shutil.disk_usage(folder).free < (total - _size(files) if total else 1_000_000)
    except OSError:
        return True


def fill(folder: str, files: Mapping[str, bytes]) -> str:
    """Write files, by their paths from a notebook's folder, and return where that is.

    It is nested as deep as the ``../`` in those paths need. No student's code has run here yet.
    """
    depth = max((name.split("/").count("..") for name in files), default=0)
    start = os.path.join(folder, *["notebook"] * depth)
    os.makedirs(start, exist_ok=True)
    for name, data in files.items():
        path = os.path.normpath(os.path.join(start, name))
        # Only a path that climbs out and back in again can collide with another.
        with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as stream:
                stream.write(data)
    if not os.listdir(folder):
        with contextlib.suppress(OSError):
            os.utime(folder, ns=(_UNTOUCHED, _UNTOUCHED))
    owner = os.stat(folder)
    if files and hasattr(os, "geteuid") and owner.st_uid != os.geteuid():
        for path in listing(folder):
            os.chown(path, owner.st_uid, owner.st_gid)
    return start


def _size(files: Listing) -> int:
    return sum(size for size, _ in files.values())


def empty(folder: str) -> None:
    """Delete all that is in the folder. Unlike `shutil.rmtree`, this copes with any depth."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            os.chmod(entry, 0o700)
            for child in list(os.scandir(entry)):
                if child.is_dir(follow_symlinks=False):
                    os.chmod(child, 0o700)
                os.rename(child, os.path.join(folder, uuid.uuid4().hex))
            os.rmdir(entry)


def remove(folder: str) -> None:
    """Delete the folder, as far as that is possible."""
    with contextlib.suppress(OSError):
        empty(folder)
        os.rmdir(folder)
