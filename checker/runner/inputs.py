"""Records the inputs of a task. Its cached result is valid only while all of them are unchanged."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any
lazy import site
lazy import sysconfig

Inputs = dict[str, str | None]  # a path or a variable, and its digest; None where there is no such thing

_recordings: list[Inputs] = []


_VARIABLE_PREFIX = "$"  # before the name of an environment variable, which no absolute path starts with
UNTRACKED = "?"  # the key that marks a task with an input whose changes cannot be detected
_UNTRACKED_EVENTS = (
    "sqlite3.",
    "subprocess.",
    "socket.",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.fork",
)


def compute_digest(path: str) -> str | None:
    """Return a digest of the file, directory listing or environment variable that `path` names, or None if absent."""
    if path.startswith(_VARIABLE_PREFIX):
        value = os.environ.get(path[1:])
        return value and hashlib.sha256(os.fsencode(value)).hexdigest()
    try:
        if os.path.isdir(path):
            return hashlib.sha256(repr(sorted(set(os.listdir(path)) - {"__pycache__"})).encode()).hexdigest()
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError, ValueError:
        return None


@cache
def get_library_directories() -> tuple[str, ...]:
    installed = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    directories = [directory for directory in installed if directory != sys.prefix] + [
        os.path.dirname(os.path.dirname(__file__))
    ]
    return tuple(os.path.join(directory, "") for directory in directories)


def is_library(path: str) -> bool:
    """Return whether `path` belongs to Python, an installed package or the engine, which the fingerprint covers."""
    bundled = os.path.join(get_library_directories()[-1], "derivations", "")
    return path.startswith(get_library_directories()) and not path.startswith(bundled)


def record_dependency(path: str | os.PathLike[str]) -> None:
    """Record the digest of `path`. Call it before the read, so that a concurrent edit invalidates the result."""
    _record_input(os.path.abspath(path))


def mark_untracked() -> None:
    """Keep the result of the current task out of the cache."""
    if _recordings:
        _recordings[-1][UNTRACKED] = None


def _record_input(name: str) -> None:
    if _recordings and name not in _recordings[-1]:
        _recordings[-1][name] = None  # taking the digest opens the file, and so comes here again
        _recordings[-1][name] = compute_digest(name)


def _handle_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "builtins.id":  # by far the most frequent event
        return
    if event == "open" and _recordings:
        path, _, flags = arguments
        if not isinstance(path, int) and not flags & os.O_WRONLY:
            name = os.path.abspath(os.fsdecode(path))
            if not is_library(name):
                record_dependency(name)
    elif event in ("os.listdir", "os.scandir") and _recordings and not isinstance(arguments[0], int):
        # Importing lists directories too, but the loader notes just the files that an import could mean.
        name = os.path.abspath(os.fsdecode(arguments[0] or "."))
        if not is_library(os.path.join(name, "")) and "importlib" not in sys._getframe(1).f_code.co_filename:
            record_dependency(name)
    elif event.startswith(_UNTRACKED_EVENTS):
        mark_untracked()


def _track_path_argument(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call_tracked(path: Any, *arguments: Any, **options: Any) -> Any:
        if _recordings and not isinstance(path, int) and not is_library(name := os.path.abspath(os.fsdecode(path))):
            record_dependency(name)
        return function(path, *arguments, **options)

    return call_tracked


@cache
def _install_hooks() -> None:
    get_library_directories()
    sys.addaudithook(_handle_audit_event)

    class Environment(type(os.environ)):  # type: ignore[misc]
        def __getitem__(self, name: str) -> str:
            _record_input(_VARIABLE_PREFIX + name)
            return str(super().__getitem__(name))

        def __iter__(self) -> Iterator[str]:
            mark_untracked()  # a new variable would change the result
            yield from super().__iter__()

    # These raise no audit event.
    os.environ.__class__ = Environment
    os.stat, os.access = _track_path_argument(os.stat), _track_path_argument(os.access)


@contextmanager
def record_inputs() -> Iterator[Inputs]:
    """Collect each file, directory and environment variable that the block reads, apart from libraries."""
    _install_hooks()
    _recordings.append({})
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()
