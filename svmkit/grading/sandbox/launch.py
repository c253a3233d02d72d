"""Starting and ending workers: forked from a warm server on Linux, and afresh elsewhere."""

import atexit
import contextlib
import functools
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection
from pathlib import Path
from typing import IO, Any

import psutil

from svmkit.grading.sandbox import folder, view
from svmkit.grading.sandbox.meter import family

_PATIENCE = 120  # seconds for a server to end its worker, however busy the machine
#: Any other import makes every later fork of a server slower, so it gets a second server.
_LIGHT = ("cvxopt", "numpy", "scipy", "svmkit.grading")


class SandboxError(RuntimeError):
    """The machinery around a student's code failed. It must never become a mark."""


class Launcher:
    """A process that holds one worker at a time. This kind is the worker itself."""

    reader: IO[bytes]
    writer: IO[bytes]

    def __init__(self) -> None:
        self.folder = os.path.realpath(tempfile.mkdtemp(prefix="svmkit-"))
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._line: socket.socket | None = None

    def start(self, preload: Collection[str]) -> None:
        """Start a worker, with `reader` and `writer` connected to it."""
        if "matplotlib.pyplot" in preload:
            os.mkdir(settings := view.environment(self.folder)["MPLCONFIGDIR"])
            for cache in _font_caches():
                shutil.copy(cache, settings)  # a copy, which no student can spoil for another
        command = view.command("svmkit.grading.sandbox.worker")
        if hasattr(socket, "AF_UNIX"):
            with self._connect() as theirs:
                self._run(command, stdin=theirs, stdout=theirs)
        else:
            self._run(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self.process.stdout
            assert self.process.stdin
            self.reader, self.writer = self.process.stdout, self.process.stdin

    def cut(self) -> None:
        """Make a read or a write that waits for the worker give up."""
        if self._line is None:
            return self._kill()
        with contextlib.suppress(OSError):
            self._line.shutdown(socket.SHUT_RDWR)

    def end(self, *, sealed: bool) -> None:
        """End the worker. `sealed` says that it could not have touched any other process."""
        self.close()

    def close(self) -> None:
        """End every process, and remove the folder."""
        self._kill()
        self.process.wait()
        self._hang_up()
        self.errors.close()
        folder.remove(self.folder)

    def last_words(self) -> str:
        """Return the end of what the process wrote while it failed to start."""
        self.errors.seek(0)
        lines = self.errors.read(100_000).decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it gave no reason"

    def _connect(self) -> socket.socket:
        """Open a line, and return the worker's end of it."""
        self._line, theirs = socket.socketpair()
        self._line.settimeout(None)
        theirs.settimeout(None)
        self.reader = open(self._line.fileno(), "rb", closefd=False)  # noqa: SIM115
        self.writer = open(self._line.fileno(), "wb", closefd=False)  # noqa: SIM115
        return theirs

    def _hang_up(self) -> None:
        self.cut()
        for stream in (self.reader, self.writer, self._line):
            with contextlib.suppress(OSError):
                if stream:
                    stream.close()

    def _kill(self) -> None:
        for process in family(self.process.pid) if self.process.poll() is None else ():
            with contextlib.suppress(psutil.Error):
                process.kill()

    def _run(self, command: list[str], **streams: Any) -> None:
        self.process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=view.environment(self.folder),
            stderr=self.errors,
            start_new_session=os.name == "posix",
            **streams,
        )


class _Server(Launcher):
    """A warm server, which goes back among the idle ones when its worker has ended."""

    def __init__(self, seen: view.View, wrapped: bool, light: bool) -> None:
        super().__init__()
        self.key, self.light = (os.getpid(), seen, wrapped), light
        command = view.command("svmkit.grading.sandbox.server")
        if wrapped:
            command = view.bubblewrap(shutil.which("bwrap") or "bwrap", seen, self.folder) + command
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.control.settimeout(_PATIENCE)
        with theirs:
            self._run(command, stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self, preload: Collection[str]) -> None:
        # A dead server shows as a silent worker.
        with self._connect() as theirs, contextlib.suppress(OSError):
            socket.send_fds(self.control, [json.dumps([*preload]).encode()], [theirs.fileno()])

    def end(self, *, sealed: bool) -> None:
        if not sealed:
            return self.close()
        try:
            ended = self.control.send(b"end") and self.control.recv(16) == b"ended"
        except OSError:
            ended = False
        if not ended:
            self.close()
            raise SandboxError("the process that starts workers was killed")
        self._hang_up()
        with _lock:
            _idle[self.light].append(self)

    def close(self) -> None:
        super().close()
        self.control.close()


_idle: dict[bool, list[_Server]] = {True: [], False: []}  # by whether they are light
_lock = threading.Lock()


@functools.cache
def _font_caches() -> list[Path]:
    """Return Matplotlib's list of the fonts here, which takes ten seconds to make on macOS."""
    import matplotlib.font_manager  # which makes it, if this user has none yet

    return [*Path(matplotlib.get_cachedir()).glob("fontlist-*.json")]


def can_fork() -> bool:
    """Tell whether workers can start warm. On macOS a fork is unsafe once NumPy is loaded."""
    return sys.platform == "linux" and hasattr(os, "fork")


def launcher(seen: view.View, preload: Collection[str], *, wrapped: bool) -> Launcher:
    """Return a launcher for one caller's use, inside bubblewrap if `wrapped`."""
    if not can_fork():
        return Launcher()
    light = all(module.startswith(_LIGHT) for module in preload)
    while server := _take_idle(light):
        if server.key == (os.getpid(), seen, wrapped) and server.process.poll() is None:
            return server
        if server.key[0] == os.getpid():
            server.close()
    return _Server(seen, wrapped, light)


@atexit.register
def close_idle() -> None:
    """End the servers that are waiting for work."""
    while server := _take_idle(light=True) or _take_idle(light=False):
        if server.key[0] == os.getpid():  # and not inherited from a parent that still uses it
            server.close()


def _take_idle(light: bool) -> _Server | None:
    with _lock:
        return _idle[light].pop() if _idle[light] else None
