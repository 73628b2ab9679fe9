"""The results of earlier tasks, keyed on everything that can change them. A damaged cache only costs time.

It lives in the user's cache directory and not in the project, so that a checkout cannot supply verdicts.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

lazy from platformdirs import user_cache_path

from checker.diagnostics.paths import PACKAGE_DIRECTORY
from checker.runner.atomic import write_atomically
from checker.runner.inputs import UNTRACKED, compute_digest
from checker.runner.tasks import Task, TaskResult

MAX_ENTRIES = 5000
_SUFFIX = ".verdicts"
_MATH_LIBRARIES = ("sympy", "mpmath", "flint")
_LIBRARY_VARIABLE_PREFIXES = (
    "SYMPY_",
    "MPMATH_",
    "PYTHONPATH",
    "PYTHONOPTIMIZE",
)  # variables that change what those libraries do


def get_cache_directory() -> Path:
    if configured_directory := os.environ.get("CHECKER_CACHE_DIR"):
        return Path(configured_directory)
    return user_cache_path("derivation-checker", appauthor=False)


def compute_fingerprint(package: Path = PACKAGE_DIRECTORY) -> bytes:
    """Return a digest of the files in `package`, the Python version, and each installed package's name and version."""
    parts: list[object] = [
        sys.version,
        sorted(item for item in os.environ.items() if item[0].startswith(_LIBRARY_VARIABLE_PREFIXES)),
    ]
    for parent, directory_names, file_names in os.walk(package):
        directory_names[:] = sorted(set(directory_names) - {"__pycache__", "derivations"})
        parts += [(name, compute_digest(os.path.join(parent, name))) for name in sorted(file_names)]
    for directory in sys.path:
        with suppress(OSError):
            parts += sorted(name for name in os.listdir(directory) if name.endswith((".dist-info", ".egg-info")))
    for library in _MATH_LIBRARIES:
        if (spec := find_spec(library)) and spec.origin:
            parts.append((spec.origin, os.stat(spec.origin).st_mtime_ns))
    return hashlib.sha256(repr(parts).encode()).digest()


class Cache:
    """One file for each task: a checksum of the fingerprint and the pickled result, followed by that pickle."""

    def __init__(self) -> None:
        self.directory = get_cache_directory()
        self.fingerprint = compute_fingerprint()
        self.get_digest = cache(compute_digest)  # many scripts share a local module

    def _get_entry_path(self, task: Task) -> Path:
        # A script may open a file by a relative path, so the current directory is part of the key.
        key = ascii((task.function, str(task.path), task.arguments, os.getcwd(), sys.prefix))
        return self.directory / (hashlib.sha256(key.encode()).hexdigest() + _SUFFIX)

    def _compute_checksum(self, file: Path, content: bytes) -> bytes:
        return hashlib.sha256(self.fingerprint + file.name.encode() + content).digest()

    def load_result(self, task: Task) -> TaskResult | None:
        file = self._get_entry_path(task)
        try:
            stored = file.read_bytes()
        except OSError:
            return None
        checksum, content = stored[:32], stored[32:]
        if checksum != self._compute_checksum(file, content):
            return None
        value, inputs = pickle.loads(content)
        is_current = all(self.get_digest(path) == expected_digest for path, expected_digest in inputs.items())
        return TaskResult(value, inputs, cached=True) if is_current else None

    def store_result(self, task: Task, result: TaskResult) -> None:
        """Store `result`, unless it has a failure or an input that cannot be tracked."""
        if not result.is_complete or UNTRACKED in result.inputs:
            return
        file, content = self._get_entry_path(task), pickle.dumps((result.value, result.inputs))
        with suppress(OSError):
            write_atomically(file, self._compute_checksum(file, content) + content)

    def evict_oldest(self) -> None:
        with suppress(OSError):
            files = list(self.directory.glob(f"*{_SUFFIX}"))
            if len(files) > MAX_ENTRIES:
                for file in sorted(files, key=os.path.getmtime)[:-MAX_ENTRIES]:
                    file.unlink()
