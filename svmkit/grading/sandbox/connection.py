"""The marker's end of one worker: send a message, and wait for the reply within limits."""

import json
import math
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from svmkit.grading.check import wire
from svmkit.grading.check.calls import out_of_time
from svmkit.grading.check.messages import Callback, Kind, Reply, Request
from svmkit.grading.sandbox.launch import SandboxError, launcher
from svmkit.grading.sandbox.meter import TICK, Meter
from svmkit.grading.sandbox.view import DEVICES, View

ENDED = Reply(Kind.STOPPED, "ended the Python process")
#: Seconds by the clock after which a machine that gives a worker no time is the one at fault.
PATIENCE = 600


class Connection:
    """A running worker. After a reply that says that it was stopped, it can only be closed.

    A worker may stop reading or writing at any byte, so a thread watches, and cuts the line.

    Parameters
    ----------
    seen
        What it may read.
    layers
        The layers of confinement to try. The attribute of this name has those that took hold.
    memory, seconds
        Its limits, in bytes and in seconds for its whole life.
    preload
        Modules to import before it is confined, which a server does for all its workers.
    """

    def __init__(
        self,
        seen: View,
        layers: Collection[str],
        *,
        memory: int,
        seconds: float,
        preload: Collection[str] = (),
    ) -> None:
        self.layers: tuple[str, ...] = ()
        self._launcher = launcher(seen, preload, wrapped="bubblewrap" in layers)
        self._launcher.start(preload)
        self.folder = self._launcher.folder
        self._meter: Meter | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._heard = time.monotonic()
        # What the message in hand may take, on the meter and by the clock. None: there is none.
        self._limits: tuple[float, float] | None = (math.inf, self._heard + PATIENCE)
        self._cut = self._more = False
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()
        paths = seen.readable, seen.listable, DEVICES
        settings = {"layers": [*layers], "paths": paths, "memory": memory, "seconds": seconds}
        try:
            if not (hello := self._exchange(settings)):
                raise SandboxError(f"a worker did not start: {self._launcher.last_words()}")
        except BaseException:
            self.close()
            raise
        self.layers = tuple(layer for layer in layers if layer in ("bubblewrap", *hello["layers"]))
        sealed = "seccomp" in self.layers
        self.meter = Meter(self._launcher.process.pid, self.folder, memory, sealed=sealed)
        self._limits, self._meter = None, self.meter

    def ask(self, message: dict[str, Any], seconds: float) -> Reply:
        """Send a message and return the reply, or why there is none."""
        return next(self.ask_many([message], [seconds]))

    def ask_many(
        self,
        messages: Sequence[dict[str, Any] | Request],
        seconds: Sequence[float],
        callback: Callback | None = None,
    ) -> Iterator[Reply]:
        """Send messages in one go, since a round trip costs more than most statements and calls.

        Each has its own limit. The worker answers the first, and more for as long as that is
        quick. Take all the replies before asking again.
        """
        texts = (m.text if isinstance(m, Request) else json.dumps(m) for m in messages)
        message: str | None = f'{{"batch": [{", ".join(texts)}]}}'
        for allowed in seconds:
            reply, message = self._wait(message, allowed, callback), None
            yield reply
            if reply.kind is Kind.STOPPED or not self._more:
                return

    def close(self) -> None:
        """End the worker and all that it started."""
        with self._lock:
            self._closed.set()
        self._launcher.end(sealed="seccomp" in self.layers)
        self._watcher.join()

    def _wait(self, message: str | None, seconds: float, callback: Callback | None) -> Reply:
        meter, self._heard = self.meter, time.monotonic()
        limit = meter.seconds + seconds
        self._limits = limit, self._heard + PATIENCE + seconds
        try:
            reply = self._reply(message)
            while callback and reply.kind is Kind.CALLBACK and not self._cut:
                before = time.thread_time()
                value = callback(reply.value)
                with self._lock:
                    # The least charge keeps a loop that naps between its calls from running free.
                    meter.seconds += max(time.thread_time() - before, 2e-4)
                self._heard = time.monotonic()
                reply = self._reply(vars(value))
        finally:
            with self._lock:
                self._limits = None
        if not self._cut:
            return reply
        if meter.excess or meter.seconds > limit:
            return Reply(Kind.STOPPED, meter.excess or out_of_time(seconds))
        raise SandboxError("this machine is too busy to run the code")

    def _reply(self, message: dict[str, Any] | str | None) -> Reply:
        if (heard := self._exchange(message)) is None:
            return ENDED
        self._more = heard.get("more") is True
        return Reply.read(heard)

    def _exchange(self, message: dict[str, Any] | str | None) -> dict[str, Any] | None:
        try:
            if message is not None:
                wire.send(self._launcher.writer, message)
            return wire.receive(self._launcher.reader)
        except (OSError, EOFError):
            return None

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            with self._lock:
                if self._closed.is_set():
                    return
                now, meter, limits = time.monotonic(), self._meter, self._limits
                if meter:
                    meter.sample(waiting=limits is not None and now - self._heard >= TICK / 10)
                if limits and (
                    now > limits[1] or (meter and (meter.excess or meter.seconds > limits[0]))
                ):
                    self._cut = True
                    self._launcher.cut()
                    return
