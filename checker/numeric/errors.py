"""Exceptions for a term that has no known value at a point."""

from checker.ir.operators import Op
from checker.ir.terms import Term

STEP_LIMIT_MESSAGE = "evaluation would take too many steps; use symbolic or smaller sizes, or split the claim"


class EvaluationError(Exception):
    """The point gives no information about the claim."""


class UndefinedError(EvaluationError):
    """The term has no real value. `condition` is the violated requirement; it is None at a pole or a breakpoint."""

    def __init__(self, condition: Term | None = None, instance: Term | None = None) -> None:
        self.condition = condition
        self.instance = instance  # the condition at the indices where it failed


class IndexRangeError(UndefinedError):
    """An index lies outside its matrix, or outside the declared length of its family."""


class MemberIndexError(UndefinedError):
    """The index of a family on `axis` is less than 1 if `below`, and otherwise greater than the axis length."""

    def __init__(self, axis: int, below: bool) -> None:
        super().__init__()
        self.axis, self.below = axis, below


class DivergenceError(UndefinedError):
    """An integral or a series diverges for the sampled uninterpreted functions."""


class DomainError(UndefinedError):
    """The function argument at index `argument` violates `relation` to `bound`."""

    def __init__(self, argument: int, relation: Op, bound: int) -> None:
        super().__init__()
        self.argument, self.relation, self.bound = argument, relation, bound


class PrecisionError(EvaluationError):
    """A ball is too wide to continue. A higher precision may succeed."""


class UnreliableEstimateError(EvaluationError):
    """The value may exist, but no method estimates it reliably. The message gives the reason."""


class StepLimitError(UnreliableEstimateError):
    """Evaluation at the point would exceed its step limit."""


class DualUnsupportedError(Exception):
    """A dual number reached an operation without a derivative rule, so finite differences are required."""
