"""Isolation of the engine from the process-wide settings of python-flint and mpmath."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import flint

_PRECISION_BITS = 53
_FLINT_SETTINGS = {"prec": _PRECISION_BITS, "cap": 10, "pretty": True, "unicode": False}
_lock = threading.RLock()


@contextmanager
def isolate_arithmetic() -> Iterator[None]:
    """Run the body under both libraries' default settings, one thread at a time, and restore the caller's."""
    with _lock:
        settings = [(flint.ctx, name, value) for name, value in _FLINT_SETTINGS.items()]
        if mpmath := sys.modules.get("mpmath"):  # importing it is slow, and until then it has its defaults
            settings.append((mpmath.mp, "prec", _PRECISION_BITS))
        saved = [(owner, name, getattr(owner, name)) for owner, name, _ in settings]
        try:
            _apply_settings(settings)
            yield
        finally:
            _apply_settings(saved)


def _apply_settings(settings: Sequence[tuple[object, str, object]]) -> None:
    for owner, name, value in settings:
        if getattr(owner, name) != value:
            setattr(owner, name, value)
