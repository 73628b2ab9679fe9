"""The differential of a term: its directional derivative along a step of one variable."""

from collections.abc import Callable, Sequence
from functools import cached_property

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, TRUE, ZERO, add, call, divide, mul, power, subtract
from checker.ir.functions import CORNER_FUNCTIONS, JUMP_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.shapes import get_block_sizes, get_dimensions
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import get_base_symbol, replace_args, substitute, walk_terms
from checker.symbolic import matrices, normal, signs
from checker.symbolic.calculus.derivative import leibniz, nonsmooth, partials, piecewise, spectral
from checker.symbolic.calculus.derivative.evaluation_point import EvaluationPoint, NotDifferentiableError
from checker.symbolic.calculus.derivative.nonsmooth import Breakpoint
from checker.symbolic.matrices.constructors import (
    delta,
    inverse,
    make_index,
    multiply_or_zero,
    multiply_without_identities,
    trace,
    transpose,
    unit_vector,
)

_MAX_EXPANDED_POWER = 12


class Differentiator:
    """Computes differentials for a change of `variable` by `step`. A term without the variable has the differential
    0.
    """

    def __init__(self, variable: Term, step: Term, surroundings: Term) -> None:
        self.variable, self.step, self.surroundings = variable, step, surroundings
        self.symbol = get_base_symbol(variable)
        self.breakpoints: list[Breakpoint] = []
        self.side_conditions: dict[Term, Term | None] = {}  # by the difference of a corner
        self.bound_variables: list[Term] = []
        self.cache: dict[tuple[Term, int], Term] = {}

    @cached_property
    def has_discontinuous_surroundings(self) -> bool:
        return nonsmooth.may_jump(self.surroundings, self.symbol)

    def differentiate_root(self, body: Term, point: EvaluationPoint) -> Term:
        result = self.differentiate_node(body, point)
        breakpoints = list(dict.fromkeys(self.breakpoints))
        if not nonsmooth.are_compatible(breakpoints, point.ctx):
            raise NotDifferentiableError
        corners = [item for item in breakpoints if item.kind == "corner"]
        is_single = len(breakpoints) == 1 and not breakpoints[0].is_indexed
        if (
            corners == breakpoints != []
            and not point.values
            and (is_single or len(nonsmooth.find_corner_curvatures(body, self.symbol, point)) == 1)
        ):
            self.side_conditions = {
                k.difference: nonsmooth.find_side_condition(
                    k.difference, self.surroundings, point.ctx.without_assumptions()
                )
                for k in corners
            }
            self.cache.clear()
            return self.differentiate_node(body, point)
        return result

    def differentiate_node(self, node: Term, point: EvaluationPoint) -> Term:
        if self.symbol not in node.free_symbols:
            return ZERO
        key = node, id(point.ctx)
        if key not in self.cache:
            point.ctx.consume_steps()
            if node.op not in _RULES:
                raise NotDifferentiableError
            self.cache[key] = _RULES[node.op](self, node, point)
        return self.cache[key]

    def require_constant(self, terms: Sequence[Term]) -> None:
        """Raise `NotDifferentiableError` if any of `terms`, which are indices or sizes, depends on the variable."""
        if any(self.symbol in term.free_symbols for term in terms):
            raise NotDifferentiableError

    # The variable itself

    def differentiate_symbol(self, node: Term, point: EvaluationPoint) -> Term:
        weight = self.build_selector(node)
        if weight is ZERO or self.variable.op != Op.ENTRY:
            return ZERO if weight is ZERO else mul(weight, self.step)
        (rows, columns), (i, j) = get_dimensions(node), self.variable.args[1:]
        return mul(weight, unit_vector(rows, i), transpose(unit_vector(columns, j)))

    def build_selector(self, node: Term) -> Term:
        """Return 1 if the symbol or member `node` is the variable, and otherwise 0, as a product of Kronecker
        deltas.
        """
        target = self.variable.args[0] if self.variable.op == Op.ENTRY else self.variable
        self.require_constant(node.args[1:])
        deltas = [delta(i, j) for i, j in zip(node.args[1:], target.args[1:], strict=True)]
        return ZERO if ZERO in deltas else mul(*deltas)

    def differentiate_entry(self, node: Term, point: EvaluationPoint) -> Term:
        matrix, *indices = node.args
        if self.variable.op != Op.ENTRY or matrix.op not in (Op.SYMBOL, Op.MEMBER):
            return self.differentiate_linear(node, point)
        self.require_constant(indices)
        return multiply_or_zero(self.build_selector(matrix), *map(delta, indices, self.variable.args[1:], strict=False))

    # Sums and products

    def differentiate_linear(self, node: Term, point: EvaluationPoint) -> Term:
        self.require_constant(node.args[1:])
        differential = self.differentiate_node(node.args[0], point)
        if differential is ZERO or (node.op == Op.TRACE and differential.shape is None):
            return differential
        return replace_args(node, (differential, *node.args[1:]))

    def differentiate_addition(self, node: Term, point: EvaluationPoint) -> Term:
        return add(*(self.differentiate_node(part, point) for part in node.args))

    def differentiate_multiplication(self, node: Term, point: EvaluationPoint) -> Term:
        differentials = []
        for position, factor in enumerate(node.args):
            if (differential := self.differentiate_node(factor, point)) is not ZERO:
                factors = (*node.args[:position], differential, *node.args[position + 1 :])
                differentials.append(mul(*factors) if node.op in (Op.MUL, Op.MATMUL) else replace_args(node, factors))
        return add(*differentials)

    def differentiate_block(self, node: Term, point: EvaluationPoint) -> Term:
        differentials = [self.differentiate_node(part, point) for part in node.args]
        if all(differential is ZERO for differential in differentials):
            return ZERO
        return replace_args(
            node, [build.zeros_like(a) if b is ZERO else b for a, b in zip(node.args, differentials, strict=True)]
        )

    # Powers, logarithms and named functions

    def differentiate_power(self, node: Term, point: EvaluationPoint) -> Term:
        base, exponent = node.args
        if base.shape is not None:
            return self.differentiate_matrix_power(node, point)
        if exponent.op == Op.NUMBER and exponent.value >= 2 and base.function == "abs":
            rest = power(base, build.number(exponent.value - 2))
            return multiply_or_zero(exponent, base.args[0], rest, self.differentiate_node(base.args[0], point))
        if exponent.op == Op.NUMBER:
            lowered = ONE if exponent is ONE else power(base, build.number(exponent.value - 1))
            is_smooth = exponent.value >= 1 or exponent.value < 0
        else:
            lowered, is_smooth = power(base, add(exponent, MINUS_ONE)), False
        base_differential, exponent_differential = (
            self.differentiate_node(base, point),
            self.differentiate_node(exponent, point),
        )
        if not is_smooth and exponent is not ZERO:
            self.require_isolated_pole(base, point)
        by_exponent = ZERO if exponent_differential is ZERO else mul(node, call("log", base), exponent_differential)
        return add(multiply_or_zero(exponent, lowered, base_differential), by_exponent)

    def require_isolated_pole(self, term: Term, point: EvaluationPoint) -> None:
        """Raise unless the zeros of `term`, at which a derivative's formula is undefined, can be ignored.

        Equality elsewhere extends to them by continuity, unless they fill a region, contain `point`, or the claim
        has a jump.
        """
        is_flat = nonsmooth.may_be_flat(term, self.symbol, point.ctx)
        if (is_flat or self.has_discontinuous_surroundings) and not point.is_nonzero(term):
            raise NotDifferentiableError
        is_point_fixed = point.values or any(condition.op == Op.EQ for condition in point.ctx.conditions)
        if is_point_fixed and not point.is_nonzero(term) and normal.is_zero(point.substitute_values(term), point.ctx):
            raise NotDifferentiableError

    def differentiate_logarithm(self, node: Term, point: EvaluationPoint) -> Term:
        """Return the differential of log |node|. Where that is defined, no factor of `node` is zero."""
        if self.symbol not in node.free_symbols:
            return ZERO
        args = node.args
        match node.op, node.function:
            case Op.MUL, _:
                return add(*(self.differentiate_logarithm(factor, point) for factor in args))
            case Op.POW, _ if self.symbol not in args[1].free_symbols and point.is_nonzero(args[1]):
                return multiply_or_zero(args[1], self.differentiate_logarithm(args[0], point))
            case Op.CALL, "exp":
                return self.differentiate_node(args[0], point)
            case Op.CALL, "abs":
                return self.differentiate_logarithm(args[0], point)
            case Op.DET, _ if args[0].op != Op.BLOCK:
                return _build_trace_product(inverse(args[0]), self.differentiate_node(args[0], point))
            case Op.PRODUCT, _ if args[3] is not build.OO:
                return self.differentiate_under_binder(node, point, self.differentiate_logarithm, Op.SUM)
        differential = self.differentiate_node(node, point)
        return ZERO if differential is ZERO else divide(differential, node)

    def differentiate_call(self, node: Term, point: EvaluationPoint) -> Term:
        if node.function == "log":
            return self.differentiate_logarithm(node.args[0], point)
        if node.function in CORNER_FUNCTIONS:
            return piecewise.differentiate_corner(self, node, point)
        if node.function in JUMP_FUNCTIONS:
            return piecewise.differentiate_step_function(self, node, point)
        differentials = []
        for position, argument in enumerate(node.args):
            if (differential := self.differentiate_node(argument, point)) is not ZERO:
                if (partial := partials.get_partial_derivative(node, position)) is None:
                    raise NotDifferentiableError
                for pole in partial[1]:
                    self.require_isolated_pole(pole, point)
                differentials.append(mul(partial[0], differential))
        return add(*differentials)

    def differentiate_application(self, node: Term, point: EvaluationPoint) -> Term:
        function, *arguments = node.args
        differentials = []
        for position, argument in enumerate(arguments):
            if (differential := self.differentiate_node(argument, point)) is not ZERO:
                if (partial_function := partials.declare_partial_function(function, position, argument)) is None:
                    raise NotDifferentiableError
                partial = make_term(Op.APPLY, (partial_function, *arguments))
                is_gradient = node.shape is None and argument.shape is not None
                differentials.append(
                    _build_trace_product(transpose(partial), differential)
                    if is_gradient
                    else mul(partial, differential)
                )
        return add(*differentials)

    # Matrices

    def differentiate_inverse(self, node: Term, point: EvaluationPoint) -> Term:
        return multiply_or_zero(MINUS_ONE, node, self.differentiate_node(node.args[0], point), node)

    def differentiate_matrix_power(self, node: Term, point: EvaluationPoint) -> Term:
        base, exponent = node.args
        self.require_constant([exponent])
        if exponent.op == Op.NUMBER and exponent.value.denominator == 1 and abs(exponent.value) <= _MAX_EXPANDED_POWER:
            factors = [base if exponent.value > 0 else inverse(base)] * abs(int(exponent.value))
            return self.differentiate_node(mul(*factors), point)
        if not (signs.is_integer(exponent, point.ctx) and signs.is_nonnegative(exponent, point.ctx)):
            raise NotDifferentiableError
        differential = self.differentiate_node(base, point)
        k = make_index(node, differential)
        term = mul(power(base, add(k, MINUS_ONE)), differential, power(base, subtract(exponent, k)))
        return ZERO if differential is ZERO else make_term(Op.SUM, (term, k, ONE, exponent))

    def differentiate_determinant(self, node: Term, point: EvaluationPoint) -> Term:
        matrix = node.args[0]
        differential = self.differentiate_node(matrix, point)
        if differential is ZERO:
            return ZERO
        if matrix.op == Op.BLOCK and all(
            size is ONE for sizes in get_block_sizes(matrix.args, matrix.block_width) for size in sizes
        ):
            # A determinant is linear in each row.
            rows = [
                slice(start, start + matrix.block_width) for start in range(0, len(matrix.args), matrix.block_width)
            ]
            row_variants = [
                (*matrix.args[: row.start], *differential.args[row], *matrix.args[row.stop :]) for row in rows
            ]
            return add(*(make_term(Op.DET, (replace_args(matrix, entries),)) for entries in row_variants))
        is_inverted_in_claim = (
            inverse(matrix) in set(walk_terms(self.surroundings)) and not self.has_discontinuous_surroundings
        )
        if not (is_inverted_in_claim or matrices.is_invertible(point.substitute_values(matrix), point.ctx)):
            is_continuous = not any(
                nonsmooth.may_jump(self.surroundings, symbol)
                for symbol in matrix.free_symbols
                if "integer" not in symbol.declaration.facts
            )
            if not is_continuous or not matrices.is_generically_invertible(point.substitute_values(matrix), point.ctx):
                raise NotDifferentiableError
            self.require_isolated_pole(node, point)
        return mul(node, _build_trace_product(inverse(matrix), differential))

    # Binders

    def differentiate_under_binder(
        self, node: Term, point: EvaluationPoint, rule: Callable[[Term, EvaluationPoint], Term], op: Op
    ) -> Term:
        """Return the binder `op` over the result of `rule` for the body of `node`."""
        node, inside = point.enter_binder(node, self.variable, self.step)
        variables = get_bound_variables(node)
        if op != Op.INTEGRAL:
            self.require_constant(node.args[1 + len(variables) :])
        is_infinite = op in (Op.INTEGRAL, Op.EXPECT) or any(end in (build.OO, build.MINUS_OO) for end in node.args[2:])
        if is_infinite and not leibniz.can_interchange(node, self.symbol, inside):
            raise NotDifferentiableError
        self.bound_variables += variables
        differential = rule(node.args[0], inside)
        del self.bound_variables[-len(variables) :]
        return ZERO if differential is ZERO else make_term(op, (differential, *node.args[1:]))

    def differentiate_termwise(self, node: Term, point: EvaluationPoint) -> Term:
        return self.differentiate_under_binder(node, point, self.differentiate_node, node.op)

    def differentiate_integral(self, node: Term, point: EvaluationPoint) -> Term:
        body, variable, low, high = node.args
        differentials = [
            self.differentiate_termwise(node, point)
            if self.symbol in body.free_symbols and variable is not self.symbol
            else ZERO
        ]
        for end, sign in ((high, ONE), (low, MINUS_ONE)):
            if (differential := self.differentiate_node(end, point)) is not ZERO:
                if not leibniz.has_continuous_ends(node):
                    raise NotDifferentiableError
                differentials.append(mul(sign, differential, substitute(body, {variable: end})))
        point.ctx.record_method("the Leibniz rule")
        return add(*differentials)

    def differentiate_product(self, node: Term, point: EvaluationPoint) -> Term:
        if node.args[3] is build.OO:
            raise NotDifferentiableError
        entered, inside = point.enter_binder(node, self.variable, self.step)
        body, k, low, high = entered.args
        if inside.is_nonzero(body):
            return multiply_or_zero(node, self.differentiate_logarithm(node, point))
        other = make_index(body, k, self.variable)
        rest = make_term(Op.PIECEWISE, (ONE, other.eq(k), substitute(body, {k: other}), TRUE))
        others = make_term(Op.PRODUCT, (rest, other, low, high))
        if any(part.op == Op.POW and part.args[1] is MINUS_ONE for part in walk_terms(self.surroundings)):
            others = make_term(Op.PIECEWISE, (divide(node, body), body.ne(ZERO), others, TRUE))
        return self.differentiate_under_binder(
            entered,
            point,
            lambda factor, position: multiply_or_zero(self.differentiate_node(factor, position), others),
            Op.SUM,
        )


