"""A bounded cache for pure functions of terms."""

from collections.abc import Callable
from functools import lru_cache
from typing import cast

_MAX_ENTRIES = 4096


def memoize[Function: Callable[..., object]](function: Function) -> Function:
    """Like `lru_cache`, but type checkers still see the parameters of `function`."""
    return cast("Function", lru_cache(_MAX_ENTRIES)(function))
