"""Write a file so that it is either the old one or the new one, whenever the program dies."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]
PARTIAL = ".svmkit-partial"


@contextmanager
def replacing(
    path: FilePath, *, private: bool = False, derived: bool = False
) -> Iterator[BinaryIO]:
    """Yield a stream whose contents replace `path` if the block ends without an error.

    A private file can be read only by its owner. A derived one is made again by the next run, so
    it is not worth waiting for the disk to guard it against a power cut.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device: never replace it
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(path).resolve() if os.path.islink(path) else Path(path).absolute()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
    partial = target.with_name(f".{secrets.token_hex(8)}{PARTIAL}")
    mode = 0o600 if private else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            if not derived:
                stream.flush()
                os.fsync(stream.fileno())
        if not private and target.exists():
            shutil.copymode(target, partial)
        os.replace(partial, target)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_atomically(
    path: Path, data: bytes, *, private: bool = False, derived: bool = False
) -> None:
    """Replace `path` with `data`, unless it holds that already."""
    if not (path.is_file() and path.read_bytes() == data):
        with replacing(path, private=private, derived=derived) as stream:
            stream.write(data)