def _build_trace_product(matrix: Term, differential: Term) -> Term:
    return ZERO if differential is ZERO else trace(multiply_without_identities(matrix, differential))


_RULES: dict[str, Callable[[Differentiator, Term, EvaluationPoint], Term]] = {
    **dict.fromkeys((Op.SYMBOL, Op.MEMBER), Differentiator.differentiate_symbol),
    **dict.fromkeys((Op.TRANSPOSE, Op.VEC, Op.DIAG, Op.DIAGONAL, Op.SLICE), Differentiator.differentiate_linear),
    **dict.fromkeys((Op.MUL, Op.MATMUL, Op.KRON, Op.HADAMARD), Differentiator.differentiate_multiplication),
    **dict.fromkeys((Op.SUM, Op.TABULATE, Op.EXPECT), Differentiator.differentiate_termwise),
    Op.ENTRY: Differentiator.differentiate_entry,
    Op.ADD: Differentiator.differentiate_addition,
    Op.BLOCK: Differentiator.differentiate_block,
    Op.POW: Differentiator.differentiate_power,
    Op.CALL: Differentiator.differentiate_call,
    Op.APPLY: Differentiator.differentiate_application,
    Op.INDICATOR: piecewise.differentiate_indicator,
    Op.PIECEWISE: piecewise.differentiate_piecewise,
    Op.INVERSE: Differentiator.differentiate_inverse,
    Op.TRACE: spectral.differentiate_trace,
    Op.MATRIX_EXP: spectral.differentiate_exponential,
    Op.NUCLEAR_NORM: spectral.differentiate_full_rank,
    Op.PSEUDO_INVERSE: spectral.differentiate_full_rank,
    Op.DET: Differentiator.differentiate_determinant,
    Op.INTEGRAL: Differentiator.differentiate_integral,
    Op.PRODUCT: Differentiator.differentiate_product,
}
