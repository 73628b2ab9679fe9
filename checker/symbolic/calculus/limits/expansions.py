"""Asymptotic expansions as t decreases to 0, and their arithmetic.

With L = -log t, a scale is exp of a combination of t^-p L^q and of log L. That covers powers of t with symbolic
exponents, logarithms, exponentials and Stirling's formula. An expansion is exact up to O(its error scale).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key

from checker.ir.build import MINUS_ONE, ONE, ZERO, add, mul, number, power
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import normal
from checker.symbolic.calculus.power_products import add_simplified, multiply_simplified
from checker.symbolic.core.context import Context
from checker.symbolic.signs.inference import Effort, infer_sign

Growth = tuple[Fraction, Fraction]  # (p, q) for t^-p L^q
Scale = tuple[tuple[Growth, Term], ...]  # the fastest growth first
LOG: Growth = (Fraction(0), Fraction(1))  # L itself, so that t^a is the scale ((LOG, -a),)
LOG_LOG: Growth = (Fraction(0), Fraction(0))  # stands for log L, so that L^q is the scale ((LOG_LOG, q),)
UNIT: Scale = ()


class ExpansionError(Exception):
    """No rule gives an expansion."""


class UnknownSignError(ExpansionError):
    """The expansion depends on the sign of the term in `args[0]`."""


class CancellationError(ExpansionError):
    """All computed terms have cancelled. A larger `term_count` may succeed."""


@dataclass(frozen=True)
class Expansion:
    terms: tuple[tuple[Scale, Term], ...] = ()  # the largest scale first; a coefficient may vanish at some points
    error: Scale | None = None


def expand_constant(value: Term) -> Expansion:
    return Expansion(() if value is ZERO else ((UNIT, value),))


def convert_growth(growth: Growth) -> Scale:
    """Return `growth`, which stands for t^-p L^q, as a scale."""
    return tuple((key, number(size)) for key, size in zip((LOG, LOG_LOG), growth, strict=True) if size)


@dataclass(frozen=True)
class ExpansionArithmetic:
    ctx: Context
    term_count: int  # how many terms are kept

    def multiply_scales(self, a: Scale, b: Scale) -> Scale:
        if not a or not b:
            return a or b
        merged = dict(a)
        for growth, weight in b:
            merged[growth] = add_simplified(merged.get(growth, ZERO), weight, self.ctx)
        return tuple((growth, merged[growth]) for growth in sorted(merged, reverse=True) if merged[growth] is not ZERO)

    def raise_scale(self, scale: Scale, order: Term) -> Scale:
        return tuple(
            (growth, multiply_simplified(weight, order, self.ctx)) for growth, weight in scale if order is not ZERO
        )

    def compare_scales(self, a: Scale, b: Scale = UNIT) -> int:
        """Return 1 if `a` grows faster than `b`, -1 if slower, and 0 if they are equal."""
        ratio = UNIT if a == b else self.multiply_scales(a, self.raise_scale(b, MINUS_ONE))
        return self.require_sign(ratio[0][1]) if ratio else 0

    def require_sign(self, coefficient: Term) -> int:
        sign = infer_sign(coefficient, self.ctx, Effort.SEARCH).strict_value
        if sign is None:
            raise UnknownSignError(coefficient)
        return sign

    def get_leading_term(self, a: Expansion) -> tuple[Scale, Term]:
        if not a.terms:
            raise ExpansionError if a.error is None else CancellationError
        return a.terms[0]

    def get_order(self, a: Expansion) -> Scale | None:
        """Return a scale that bounds `a`, or None if `a` is exactly 0."""
        return a.terms[0][0] if a.terms else a.error

    def collect_terms(self, terms: Iterable[tuple[Scale, Term]], errors: Iterable[Scale | None]) -> Expansion:
        order = cmp_to_key(self.compare_scales)
        error = max((scale for scale in errors if scale is not None), key=order, default=None)
        coefficients_by_scale: dict[Scale, list[Term]] = {}
        for scale, coefficient in terms:
            self.ctx.consume_steps()
            coefficients_by_scale.setdefault(scale, []).append(coefficient)
        kept: list[tuple[Scale, Term]] = []
        visible = [scale for scale in coefficients_by_scale if error is None or self.compare_scales(scale, error) > 0]
        for scale in sorted(visible, key=order, reverse=True):
            if len(kept) == self.term_count:
                return Expansion(tuple(kept), scale)
            if (coefficient := self._add_coefficients(coefficients_by_scale[scale])) is not ZERO:
                kept.append((scale, coefficient))
        return Expansion(tuple(kept), error)

    def _add_coefficients(self, parts: list[Term]) -> Term:
        if all(part.op == Op.NUMBER for part in parts):
            return number(sum(part.value for part in parts))
        return normal.simplify(add(*parts), self.ctx)

    def add(self, *parts: Expansion) -> Expansion:
        return self.collect_terms((term for part in parts for term in part.terms), (part.error for part in parts))

    def subtract(self, a: Expansion, b: Expansion) -> Expansion:
        return self.add(a, self.multiply_by_term(b, MINUS_ONE))

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        terms = [
            (self.multiply_scales(s, r), number(c.value * d.value) if c.op == d.op == Op.NUMBER else mul(c, d))
            for s, c in a.terms
            for r, d in b.terms
        ]
        pairs = ((a.error, self.get_order(b)), (b.error, self.get_order(a)))
        return self.collect_terms(
            terms, [self.multiply_scales(s, r) for s, r in pairs if s is not None and r is not None]
        )

    def multiply_by_term(self, a: Expansion, coefficient: Term, scale: Scale = UNIT) -> Expansion:
        return self.multiply(a, Expansion(((scale, coefficient),)))

    def compose_series(self, coefficients: Iterable[Term], small: Expansion) -> Expansion:
        """Return the sum of coefficients[k] * small^k, for a convergent or asymptotic series. `small` must tend to
        0.
        """
        order, total, monomial = self.get_order(small), Expansion(), expand_constant(ONE)
        if order is not None and self.compare_scales(order) >= 0:
            raise ExpansionError if small.terms else CancellationError
        for _, coefficient in zip(range(self.term_count), coefficients, strict=False):
            total = self.add(total, self.multiply_by_term(monomial, coefficient))
            if order is None:
                return total
            monomial = self.multiply(monomial, small)
        return self.add(total, Expansion((), self.get_order(monomial)))

    def compute_relative_tail(self, a: Expansion) -> Expansion:
        """Return a / (its leading term) - 1. The caller has shown that the leading coefficient is not zero."""
        scale, coefficient = self.get_leading_term(a)
        inverse = number(1 / coefficient.value) if coefficient.op == Op.NUMBER else power(coefficient, MINUS_ONE)
        return self.multiply_by_term(Expansion(a.terms[1:], a.error), inverse, self.raise_scale(scale, MINUS_ONE))

    def split_by_growth(self, a: Expansion) -> tuple[tuple[tuple[Scale, Term], ...], Term, Expansion]:
        """Split `a` into its unbounded terms, its constant term, and the rest, which tends to 0."""
        if a.error is not None and self.compare_scales(a.error) >= 0:
            raise CancellationError
        large = tuple(term for term in a.terms if self.compare_scales(term[0]) > 0)
        small = tuple(term for term in a.terms if self.compare_scales(term[0]) < 0)
        return large, dict(a.terms).get(UNIT, ZERO), Expansion(small, a.error)

    def get_divergence_sign(self, a: Expansion) -> int:
        """Return 1 or -1 if `a` tends to the infinity of that sign, and 0 if it is bounded."""
        order = self.get_order(a)
        return 0 if order is None or self.compare_scales(order) <= 0 else self.require_sign(self.get_leading_term(a)[1])
