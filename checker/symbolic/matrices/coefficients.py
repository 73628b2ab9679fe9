"""Scalar coefficients: plain numbers where possible, and otherwise terms in the scalar normal form."""

from collections.abc import Iterable
from fractions import Fraction

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context, MemoKey

type Coefficient = int | Fraction | Term
_COEFFICIENTS: MemoKey[Term, Coefficient] = MemoKey()


def to_term(value: Coefficient) -> Term:
    return value if isinstance(value, Term) else build.number(value)


def multiply_coefficients(a: Coefficient, b: Coefficient) -> Coefficient:
    """Return `a * b` without normalizing it."""
    if isinstance(a, Term):
        return a if b == 1 else build.mul(to_term(b), a)
    if isinstance(b, Term):
        return b if a == 1 else build.mul(to_term(a), b)
    return a * b


class Field:
    """Arithmetic on coefficients in one context."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.cache = ctx.get_memo(_COEFFICIENTS)

    def normalize(self, value: Coefficient) -> Coefficient:
        if not isinstance(value, Term):
            return value
        if value not in self.cache:
            simplified = value if value.op == Op.NUMBER else normal.simplify(value, self.ctx)
            self.ctx.consume_steps(simplified.node_count // 4)
            result = (
                simplified
                if simplified.op != Op.NUMBER
                else int(simplified.value)
                if simplified.value.denominator == 1
                else simplified.value
            )
            self.cache[value] = self.cache[simplified] = result
        return self.cache[value]

    def sum_values(self, values: Iterable[Coefficient]) -> Coefficient:
        rational_sum: int | Fraction = 0
        terms = []
        for value in values:
            if isinstance(value, Term):
                terms.append(value)
            else:
                rational_sum += value
        return self.normalize(build.add(*terms, to_term(rational_sum))) if terms else rational_sum

    def invert_value(self, value: Coefficient) -> Coefficient:
        """Return `1 / value`. The caller has shown that `value` is nonzero."""
        if isinstance(value, Term):
            return self.normalize(build.divide(build.ONE, value))
        return value if value in (1, -1) else 1 / Fraction(value)

    def is_nonzero(self, value: Coefficient) -> bool:
        return signs.is_nonzero(value, self.ctx) if isinstance(value, Term) else value != 0

    def get_magnitude(self, value: Coefficient) -> Coefficient:
        """Return the absolute value of `value` if its sign is provable, and otherwise 1."""
        if not isinstance(value, Term):
            return -value if value < 0 else value
        for option in (value, build.negate(value)):
            if signs.is_positive(option, self.ctx):
                return self.normalize(option)
        return 1
