"""Structured values of a family or a matrix, at which bounds that depend on the dimension are usually tight."""

from collections.abc import Callable

from flint import fmpq

from checker.numeric.evaluation.values import ONE, ZERO
from checker.numeric.sampling.ranges import Range

type Pattern = Callable[[tuple[int, ...]], fmpq]  # family indices start at 1, matrix indices at 0

_OPEN_END_OFFSET = fmpq(1, 10**9)

PATTERNS: dict[str, Pattern] = {
    "ones": lambda index: ONE,
    "one_hot": lambda index: ONE if index == (1,) or not any(index) else ZERO,
    "identity": lambda index: ONE if len(set(index[-2:])) == 1 else ZERO,
    "alternating": lambda index: -ONE if sum(index) % 2 else ONE,
    "nilpotent": lambda index: ONE if len(index) > 1 and index[-1] == index[-2] + 1 else ZERO,
    "harmonic": lambda index: fmpq(1, 1 + sum(map(abs, index))),
    "linear": lambda index: fmpq(1 + sum(index)),
}


def get_pattern_value(name: str, index: tuple[int, ...], allowed: Range) -> fmpq | None:
    """Return the entry of pattern `name` at `index`, offset from an open end of `allowed`; None if it is outside."""
    value = PATTERNS[name](index)
    candidates = (value, value + _OPEN_END_OFFSET, value - _OPEN_END_OFFSET, -value)
    return next((candidate for candidate in candidates if candidate in allowed), None)
