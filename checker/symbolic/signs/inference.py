"""The sign of a scalar term, at a chosen level of effort."""

from enum import Enum, auto

from checker.ir.build import negate
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign

_SEARCH_STEPS = 3000
_SEARCH_DEPTH = 2


class Effort(Enum):
    INTERVALS = auto()  # memoised interval analysis
    SEARCH = auto()  # also a bounded search with the inequality rules


def infer_sign(term: Term, ctx: Context, effort: Effort = Effort.INTERVALS) -> Sign:
    """Return the strongest sign of `term` in `ctx` that is provable with `effort`. Zero is NONNEGATIVE."""
    if term.op == Op.NUMBER:
        return Sign.POSITIVE if term.value > 0 else Sign.NEGATIVE if term.value < 0 else Sign.NONNEGATIVE
    for is_positive in (signs.is_positive, prove_positive) if effort is Effort.SEARCH else (signs.is_positive,):
        if is_positive(term, ctx):
            return Sign.POSITIVE
        if is_positive(negate(term), ctx):
            return Sign.NEGATIVE
    interval = signs.infer_interval(term, ctx)
    return Sign.NONNEGATIVE if interval.low >= 0 else Sign.NONPOSITIVE if interval.high <= 0 else Sign.UNKNOWN


def prove_positive(term: Term, ctx: Context) -> bool:
    """Return whether `term` > 0 follows with `Effort.SEARCH`, without searching for a negative sign."""
    if signs.is_positive(term, ctx):
        return True
    with ctx.limit_steps(_SEARCH_STEPS):
        return ctx.rules.prove_sign(term, ctx, Sign.POSITIVE, _SEARCH_DEPTH) is Sign.POSITIVE
    return False
