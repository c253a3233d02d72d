"""Plain data as JSON, the only thing that passes between the marker and a student's code.

Nothing is pickled, so decoding runs no code, whoever wrote the bytes.
"""

import json
import math
import numbers
import struct
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from decimal import Decimal
from typing import IO, Any

import numpy as np

MAX_MESSAGE_BYTES = 16_000_000
MAX_ITEMS = 1_000_000
_HEADER = struct.Struct("!I")
_CONTAINERS = {"tuple": tuple, "set": set, "frozenset": frozenset}


class NotPlainError(ValueError):
    """A value is too large, or is not made of numbers, text, arrays and containers."""


def encode(value: Any, functions: list[Any] | None = None, limit: int = MAX_ITEMS) -> Any:
    """Return `value` in a form that JSON can hold and `decode` can rebuild.

    A generator becomes a list. A function stays behind in `functions`, and its index travels.
    """
    entries = characters = widest = 0

    def spend(items: int, width: int = 0) -> None:
        nonlocal entries, characters, widest
        entries += items
        if width:
            characters, widest = characters + items * width, max(widest, width)
        # Made into an array, every entry would be as wide as the longest string.
        if entries + characters > limit or entries * widest > 20 * MAX_ITEMS:
            raise NotPlainError(f"something with more than {limit:,} entries")

    def walk(item: Any) -> Any:
        kind = type(item)  # the usual ones first, since asking an abstract class is slow
        if kind is np.ndarray and item.dtype.kind in "biufc":
            spend(1 + (item.size or _extent(item.shape)))
            return {"array": _encode_array(item)}
        spend(1, len(item) if isinstance(item, str) else 0)
        if kind is float or item is None or isinstance(item, (bool, str)):
            return item
        if kind is list or kind is tuple:
            parts = [walk(entry) for entry in item]
            return parts if kind is list else {"tuple": parts}
        if kind is np.float64:
            return float(item)
        if isinstance(item, np.bool_):
            return bool(item)
        if isinstance(item, numbers.Integral):
            return int(item) if abs(int(item)) < 10**300 else float("inf")
        if isinstance(item, numbers.Real | Decimal):
            return float(item)
        if callable(item) and functions is not None:
            functions.append(item)
            return {"function": len(functions) - 1}
        if hasattr(item, "toarray"):  # a SciPy sparse matrix
            spend(_extent(item.shape))
            return {"sparse": _encode_array(item.toarray())}
        if isinstance(item, Mapping):
            return {"dict": [[walk(key), walk(entry)] for key, entry in item.items()]}
        if isinstance(item, complex) or hasattr(item, "__array__") or hasattr(item, "typecode"):
            array = np.asarray(item)  # NumPy's and pandas' types, and CVXOPT's matrix
            spend(_extent(array.shape), array.itemsize // 4 if array.dtype.kind == "U" else 0)
            if array.dtype.kind not in "biufcU":
                return walk(array.tolist()) if array.ndim else walk(float(array))
            return {"array": _encode_array(array)}
        if isinstance(item, Iterable):
            parts = [walk(entry) for entry in item]
            if isinstance(item, Set):
                return {"frozenset" if isinstance(item, Hashable) else "set": parts}
            return {"tuple": parts} if isinstance(item, tuple) else parts
        raise NotPlainError(f"an object of type {type(item).__name__}")

    try:
        return walk(value)
    except RecursionError:
        raise NotPlainError("something nested without end") from None


def decode(data: Any, function: Callable[[int], Any] | None = None, depth: int = 0) -> Any:
    """Rebuild what `encode` was given; raise `NotPlainError` for anything it cannot have made.

    `function` supplies a stand-in for the function with a given index.
    """
    if depth > 50:
        raise NotPlainError("something nested more than 50 deep")
    if isinstance(data, list):
        return [decode(entry, function, depth + 1) for entry in data]
    if not isinstance(data, dict):
        return data
    try:
        ((kind, content),) = data.items()
        if kind == "array":
            return _decode_array(*content)
        if kind == "function" and function:
            return function(content)
        if kind == "sparse":
            from scipy.sparse import csr_array

            return csr_array(_decode_array(*content))
        entries = decode(content, function, depth + 1)
        return dict(entries) if kind == "dict" else _CONTAINERS[kind](entries)
    except (ValueError, TypeError, LookupError, SyntaxError, OverflowError) as error:
        raise NotPlainError("something that is not plain data") from error


def checked(data: Any, limit: int = MAX_ITEMS) -> Any:
    """Decode what a student's process sent, which may not have kept to the limits."""
    value = decode(data)
    encode(value, limit=limit)
    return value


def _extent(shape: Iterable[int]) -> int:
    # An empty array can claim any other dimension for free, and `tolist` would pay for it.
    return math.prod([max(size, 1) for size in shape])


def _encode_array(array: np.ndarray) -> list[Any]:
    return [array.dtype.str, list(array.shape), b2a_base64(array.tobytes(), newline=False).decode()]


def _decode_array(dtype: str, shape: list[int], content: str) -> np.ndarray:
    if (kind := np.dtype(dtype)).kind not in "biufcU" or _extent(shape[:64]) > MAX_ITEMS:
        raise ValueError(dtype, shape)
    return np.frombuffer(a2b_base64(content), kind).reshape(shape).copy()


def send(stream: IO[bytes], message: dict[str, Any] | str) -> None:
    """Write one message, which may be JSON already, preceded by its length."""
    body = (message if isinstance(message, str) else json.dumps(message)).encode()
    stream.write(_HEADER.pack(len(body)) + body)
    stream.flush()


def receive(stream: IO[bytes]) -> dict[str, Any]:
    """Read one message; raise `EOFError` if the stream has ended or holds anything else."""
    try:
        (size,) = _HEADER.unpack(stream.read(_HEADER.size))
        message = json.loads(stream.read(size)) if size <= MAX_MESSAGE_BYTES else None
    except (struct.error, ValueError, RecursionError) as error:
        raise EOFError from error
    if not isinstance(message, dict):
        raise EOFError
    return message
