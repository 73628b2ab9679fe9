"""The variable and the limits of an integral."""

from dataclasses import dataclass
from math import floor

from checker.ir.build import HALF, MINUS_OO, ONE, OO, PI, ZERO, call, divide, mul, symbol
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context

_REAL = symbol("t")


@dataclass(frozen=True)
class IntegrationDomain:
    """`x` runs from `low` to `high`. If `is_ordered`, low <= high is known."""

    x: Term
    low: Term
    high: Term
    ctx: Context
    is_ordered: bool = True
    depth: int = 0  # how many substitutions led here

    @property
    def inner_context(self) -> Context:
        """The context for every `x` between the endpoints, in either order."""
        if not self.is_ordered and all(signs.is_positive(end, self.ctx) for end in (self.low, self.high)):
            return self.ctx.enter_binder(self.x, ZERO, OO)
        inner = self.ctx.enter_binder(self.x, self.low, self.high)
        bounds = self._list_sinusoid_bounds() if self.is_ordered and self.is_bounded else []
        return inner.with_assumptions(*bounds) if bounds else inner

    def _list_sinusoid_bounds(self) -> list[Term]:
        """Return the strict bounds of sin and cos of x and x / 2, if the endpoints are rational multiples of pi."""
        if PI not in walk_terms(self.low, self.high):
            return []
        low, high = (normal.simplify(divide(end, PI), self.ctx) for end in (self.low, self.high))
        bounds: list[Term] = []
        for scale in (ONE, HALF) if low.op == high.op == Op.NUMBER else ():
            angle = mul(scale, self.x)
            for name, other, shift in (("sin", "cos", 0), ("cos", "sin", HALF.value)):
                half_period = floor(low.value * scale.value + shift)
                if high.value * scale.value + shift <= half_period + 1:
                    value, complement = call(name, angle), call(other, angle)
                    bounds += (value < 0 if half_period % 2 else value > 0, complement < 1, complement > -1)
        return bounds

    @property
    def is_real_line(self) -> bool:
        return self.low is MINUS_OO and self.high is OO

    @property
    def is_bounded(self) -> bool:
        return self.low is not MINUS_OO and self.high is not OO

    def create_variable(self, *avoid: Term) -> Term:
        return make_fresh_variable(_REAL, self.x, self.low, self.high, *avoid)

    def build_integral(self, body: Term) -> Term:
        return make_term(Op.INTEGRAL, (body, self.x, self.low, self.high))
