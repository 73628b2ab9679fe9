"""Replacement of each uninterpreted function by a formula of its declared class, with sampled coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, PI, TWO, ZERO, add, call, divide, mul, negate, power, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import MATRIX_FACTS, Term, make_term
from checker.ir.traversal import transform_term, walk_terms
from checker.numeric.analysis.structure import is_infinite
from checker.numeric.errors import UnreliableEstimateError
from checker.numeric.sampling.declarations import make_indices


def _build_squared_norm(x: Term) -> Term:
    return power(x, TWO) if x.shape is None else _build_inner_product(x, x)


def _build_inner_product(a: Term, b: Term) -> Term:
    product = mul(a, b) if a.shape is None else mul(a.T, b)
    return product if product.shape is None else make_term(Op.TRACE, (product,))


def _softplus(x: Term) -> Term:
    return call("log", add(ONE, call("exp", x)))


def _sigmoid(x: Term) -> Term:
    return power(add(ONE, call("exp", negate(x))), MINUS_ONE)


@dataclass
class FunctionSampler:
    function: Term
    facts: set[str]
    decays: bool  # it occurs in an integral or a series over an infinite range
    coefficients: set[Term] = field(default_factory=set)
    entry_index: tuple[Term, ...] = ()  # the entry being built, for a matrix-valued function
    example_arguments: tuple[Term, ...] = ()  # arguments to which it is applied

    def _make_coefficient(self, name: str, low: float = -2, high: float = 2, like: Term = ONE) -> Term:
        """Return a coefficient in [`low`, `high`]. Moderate values keep the formula easy to integrate."""
        ends = build.number(Fraction(low)), build.number(Fraction(high))
        name = f"{name}_{self.function.declaration.name}_"
        symbol = build.symbol(name, shape=like.shape, bounds=ends, axes=(None,) * len(self.entry_index))
        self.coefficients.add(symbol)
        return make_term(Op.MEMBER, (symbol, *self.entry_index)) if self.entry_index else symbol

    def _make_positive_coefficient(self, name: str) -> Term:
        return self._make_coefficient(name, 0.25, 2)

    def _build_affine(self, name: str, arguments: Sequence[Term], monotonicity: int = 0) -> Term:
        """Return an affine function of `arguments`. If `monotonicity` is not 0, every slope has that sign."""
        low, high = {0: (-1.5, 1.5), 1: (0.25, 2), -1: (-2, -0.25)}[monotonicity]
        slopes = [
            _build_inner_product(self._make_coefficient(f"{name}{i}", low, high, x), x) for i, x in enumerate(arguments)
        ]
        return add(*slopes, self._make_coefficient(name))

    def build_formula(self, arguments: Sequence[Term]) -> Term:
        shape = self.function.shape
        if shape is None:
            return self._build_scalar(arguments)
        i, j = make_indices(2, *arguments)
        self.entry_index = (i, j)
        table = make_term(Op.TABULATE, (self._build_scalar(arguments), i, j, *shape))
        kinds = self.facts.intersection(MATRIX_FACTS) - {"invertible", "full_rank"}
        if kinds - {"symmetric", "positive_definite", "positive_semidefinite"}:
            raise UnreliableEstimateError(f"no example of `{self.function}` can be drawn; write it as a formula")
        if kinds - {"symmetric"}:
            return add(mul(table, table.T), mul(HALF, make_term(Op.IDENTITY, shape[:1])))
        return add(table, table.T) if kinds else table

    def _build_scalar(self, arguments: Sequence[Term]) -> Term:
        facts, bounds = self.facts, self.function.declaration.bounds
        if "density" in facts:
            return self._build_density(arguments[0], arguments[1:])
        low, high = (ZERO, ONE) if "unit" in facts else bounds or (build.MINUS_OO, build.OO)
        low = ZERO if is_infinite(low) and facts & {"positive", "nonnegative", "nonzero"} else low
        high = ZERO if is_infinite(high) and facts & {"negative", "nonpositive"} else high
        monotonicity = ("increasing" in facts) - ("decreasing" in facts)
        curvature = ("convex" in facts) - ("concave" in facts)
        if {"convex", "concave"} <= facts:
            return self._build_affine("u", arguments, monotonicity)
        if (curvature > 0 and not is_infinite(high)) or (curvature < 0 and not is_infinite(low)):
            raise UnreliableEstimateError(
                f"on the whole line only a constant is both bounded and curved like `{self.function}`"
            )
        if curvature:
            end = low if curvature > 0 else high
            convex_part = self._build_convex(arguments, monotonicity * curvature, bounded=not is_infinite(end))
            return add(
                self._make_coefficient("c") if is_infinite(end) else end, mul(build.number(curvature), convex_part)
            )
        if is_infinite(low) and is_infinite(high):
            value = self._build_unbounded(arguments, monotonicity)
            value = mul(value, self._build_envelope(arguments)) if self.decays and not monotonicity else value
        elif is_infinite(low) or is_infinite(high):
            side = 1 if is_infinite(high) else -1
            offset = (
                _softplus(self._build_unbounded(arguments, monotonicity * side))
                if monotonicity
                else self._build_positive(arguments)
            )
            value = add(low, offset) if side > 0 else subtract(high, offset)
        else:
            fraction = _sigmoid(self._build_unbounded(arguments, monotonicity))
            fraction = mul(fraction, self._build_envelope(arguments)) if self.decays and not monotonicity else fraction
            value = add(low, mul(subtract(high, low), fraction))
        return call("ceiling", value) if "integer" in facts else value

    def _build_unbounded(self, arguments: Sequence[Term], monotonicity: int) -> Term:
        u, v, w = (self._build_affine(name, arguments, monotonicity) for name in "uvw")
        if monotonicity:
            return add(
                u,
                mul(self._make_positive_coefficient("a"), call("tanh", v)),
                mul(self._make_coefficient("b", 0, 0.5), power(w, build.number(3))),
            )
        # Under an envelope a cubic varies enough, and it integrates quickly.
        nonlinearity = power(w, build.number(3)) if self.decays else call("sin", mul(TWO, w))
        return add(u, mul(self._make_coefficient("a"), u, v), mul(self._make_coefficient("b"), nonlinearity))

    def _build_positive(self, arguments: Sequence[Term]) -> Term:
        u, v = self._build_affine("u", arguments), self._build_affine("v", arguments)
        height = add(
            self._make_coefficient("b", 0.125, 2), _build_squared_norm(u if self.decays else add(u, call("sin", v)))
        )
        return mul(
            self._make_coefficient("a", 2**-10, 2), height, self._build_envelope(arguments) if self.decays else ONE
        )

    def _build_envelope(self, arguments: Sequence[Term]) -> Term:
        offsets = [
            _build_squared_norm(subtract(x, self._make_coefficient(f"m{i}", like=x))) for i, x in enumerate(arguments)
        ]
        return call("exp", mul(MINUS_ONE, self._make_coefficient("s", 0.25, 1), add(*offsets)))

    def _build_convex(self, arguments: Sequence[Term], monotonicity: int, bounded: bool) -> Term:
        """Return a convex function of `arguments`, which is positive if `bounded`."""
        u, v, w = (self._build_affine(name, arguments, monotonicity) for name in "uvw")
        curved_part = _softplus(w) if monotonicity else _build_squared_norm(w)
        return add(
            ZERO if bounded else u,
            mul(self._make_positive_coefficient("a"), _softplus(v)),
            mul(self._make_positive_coefficient("b"), curved_part),
        )

    def _build_density(self, x: Term, others: Sequence[Term]) -> Term:
        """Return a standard density in `x` times a quadratic, shifted and scaled by `others`, and normalised."""
        low, high = self.function.declaration.bounds or (build.MINUS_OO, build.OO)
        skew = add(self._make_coefficient("a"), call("tanh", self._build_affine("u", others)) if others else ZERO)
        rate, offset = power(self._make_coefficient("s", 0.5, 2), build.number(3)), self._make_positive_coefficient("b")
        if is_infinite(low) and is_infinite(high):
            shift = self._build_affine("v", others) if others else ONE
            z = mul(rate, subtract(x, mul(shift, self._make_coefficient("m", -1, 1, x))))
            first_entry = z if x.shape is None else make_term(Op.ENTRY, (z, ONE, ONE))
            projection = ZERO if x.shape is None else _build_inner_product(self._make_coefficient("c", like=x), z)
            mass = (
                _build_squared_norm(skew)
                if x.shape is None
                else _build_squared_norm(mul(skew, self._make_coefficient("c", like=x)))
            )
            polynomial = add(
                offset, _build_squared_norm(add(ONE, mul(skew, first_entry if x.shape is None else projection)))
            )
            scale = power(mul(rate, power(mul(TWO, PI), negate(HALF))), mul(*get_dimensions(x)))
            return divide(
                mul(scale, polynomial, call("exp", mul(negate(HALF), _build_squared_norm(z)))), add(offset, ONE, mass)
            )
        if x.shape is not None:
            raise UnreliableEstimateError(
                f"no example of `{self.function}` can be drawn: it is a density of a vector on a bounded set"
            )
        if is_infinite(low) or is_infinite(high):
            z = mul(rate, subtract(x, low) if is_infinite(high) else subtract(high, x))
            weight, first, second = mul(rate, call("exp", negate(z))), ONE, TWO
        else:
            z = divide(subtract(x, low), subtract(high, low))
            weight, first, second = power(subtract(high, low), MINUS_ONE), HALF, build.number(Fraction(1, 3))
        mass = add(offset, ONE, mul(TWO, skew, first), mul(_build_squared_norm(skew), second))
        inside = build.conjunction([x >= low] * (not is_infinite(low)) + [x <= high] * (not is_infinite(high)))
        return divide(
            mul(make_term(Op.INDICATOR, (inside,)), weight, add(offset, _build_squared_norm(add(ONE, mul(skew, z))))),
            mass,
        )


def find_pointwise_premise(statement: Term, given: Sequence[Term]) -> Term | None:
    """Return a premise such as f(-x) = f(x) whose x `statement` binds. It is meant for every x, but constrains only
    one.
    """
    bound = {node.declaration.name for node in walk_terms(statement) if node.op == Op.SYMBOL and node.declaration.level}
    for premise in given:
        arguments = {
            s for node in walk_terms(premise) if node.op == Op.APPLY for arg in node.args[1:] for s in arg.free_symbols
        }
        if any(
            s.declaration.name in bound or s not in statement.free_symbols
            for s in arguments & premise.free_symbols
            if not s.declaration.arity
        ):
            return premise
    return None


def expand_functions(formulas: list[Term]) -> tuple[list[Term], list[FunctionSampler]]:
    """Return `formulas` with a formula substituted for each uninterpreted function, and the samplers."""
    functions = sorted(
        {s for formula in formulas for s in formula.free_symbols if s.declaration.arity},
        key=lambda s: s.declaration.name,
    )
    if not functions:
        return formulas, []
    unbounded = [
        node
        for node in walk_terms(*formulas)
        if node.op in (Op.INTEGRAL, Op.SUM) and (node.args[1].shape or any(map(is_infinite, node.args[2:])))
    ]
    samplers = {
        f: FunctionSampler(f, set(f.declaration.facts), any(f in node.free_symbols for node in unbounded))
        for f in functions
    }

    def expand_application(node: Term) -> Term:
        if node.op != Op.APPLY or node.args[0] not in samplers:
            return node
        sampler = samplers[node.args[0]]
        sampler.example_arguments = sampler.example_arguments or node.args[1:]
        return sampler.build_formula(node.args[1:])

    return [transform_term(formula, expand_application) for formula in formulas], list(samplers.values())
