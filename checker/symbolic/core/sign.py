"""The result of a sign query."""

from enum import IntEnum


class Sign(IntEnum):
    """The strongest sign that was proved. A larger absolute value is a stronger statement."""

    NEGATIVE = -2
    NONPOSITIVE = -1
    UNKNOWN = 0
    NONNEGATIVE = 1
    POSITIVE = 2

    @property
    def strict_value(self) -> int | None:
        """1 for POSITIVE, -1 for NEGATIVE, and None if the term may be zero."""
        return self // 2 if abs(self) == 2 else None
