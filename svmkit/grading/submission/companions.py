"""The files that came with a notebook: modules that it imports, and data that it reads."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from svmkit.grading.errors import Unmarkable
from svmkit.grading.submission.reading import read_submission
from svmkit.grading.tasks import EXERCISES_PACKAGE

MAX_FILES = 500  # and folders
MAX_FILE_BYTES = 16_000_000
MAX_BYTES = 50_000_000
MAX_LEVELS_UP = 3
CODE = (".py", ".ipynb", ".ipy")

#: The worker and the checks rely on these, so no file of a student's may stand in for one.
_RESERVED = {"svmkit", EXERCISES_PACKAGE, "numpy", "scipy", "sklearn", "cvxopt", "IPython"}
# Names that some system would take for a drive or a device, or could not store.
_UNSAFE = re.compile(
    r'(?i)^/|[\\:*?"<>|\x00-\x1f\ud800-\udfff]|(^|/)(con|prn|aux|nul|com\d|lpt\d)(/|$)'
)
_BRINGS_CODE = re.compile(r"(?m)^.*\b(?:import\w*|run\w*|exec\w*|load\w*|open)\b.*$")


def submission_hash(data: bytes, companions: Mapping[str, bytes]) -> str:
    """Return a SHA-256 of all that is marked. For a notebook alone it is that of its bytes."""
    digest = hashlib.sha256(data)
    for name in sorted(companions):
        digest.update(b"\0%a\0%s" % (name, hashlib.sha256(companions[name]).digest()))
    return digest.hexdigest()


@dataclass(frozen=True)
class Companions:
    """The files that may go into the sandbox, by their paths from the notebook's folder."""

    files: dict[str, bytes]
    #: The text of those that the notebook imports or runs, at first or second hand.
    modules: dict[str, str]
    #: Those that the code names.
    named: tuple[str, ...]
    #: Why a file that the code names was left out.
    notes: tuple[str, ...]


def admit(given: Mapping[str, bytes], code: str) -> Companions:
    """Take the files that are safe and within the limits, first those that `code` names."""
    if not given:
        return Companions({}, {}, (), ())
    modules = _modules(given, code)
    words = _words([code, *modules.values()])
    named = {name for name in given if name in modules or _is_named(name, words)}
    files: dict[str, bytes] = {}
    folders: set[str] = set()
    notes, size = [], 0
    for name in sorted(given, key=lambda name: (name not in named, len(given[name]), name)):
        path = posixpath.normpath(name)
        above = {str(parent) for parent in PurePosixPath(path[:500]).parents} - {"."}
        if not _is_plain(path) or path in files or path in folders or above & files.keys():
            why = "its name cannot be used"
        elif path.removesuffix(".py").partition("/")[0] in _RESERVED:
            why = "it has the name of a library"
        elif len(given[name]) > MAX_FILE_BYTES:
            why = f"it is larger than {MAX_FILE_BYTES // 10**6} MB"
        elif size + len(given[name]) > MAX_BYTES or len(files) + len(folders | above) >= MAX_FILES:
            why = f"the limit is {MAX_FILES} files and {MAX_BYTES // 10**6} MB in all"
        else:
            files[path], size = given[name], size + len(given[name])
            folders |= above
            continue
        modules.pop(name, None)
        if name in named:
            notes.append(f"The file {name[-100:]!r} was left out: {why}.")
    used = sorted(files.keys() & map(posixpath.normpath, named))
    return Companions(files, modules, tuple(used), tuple(notes[:3]))


def code_of(name: str, data: bytes) -> str:
    """Return the code in a module or a notebook, or nothing if it is damaged."""
    if not name.endswith(".ipynb"):
        return data.decode(errors="replace")
    try:
        return "\n".join(read_submission(data).code.values())
    except Unmarkable:
        return ""


def _is_plain(path: str) -> bool:
    parts = path.split("/")
    return (
        not _UNSAFE.search(path)
        and parts[-1] not in (".", "..")
        and parts.count("..") <= MAX_LEVELS_UP
        and len(path.encode()) <= 200
    )


def _modules(given: Mapping[str, bytes], code: str) -> dict[str, str]:
    found: dict[str, str] = {}
    waiting, texts = [name for name in given if name.endswith(CODE)], [code]
    while waiting and texts:
        words = _words(line for text in texts for line in _BRINGS_CODE.findall(text))
        new = {name: code_of(name, given[name]) for name in waiting if _is_named(name, words)}
        found |= new
        waiting, texts = [name for name in waiting if name not in new], [*new.values()]
    return found


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text)}


def _is_named(name: str, words: set[str]) -> bool:
    """Tell whether every word of a file's name is there. A module is named without its suffix."""
    if name.endswith(CODE):
        name = posixpath.splitext(name)[0].removesuffix("/__init__")
    return _words([posixpath.basename(name)]) <= words
