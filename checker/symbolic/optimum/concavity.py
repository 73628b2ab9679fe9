"""A concave objective lies below its tangent plane, so it is maximal where no feasible direction is an ascent
direction.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, negate, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute, transform_term
from checker.symbolic import inequalities, matrices, normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.convexity import Segment, make_family_indices
from checker.symbolic.signs import definiteness


def prove_by_concavity(objective: Term, values: Mapping[Term, Term], ctx: Context) -> bool:
    smooth_forms = []
    for form, start, qualifier in _generate_formulations(objective, values, ctx):
        curvature = Segment(start).infer_curvature(form, ctx)
        if curvature is not None and curvature.concave:
            return _prove_first_order_condition(form, start, ctx, f"concavity{qualifier}")
        if curvature is not None and not qualifier:
            smooth_forms.append(form)
    is_multivariate = len(values) > 1 or any(
        variable.shape is not None or variable.declaration.axes for variable in values
    )
    return is_multivariate and any(
        _has_concave_hessian(form, Segment(values), ctx)
        and _prove_first_order_condition(form, values, ctx, "the sign of the Hessian")
        for form in smooth_forms[:1]
    )


def _prove_first_order_condition(objective: Term, values: Mapping[Term, Term], ctx: Context, reason: str) -> bool:
    slopes = [_build_directional_derivative(objective, variable, values, ctx) for variable in values]
    if any(slope is None for slope in slopes):
        return False
    slope = build.add(*(slope for slope in slopes if slope is not None))
    if slope is build.ZERO:
        ctx.record_method("stationarity")
    elif inequalities.prove_sign(negate(slope), ctx, Sign.NONNEGATIVE, 2):
        ctx.record_method("the first-order condition under the constraints")
    else:
        return False
    ctx.record_method(reason)
    return True


def _build_directional_derivative(
    objective: Term, variable: Term, values: Mapping[Term, Term], ctx: Context
) -> Term | None:
    """Return the gradient by `variable` at `values`, times the step from its value to `variable`."""
    if None in variable.declaration.axes:
        return None
    indices = make_family_indices(variable, objective, *values.values())
    ranges = [
        (index, ONE, length)
        for index, length in zip(indices, variable.declaration.axes, strict=True)
        if length is not None
    ]
    member = make_term(Op.MEMBER, (variable, *indices)) if indices else variable
    for index_range in ranges:
        ctx = ctx.enter_binder(*index_range)
    gradient = derivative.differentiate_term(objective, member, ctx)
    if gradient is None:
        return None
    gradient = substitute(gradient, values)
    if normal.is_zero(gradient, ctx) if gradient.shape is None else matrices.is_zero(gradient, ctx):
        return build.ZERO
    step = subtract(member, substitute(member, values))
    if gradient.shape is None:
        slope = build.mul(normal.simplify(gradient, ctx), step)
    else:
        slope = build.mul(gradient.T, step)
        slope = slope if slope.shape is None else make_term(Op.TRACE, (slope,))
    for index_range in reversed(ranges):
        slope = make_term(Op.SUM, (slope, *index_range))
    return slope


def _has_concave_hessian(objective: Term, segment: Segment, ctx: Context) -> bool:
    step = segment.make_step_variable(objective)
    first = derivative.differentiate_term(segment.interpolate_term(objective, step), step, ctx)
    second = None if first is None else derivative.differentiate_term(first, step, ctx)
    return second is not None and inequalities.prove_sign(negate(second), ctx, Sign.NONNEGATIVE, 3) > Sign.UNKNOWN


def _generate_formulations(
    objective: Term, values: Mapping[Term, Term], ctx: Context
) -> Iterator[tuple[Term, Mapping[Term, Term], str]]:
    """Yield problems with the same solution: the logarithm of `objective`, and a precision instead of a variance."""
    for form in generate_logarithmic_forms(objective, values, ctx):
        yield form, values, ""
    inverses, start = {}, {}
    for variable, value in values.items():
        indices = make_family_indices(variable, value)
        member = make_term(Op.MEMBER, (variable, *indices)) if indices else variable
        inner_ctx, at_value = ctx, substitute(member, values)
        for index, length in zip(indices, variable.declaration.axes, strict=True):
            inner_ctx = inner_ctx.enter_binder(index) if length is None else inner_ctx.enter_binder(index, ONE, length)
        if (
            definiteness.infer_definiteness(member, inner_ctx) < Sign.POSITIVE
            or definiteness.infer_definiteness(at_value, inner_ctx) < Sign.POSITIVE
        ):
            return
        facts = ("positive",) if member.shape is None else ("positive_definite",)
        declaration = replace(
            variable.declaration, name=f"{variable.declaration.name}^-1", facts=facts, bounds=None, simplex=0
        )
        precision = make_fresh_variable(make_term(Op.SYMBOL, (), declaration), objective, *values.values())
        inverses[variable] = _invert_value(substitute(member, {variable: precision}), indices)
        start[precision] = _invert_value(at_value, indices)
    for form in generate_logarithmic_forms(
        transform_term(substitute(objective, inverses), _cancel_inverses), start, ctx
    ):
        yield form, start, " in the precision"


def _invert_value(value: Term, indices: list[Term]) -> Term:
    inverse = build.power(value, MINUS_ONE) if value.shape is None else value.I
    return make_term(Op.RULE, (inverse, *indices)) if indices else inverse


def _cancel_inverses(node: Term) -> Term:
    """Cancel an inverse under an inverse, a determinant or a power. Each rewrite is valid for positive factors."""
    if node.op == Op.INVERSE and node.args[0].op == Op.INVERSE:
        return node.args[0].args[0]
    if node.op == Op.DET and node.args[0].op == Op.INVERSE:
        return build.power(make_term(Op.DET, node.args[0].args), MINUS_ONE)
    if node.op == Op.DET and node.args[0].op == Op.MUL:
        *scalars, matrix = node.args[0].args
        return build.mul(
            build.power(build.mul(*scalars), get_dimensions(matrix)[0]), _cancel_inverses(make_term(Op.DET, (matrix,)))
        )
    if (
        node.op == Op.POW
        and node.shape is None
        and node.args[1].op == Op.NUMBER
        and node.args[1].value.denominator == 1
    ):
        base, exponent = node.args
        if base.op == Op.MUL:
            return build.mul(*(_cancel_inverses(make_term(Op.POW, (factor, exponent))) for factor in base.args))
        if base.op == Op.POW and base.args[1].op == Op.NUMBER and base.args[1].value.denominator == 1:
            return build.power(base.args[0], build.number(base.args[1].value * exponent.value))
    return node


def generate_logarithmic_forms(objective: Term, values: Mapping[Term, Term], ctx: Context) -> Iterator[Term]:
    """Yield `objective` with its logarithms expanded, and then its own logarithm.

    Each form is valid where its logarithms are defined. The caller proves that for those that contain a variable.
    """
    yield _expand_logarithms(objective, frozenset(values), ctx)
    if objective.op in (Op.MUL, Op.PRODUCT, Op.POW) or objective.function == "exp":
        logarithm = _take_logarithm(objective, frozenset(values), ctx)
        if logarithm.function != "log" or logarithm.args[0] is not objective:
            yield logarithm


def _expand_logarithms(node: Term, variables: frozenset[Term], ctx: Context) -> Term:
    if node.free_symbols.isdisjoint(variables):
        return node
    if node.op == Op.CALL and node.function == "log":
        return _take_logarithm(node.args[0], variables, ctx)
    if node.op == Op.SUM:
        return replace_args(
            node, (_expand_logarithms(node.args[0], variables, ctx.enter_binder(*node.args[1:])), *node.args[1:])
        )
    return (
        replace_args(node, (_expand_logarithms(arg, variables, ctx) for arg in node.args))
        if node.op in (Op.ADD, Op.MUL)
        else node
    )


def _take_logarithm(node: Term, variables: frozenset[Term], ctx: Context) -> Term:
    args = node.args
    if node.op == Op.MUL:
        fixed = build.mul(*(arg for arg in args if arg.free_symbols.isdisjoint(variables)))
        varying = [arg for arg in args if not arg.free_symbols.isdisjoint(variables)]
        if signs.is_positive(fixed, ctx):
            return build.add(build.call("log", fixed), *(_take_logarithm(arg, variables, ctx) for arg in varying))
    elif node.op == Op.POW and (not args[0].free_symbols.isdisjoint(variables) or signs.is_positive(args[0], ctx)):
        return build.mul(args[1], _take_logarithm(args[0], variables, ctx))
    elif node.op == Op.CALL and node.function == "exp":
        return args[0]
    elif (
        node.op == Op.PRODUCT
        and not node.free_symbols.isdisjoint(variables)
        and not args[0].free_symbols.isdisjoint(variables)
    ):
        return make_term(Op.SUM, (_take_logarithm(args[0], variables, ctx.enter_binder(*args[1:])), *args[1:]))
    return build.call("log", node)
