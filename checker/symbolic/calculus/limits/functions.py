"""The asymptotic expansion of a formula, from those of its arguments."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import count
from math import factorial, inf

from checker.ir.build import (
    COMPARISONS,
    HALF,
    MINUS_ONE,
    ONE,
    OO,
    TRUE,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
    symbol,
)
from checker.ir.functions import DEFINITIONS
from checker.ir.operators import Op
from checker.ir.relations import SATISFYING_SIGNS
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.calculus.limits.expansions import (
    LOG,
    LOG_LOG,
    UNIT,
    Expansion,
    ExpansionArithmetic,
    ExpansionError,
    Scale,
    convert_growth,
    expand_constant,
)
from checker.symbolic.calculus.limits.special_functions import expand_at_infinity, expand_at_singularity
from checker.symbolic.calculus.power_products import EXPANDED_DEFINITIONS, collect_product, exp, get_small_natural

_ARGUMENT = symbol("u")
_DECAY_RATE = symbol("rate", "positive")


def _build_gamma(u: Term) -> Term:
    return call("gamma", u)


_DEFINITIONS: dict[str, Callable[..., Term]] = {
    **EXPANDED_DEFINITIONS,
    **{name: DEFINITIONS[name] for name in ("factorial", "acos", "asinh", "acosh", "atanh", "ceiling", "mod")},
    "Chi": lambda u: HALF * add(call("Ei", u), call("Ei", negate(u))),
    "beta": lambda a, b: divide(_build_gamma(a) * _build_gamma(b), _build_gamma(a + b)),
    "binomial": lambda n, k: divide(_build_gamma(n + 1), _build_gamma(k + 1) * _build_gamma(subtract(n, k) + 1)),
    "rf": lambda a, n: divide(_build_gamma(a + n), _build_gamma(a)),
    "ff": lambda a, n: divide(_build_gamma(a + 1), _build_gamma(subtract(a, n) + 1)),
}


class Expander:
    """Expands formulas in `x`, which has the expansion `start`. Raises `ExpansionError` if no rule applies."""

    def __init__(self, x: Term, start: Expansion, arithmetic: ExpansionArithmetic) -> None:
        self.x, self.arithmetic, self.ctx = x, arithmetic, arithmetic.ctx
        self.cache = {x: start}

    def expand_term(self, node: Term) -> Expansion:
        if node not in self.cache:
            self.ctx.consume_steps(3)
            try:
                self.cache[node] = self._expand_uncached(node)
            except ExpansionError:
                if not self._is_bounded_oscillation(node):
                    raise
                self.cache[node] = Expansion((), UNIT)
        return self.cache[node]

    def _is_bounded_oscillation(self, node: Term) -> bool:
        """Return whether a subterm of `node` is only known to be O(1), and the range of `node` is bounded."""
        if node.op not in (Op.CALL, Op.POW) or Expansion((), UNIT) not in map(self.cache.get, walk_terms(node)):
            return False
        interval = signs.infer_interval(node, self.ctx)
        return -inf < interval.low and interval.high < inf

    def _expand_uncached(self, node: Term) -> Expansion:
        if self.x not in node.free_symbols:
            if not is_finite(node):
                raise ExpansionError
            return expand_constant(normal.simplify(node, self.ctx))
        match node.op:
            case Op.ADD:
                return self.arithmetic.add(*map(self.expand_term, node.args))
            case Op.MUL:
                return reduce(self.arithmetic.multiply, map(self.expand_term, node.args))
            case Op.POW if self.x in node.args[1].free_symbols:
                return self._expand_variable_power(*node.args)
            case Op.POW:
                return self.expand_power(self.expand_term(node.args[0]), normal.simplify(node.args[1], self.ctx))
            case Op.CALL:
                return self._expand_call(node)
            case Op.APPLY if (
                all(self.x not in other.free_symbols for other in node.args[:-1]) and node.args[-1].shape is None
            ):
                large, center, small = self.arithmetic.split_by_growth(self.expand_term(node.args[-1]))
                if not large:
                    return self.arithmetic.compose_series(self._generate_taylor_coefficients(node, center), small)
            case Op.INDICATOR:
                return expand_constant(ONE if self._holds_eventually(node.args[0]) else ZERO)
            case Op.PIECEWISE:
                for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
                    if self._holds_eventually(condition):
                        return self.expand_term(value)
            case Op.SUM if self.x not in node.args[2].free_symbols | node.args[3].free_symbols and all(
                map(is_finite, node.args[2:])
            ):
                return self._expand_sum(*node.args)
            case Op.SUM if is_finite(node.args[3]) and self.x not in node.args[2].free_symbols:
                return self.expand_term(self._sum_powers(*node.args))
            case Op.INTEGRAL | Op.TRACE | Op.DET | Op.ENTRY:
                large, center, small = self.arithmetic.split_by_growth(self.cache[self.x])
                if not large:
                    return self.arithmetic.compose_series(self._generate_taylor_coefficients(node, center), small)
        raise ExpansionError

    def _expand_sum(self, body: Term, index: Term, low: Term, high: Term) -> Expansion:
        """Expand a finite sum whose terms all have the same scales."""
        renamed = make_fresh_variable(index, body, low, high, *(c for _, c in self.cache[self.x].terms))
        inner_arithmetic = ExpansionArithmetic(self.ctx.enter_binder(renamed, low, high), self.arithmetic.term_count)
        summand = Expander(self.x, self.cache[self.x], inner_arithmetic).expand_term(substitute(body, {index: renamed}))
        scales = (*(scale for scale, _ in summand.terms), summand.error or UNIT)
        if any(renamed in weight.free_symbols for scale in scales for _, weight in scale):
            raise ExpansionError
        return self.arithmetic.collect_terms(
            ((s, make_term(Op.SUM, (c, renamed, low, high))) for s, c in summand.terms), [summand.error]
        )

    def _sum_powers(self, body: Term, index: Term, low: Term, high: Term) -> Term:
        """Write a sum of powers of `index` with Hurwitz's zeta function, which is valid for each order but 1."""
        if self.arithmetic.get_divergence_sign(self.expand_term(high)) != 1:
            raise ExpansionError
        inner = self.ctx.enter_binder(index, low, OO)
        product = collect_product(body, index, inner)
        if product.exponent is not ZERO or len(product.powers) != 1:
            raise ExpansionError
        ((base, order),) = product.powers.items()
        offset = normal.simplify(subtract(base, index), inner)
        if not {index, self.x}.isdisjoint(offset.free_symbols | order.free_symbols):
            raise ExpansionError
        if not signs.is_positive(add(low, offset), self.ctx) or not signs.is_nonzero(order + 1, self.ctx):
            raise ExpansionError
        first, last = (call("zeta", negate(order), add(end, offset)) for end in (low, high + 1))
        return mul(product.factor, subtract(first, last))

    def find_eventual_sign(self, term: Term) -> int:
        """Return the sign of `term` for all sufficiently small t."""
        a = self.expand_term(term)
        return (
            0
            if self.arithmetic.get_order(a) is None
            else self.arithmetic.require_sign(self.arithmetic.get_leading_term(a)[1])
        )

    def _holds_eventually(self, condition: Term) -> bool:
        if condition.op in (Op.AND, Op.OR):
            return (all if condition.op == Op.AND else any)(map(self._holds_eventually, condition.args))
        if (
            self.x not in condition.free_symbols
            and (truth := condition is TRUE or signs.decide_condition(condition, self.ctx)) is not None
        ):
            return truth
        if condition.op not in COMPARISONS or condition.args[0].shape is not None:
            raise ExpansionError
        return self.find_eventual_sign(subtract(*condition.args)) in SATISFYING_SIGNS[condition.op]

    def _expand_variable_power(self, base: Term, order: Term) -> Expansion:
        if self.x not in base.free_symbols and not signs.is_positive(base, self.ctx):
            # |base|^order is at most exp(-rate * order), for some positive rate.
            if base is MINUS_ONE:
                return Expansion((), UNIT)
            is_contraction = signs.is_positive(subtract(ONE, call("abs", base)), self.ctx) or all(
                signs.is_positive(add(ONE, side), self.ctx) for side in (base, negate(base))
            )
            if not is_contraction or self.arithmetic.get_divergence_sign(self.expand_term(order)) != 1:
                raise ExpansionError
            return Expansion((), self.arithmetic.get_order(self.expand_term(exp(negate(_DECAY_RATE * order)))))
        return self.expand_exp(self.arithmetic.multiply(self.expand_term(order), self.expand_term(call("log", base))))

    def expand_power(self, a: Expansion, order: Term) -> Expansion:
        if get_small_natural(order) is not None:
            return reduce(self.arithmetic.multiply, [a] * int(order.value), expand_constant(ONE))
        scale, lead = self.arithmetic.get_leading_term(a)
        if not (signs.is_nonzero if signs.is_integer(order, self.ctx) else signs.is_positive)(lead, self.ctx):
            raise ExpansionError

        def generate_binomials() -> Iterator[Term]:
            coefficient = ONE
            for k in count():
                yield coefficient
                coefficient = normal.simplify(mul(coefficient, order + -k, number(Fraction(1, k + 1))), self.ctx)

        series = self.arithmetic.compose_series(generate_binomials(), self.arithmetic.compute_relative_tail(a))
        return self.arithmetic.multiply_by_term(series, power(lead, order), self.arithmetic.raise_scale(scale, order))

    def expand_exp(self, a: Expansion) -> Expansion:
        large, middle, small = self.arithmetic.split_by_growth(a)
        scale: Scale = UNIT
        for growth, weight in large:
            sizes = dict(growth)
            if sizes.keys() - {LOG, LOG_LOG} or any(size.op != Op.NUMBER for size in sizes.values()):
                raise ExpansionError
            key = (sizes.get(LOG, ZERO).value, sizes.get(LOG_LOG, ZERO).value)
            scale = self.arithmetic.multiply_scales(scale, ((key, weight),))
        series = self.arithmetic.compose_series((number(Fraction(1, factorial(k))) for k in count()), small)
        return self.arithmetic.multiply_by_term(series, exp(middle), scale)

    def expand_log(self, a: Expansion) -> Expansion:
        scale, lead = self.arithmetic.get_leading_term(a)
        if self.arithmetic.require_sign(lead) < 0 or LOG_LOG in dict(scale):
            raise ExpansionError
        series = self.arithmetic.compose_series(
            (number(Fraction(-((-1) ** k), k) if k else 0) for k in count()), self.arithmetic.compute_relative_tail(a)
        )
        growing = Expansion(tuple((convert_growth(growth), weight) for growth, weight in scale))
        return self.arithmetic.add(growing, expand_constant(call("log", lead)), series)

    def _expand_call(self, node: Term) -> Expansion:
        name, u = node.function, node.args[-1]
        if name in _DEFINITIONS:
            return self.expand_term(_DEFINITIONS[name](*node.args))
        if name in ("max", "min"):
            expected_sign = 1 if name == "max" else -1
            return self.expand_term(
                reduce(lambda a, b: a if self.find_eventual_sign(subtract(a, b)) == expected_sign else b, node.args)
            )
        if name in ("abs", "sign"):
            return self.arithmetic.multiply_by_term(
                self.expand_term(u) if name == "abs" else expand_constant(ONE), number(self.find_eventual_sign(u))
            )
        if any(self.x in other.free_symbols for other in node.args[:-1]):
            raise ExpansionError
        if name == "log":
            return self._expand_log_call(u)
        a = self.expand_term(u)
        if name == "exp":
            return self.expand_exp(a)
        if name in ("sin", "cos") and self.arithmetic.compare_scales(self.arithmetic.get_order(a) or UNIT) > 0:
            return Expansion((), UNIT)
        if direction := self.arithmetic.get_divergence_sign(a):
            return expand_at_infinity(self, node, direction)
        _, center, small = self.arithmetic.split_by_growth(a)
        if (expansion := expand_at_singularity(self, node, center)) is not None:
            return expansion
        return self.arithmetic.compose_series(self._generate_taylor_coefficients(node, center), small)

    def _expand_log_call(self, u: Term) -> Expansion:
        if (
            u.op == Op.CALL
            and u.function == "gamma"
            and self.arithmetic.get_divergence_sign(self.expand_term(u.args[0])) == 1
        ):
            return self.expand_term(call("loggamma", u.args[0]))
        return self.expand_log(self.expand_term(u))

    def _generate_taylor_coefficients(self, node: Term, center: Term) -> Iterator[Term]:
        """Yield the Taylor coefficients of `node` at `center`: in the last argument of a call, and else in `x`."""
        u = make_fresh_variable(_ARGUMENT, node, center)
        ctx = self.ctx.enter_binder(u)
        is_call = node.op in (Op.CALL, Op.APPLY)
        function: Term | None = replace_args(node, (*node.args[:-1], u)) if is_call else substitute(node, {self.x: u})
        if function is None or not is_continuous(function, u, ctx, at=center, smooth=True):
            raise ExpansionError
        for k in count():
            if function is None:
                raise ExpansionError
            yield divide(substitute(function, {u: center}), number(factorial(k)))
            function = derivative.differentiate_term(function, u, ctx)
