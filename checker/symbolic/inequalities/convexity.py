"""The curvature of a unary function, and of a term along a line segment, by the composition rules."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, OO, negate, subtract
from checker.ir.functions import EVERYWHERE_SMOOTH_FUNCTIONS, FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs import definiteness


class UnaryFunctionInfo(NamedTuple):
    """A unary function that is smooth on the real line if `is_total`, and otherwise on the positive numbers."""

    argument_index: int  # of the argument in the node
    curvature: int  # 1 if convex, -1 if concave, 0 if unknown
    monotonicity: int  # 1 if increasing, -1 if decreasing, 0 if unknown
    is_total: bool


_FUNCTION_INFO = {
    name: UnaryFunctionInfo(0, spec.curvature, spec.monotonicity, name in EVERYWHERE_SMOOTH_FUNCTIONS)
    for name, spec in FUNCTIONS.items()
    if spec.curvature or name in EVERYWHERE_SMOOTH_FUNCTIONS
}


def get_function_info(node: Term, ctx: Context) -> UnaryFunctionInfo | None:
    if node.shape is not None:
        return None
    if node.op == Op.CALL:
        return _FUNCTION_INFO.get(node.function)
    if (
        node.op == Op.APPLY
        and len(node.args) == 2
        and node.args[1].shape is None
        and not node.args[0].declaration.bounds
    ):
        facts = node.args[0].declaration.facts
        return UnaryFunctionInfo(
            1, ("convex" in facts) - ("concave" in facts), ("increasing" in facts) - ("decreasing" in facts), True
        )
    if node.op != Op.POW:
        return None
    n, exponent = get_integer_value(node.args[1]), signs.infer_interval(node.args[1], ctx)
    if n is not None and n > 0 and not (n % 2 and signs.is_nonnegative(node.args[0], ctx)):
        return UnaryFunctionInfo(0, 1 - n % 2, n % 2, True)
    curvature = 1 if exponent.low >= 1 or exponent.high <= 0 else -1 if exponent.low >= 0 and exponent.high <= 1 else 0
    return UnaryFunctionInfo(0, curvature, 1 if exponent.low >= 0 else -1 if exponent.high <= 0 else 0, False)


class Curvature(NamedTuple):
    """The curvature of a smooth function: both fields if it is affine, and neither if it is unknown."""

    convex: bool
    concave: bool

    def scale(self, sign: int) -> Curvature:
        return self if sign > 0 or self == AFFINE else Curvature(self.concave, self.convex) if sign else SMOOTH


AFFINE, CONVEX, CONCAVE, SMOOTH = (
    Curvature(True, True),
    Curvature(True, False),
    Curvature(False, True),
    Curvature(False, False),
)
_LINEAR_OPS = (Op.TRANSPOSE, Op.ENTRY, Op.SLICE, Op.VEC, Op.DIAG, Op.DIAGONAL, Op.TRACE, Op.BLOCK)
_STEP = build.symbol("t", "unit")


class Segment:
    """The line segment from `start`, which maps variables to values, to the point given by the variables themselves.

    With `allow_corners`, a term that is continuous and piecewise smooth on the segment counts as SMOOTH.
    """

    def __init__(self, start: Mapping[Term, Term], allow_corners: bool = False) -> None:
        self.start, self.allow_corners = start, allow_corners

    def is_varying(self, node: Term) -> bool:
        return not node.free_symbols.isdisjoint(self.start)

    def interpolate_term(self, node: Term, step: Term) -> Term:
        """Return `node` at the fraction `step` of the segment."""

        def interpolate_values(first: Term, last: Term) -> Term:
            return build.add(build.mul(subtract(ONE, step), first), build.mul(step, last))

        points = {}
        for variable, value in self.start.items():
            if variable.declaration.axes:
                indices = make_family_indices(variable, value, step)
                member = make_term(Op.MEMBER, (variable, *indices))
                points[variable] = make_term(
                    Op.RULE, (interpolate_values(substitute(member, {variable: value}), member), *indices)
                )
            else:
                points[variable] = interpolate_values(value, variable)
        return substitute(node, points)

    def make_step_variable(self, node: Term) -> Term:
        return make_fresh_variable(_STEP, node, *self.start.values())

    def infer_curvature(self, node: Term, ctx: Context) -> Curvature | None:
        """Return the curvature of `node`, which is defined at the segment's end, or None unless it is provably
        defined and smooth on the whole segment.
        """
        if not self.is_varying(node) or node.op == Op.SYMBOL:
            return AFFINE
        ctx.consume_steps()
        args = node.args
        if node.op in (Op.MEMBER, Op.ENTRY, Op.SLICE):
            return None if any(map(self.is_varying, args[1:])) else self.infer_curvature(args[0], ctx)
        if node.op == Op.TRACE and args[0].op == Op.MATMUL:
            return self._infer_product(node, args[0].args, ctx)
        if node.op == Op.ADD or node.op in _LINEAR_OPS:
            return _combine_curvatures(self.infer_curvature(arg, ctx) for arg in args)
        if node.op in (Op.MUL, Op.MATMUL, Op.HADAMARD, Op.KRON):
            return self._infer_product(node, args, ctx)
        if node.op in (Op.SUM, Op.PRODUCT):
            if args[2] is MINUS_OO or args[3] is OO or self.is_varying(args[2]) or self.is_varying(args[3]):
                return None
            index = make_fresh_variable(args[1], node, *self.start.values())
            body = self.infer_curvature(substitute(args[0], {args[1]: index}), ctx.enter_binder(index, *args[2:]))
            return body if node.op == Op.SUM else body and SMOOTH
        if node.op == Op.INVERSE:
            return SMOOTH if self._is_definite(args[0], ctx) else None
        if node.op == Op.DET or (self.allow_corners and node.op == Op.CALL and node.function in ("abs", "max", "min")):
            return _combine_curvatures(self.infer_curvature(arg, ctx) for arg in args) and SMOOTH
        if (
            node.op == Op.CALL
            and node.function == "log"
            and args[0].op == Op.DET
            and self._is_definite(args[0].args[0], ctx)
        ):
            return CONCAVE
        return self._infer_composition(node, ctx)

    def _infer_composition(self, node: Term, ctx: Context) -> Curvature | None:
        if node.op == Op.POW and self.is_varying(node.args[1]):
            base, exponent = node.args
            rewritten = build.call("exp", build.mul(exponent, build.call("log", base)))
            return (
                self.infer_curvature(rewritten, ctx)
                if node.shape is None and self.infer_sign(base, ctx) == Sign.POSITIVE
                else None
            )
        function = get_function_info(node, ctx)
        if function is None:
            return None
        argument = node.args[function.argument_index]
        inner = self.infer_curvature(argument, ctx)
        if inner is None:
            return None
        odd = (
            node.op == Op.POW
            and (get_integer_value(node.args[1]) or 0) > 0
            and function.curvature
            and function.monotonicity
        )
        if (odd or not function.is_total) and self.infer_sign(argument, ctx) < Sign.POSITIVE:
            return SMOOTH if odd or self._is_continuous_power(node, ctx) else None
        if function.curvature and (inner == AFFINE or inner.scale(function.monotonicity * function.curvature).convex):
            return CONVEX.scale(function.curvature)
        return SMOOTH

    def _is_continuous_power(self, node: Term, ctx: Context) -> bool:
        if node.op != Op.POW:
            return False
        base, exponent = node.args
        if get_integer_value(exponent) is not None and self.infer_sign(negate(base), ctx) == Sign.POSITIVE:
            return True
        return self.allow_corners and signs.is_nonnegative(exponent, ctx) and self.is_positive_inside(base, ctx)

    def is_positive_inside(self, node: Term, ctx: Context) -> bool:
        """A concave function that is positive at one end, and not negative at the other, is positive between them."""
        return (
            sorted(self._infer_endpoint_signs(node, ctx)) >= [Sign.NONNEGATIVE, Sign.POSITIVE]
            and (self.infer_curvature(node, ctx) or SMOOTH).concave
        )

    def _infer_product(self, node: Term, factors: tuple[Term, ...], ctx: Context) -> Curvature | None:
        varying = [factor for factor in factors if self.is_varying(factor)]
        curvatures = [self.infer_curvature(factor, ctx) for factor in varying]
        joint = _combine_curvatures(curvatures)
        if joint is None or (len(varying) == 1 and joint == AFFINE):
            return joint
        if node.shape is not None:
            return SMOOTH
        if len(varying) == 1 and node.op == Op.MUL:
            return joint.scale(_infer_weak_sign(build.mul(*(f for f in factors if f is not varying[0])), ctx))
        if len(varying) == 2 and joint == AFFINE:
            # The second derivative is twice the product of the linear parts, in a direction that is any point.
            directions = {v: _make_direction(v, node) for v in self.start}
            parts = [substitute(self._get_linear_part(f), directions) if self.is_varying(f) else f for f in factors]
            form = build.mul(*parts)
            return CONVEX.scale(_infer_weak_sign(form if form.shape is None else make_term(Op.TRACE, (form,)), ctx))
        return SMOOTH

    def _get_linear_part(self, node: Term) -> Term:
        if not self.is_varying(node):
            return build.zeros_like(node)
        if node.op == Op.ADD:
            return build.add(*(self._get_linear_part(arg) for arg in node.args if self.is_varying(arg)))
        if node.op == Op.TRANSPOSE and (inner := self._get_linear_part(node.args[0])).op == Op.MUL:
            return build.mul(*inner.args[:-1], inner.args[-1].T)
        if node.op == Op.BLOCK:
            return replace_args(node, map(self._get_linear_part, node.args))
        parts = [self._get_linear_part(arg) if self.is_varying(arg) else arg for arg in node.args]
        return build.mul(*parts) if node.op in (Op.MUL, Op.MATMUL) else replace_args(node, parts)

    def _infer_endpoint_signs(self, node: Term, ctx: Context) -> tuple[Sign, Sign]:
        first = substitute(node, self.start)
        sign = definiteness.infer_definiteness(first, ctx)
        if sign < Sign.POSITIVE and first.shape is None:
            sign = max(sign, signs.infer_interval(normal.simplify(first, ctx), ctx).sign)
        return sign, definiteness.infer_definiteness(node, ctx)

    def infer_sign(self, node: Term, ctx: Context) -> Sign:
        """Return the sign, or the definiteness, that `node` has on the whole segment."""
        ends = min(self._infer_endpoint_signs(node, ctx))
        if not ends or not self.is_varying(node) or (self.infer_curvature(node, ctx) or SMOOTH).concave:
            return ends
        return min(
            ends, definiteness.infer_definiteness(self.interpolate_term(node, self.make_step_variable(node)), ctx)
        )

    def _is_definite(self, matrix: Term, ctx: Context) -> bool:
        return self.infer_curvature(matrix, ctx) == AFFINE and self.infer_sign(matrix, ctx) == Sign.POSITIVE


def make_family_indices(family: Term, *avoid: Term) -> list[Term]:
    indices: list[Term] = []
    for _ in family.declaration.axes:
        indices.append(make_fresh_variable(build.symbol("k", "integer"), family, *avoid, *indices))
    return indices


def _make_direction(variable: Term, node: Term) -> Term:
    declared = variable.declaration
    return make_fresh_variable(build.symbol(f"d{declared.name}", shape=declared.shape, axes=declared.axes), node)


def _infer_weak_sign(term: Term, ctx: Context) -> int:
    interval = signs.infer_interval(term, ctx)
    if interval.low < 0 < interval.high:
        interval = signs.infer_interval(normal.simplify(term, ctx), ctx)
    return 1 if interval.low >= 0 else -1 if interval.high <= 0 else 0


def _combine_curvatures(curvatures: Iterable[Curvature | None]) -> Curvature | None:
    result = AFFINE
    for curvature in curvatures:
        if curvature is None:
            return None
        result = Curvature(result.convex and curvature.convex, result.concave and curvature.concave)
    return result
