"""The worker: it confines itself, then runs statements and calls as the marker sends them.

Once a student's code has run here, nothing that this process says is trusted. It holds no seed,
expected value or mark, and whatever it might forge the student could as well have returned.
"""

import contextlib
import os
import sys
import threading
import time
from typing import IO, Any

from svmkit.grading.check import wire
from svmkit.grading.check.messages import Kind, Reply, Request

MAX_FILE_BYTES = 16_000_000
MAX_OPEN_FILES = 64
#: After so long on one batch of messages, the marker gets to decide again what is run next.
BATCH_SECONDS = 0.1
_GOES_ON = (Kind.VALUE, Kind.RAISED, Kind.INVALID)
_UNCLEAN = Reply(Kind.STOPPED, "left something behind")


def main() -> None:
    """Serve on standard input and output, where there is no server to fork from."""
    reader, writer = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    serve(reader, writer)
    os._exit(0)


def serve(reader: IO[bytes], writer: IO[bytes]) -> None:
    """Take the settings, then answer each message until there are no more."""

    turn = threading.Lock()  # an answer may call from several threads

    def callback(call: Any) -> Reply:
        with turn:
            wire.send(writer, vars(Reply(Kind.CALLBACK, value=call)))
            return Reply.read(wire.receive(reader))

    with contextlib.suppress(EOFError):
        home = os.getcwd()
        wire.send(writer, {"layers": _confine(wire.receive(reader))})
        (opening,) = wire.receive(reader)["batch"]

        from svmkit.grading.sandbox.notebook import Notebook  # a mere probe never gets this far

        notebook = Notebook(home, **opening)
        wire.send(writer, vars(Reply(Kind.VALUE)))
        while True:
            batch, deadline = wire.receive(reader)["batch"], time.monotonic() + BATCH_SECONDS
            for message in batch:
                if "source" in message:
                    reply = notebook.run(**message)
                elif message:
                    reply = notebook.call(Request(**message), callback)
                else:
                    reply = Reply(Kind.VALUE, value=True) if notebook.is_clean() else _UNCLEAN
                more = reply.kind in _GOES_ON and time.monotonic() < deadline
                wire.send(writer, {**vars(reply), "more": more})
                if not more:
                    break


def _confine(settings: dict[str, Any]) -> list[str]:
    """Apply each layer that is wanted and that the system has, and return their names."""
    wanted, active = settings["layers"], []
    os.dup2(1, 2)  # standard error was only for failures to start
    if "limits" in wanted and _limit(settings["memory"], settings["seconds"]):
        active.append("limits")
    if {"user", "Landlock", "seccomp"} & {*wanted}:
        from svmkit.grading.sandbox import landlock, seccomp, user

        if "user" in wanted:
            active += ["user"] * user.restrict([*sys.path, __file__], os.getcwd())
            seccomp.end_with_parent()
        readable, listable, devices = settings["paths"]
        if "Landlock" in wanted and landlock.restrict(readable, listable, devices, os.getcwd()):
            active.append("Landlock")
        if "seccomp" in wanted and seccomp.restrict():
            active.append("seccomp")
    return active


def _limit(memory: int, seconds: float) -> bool:
    try:
        import resource
    except ImportError:
        return False
    for kind, most in [
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CPU, int(2 * seconds) + 1),  # only if the marker is gone
        (resource.RLIMIT_CORE, 0),
    ]:
        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(kind, (most, most))
    return True
