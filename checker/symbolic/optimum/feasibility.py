"""Tests that the claimed values lie in the feasible region or on its boundary, and that the objective is defined
there.
"""

from collections.abc import Iterator, Mapping

from checker.ir import build
from checker.ir.build import ONE, TRUE, ZERO
from checker.ir.function_optima import build_function_conditions
from checker.ir.operators import Op
from checker.ir.relations import IMPLIED_SIGN_COMPARISONS, NONSTRICT_INEQUALITIES
from checker.ir.shapes import get_dimensions
from checker.ir.terms import MATRIX_FACTS, Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, substitute
from checker.symbolic import inequalities, normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.convexity import AFFINE, Segment, make_family_indices
from checker.symbolic.signs import definedness, definiteness

_CLOSURES = {"positive_definite": "positive_semidefinite", "invertible": None, "full_rank": None}
_TOTAL_OPS = (
    Op.SYMBOL,
    Op.NUMBER,
    Op.CONSTANT,
    Op.ADD,
    Op.MUL,
    Op.MATMUL,
    Op.TRANSPOSE,
    Op.TRACE,
    Op.MEMBER,
    Op.ENTRY,
    Op.SUM,
)


def is_feasible(values: Mapping[Term, Term], constraints: list[Term], ctx: Context) -> bool:
    discrete = any(signs.is_integer(variable, ctx) for variable in values)
    declared = [
        condition for variable in values for condition in _generate_declared_constraints(variable, values[variable])
    ]
    domain_conditions = [
        condition
        for c in constraints
        for condition in definedness.get_implied_conditions(c)
        if not condition.free_symbols.isdisjoint(values)
    ]
    conditions = [*declared, *constraints, *domain_conditions]
    # Only linear constraints are relaxed: a relaxed nonlinear one may admit points outside the region's closure.
    if not discrete and all(_is_linear(condition, Segment(values), ctx) for condition in constraints):
        conditions = [_get_closure(c) if _is_linear(c, Segment(values), ctx) else c for c in conditions]
    return all(inequalities.prove_condition(substitute(condition, values), ctx) for condition in conditions)


def is_feasible_function(values: Mapping[Term, Term], constraints: list[Term], ctx: Context) -> bool:
    """Return whether the value of the one variable in `values`, a scalar function, is in its class and feasible."""
    (function, value), *others = values.items()
    point = make_fresh_variable(build.symbol("x"), value, *constraints)
    conditions = None if others else build_function_conditions(function, value, point)
    return conditions is not None and all(
        inequalities.prove_condition(condition, ctx.enter_binder(point, *function.declaration.bounds or ()))
        for condition in (*conditions, *(substitute(constraint, values) for constraint in constraints))
    )


def _generate_declared_constraints(variable: Term, value: Term) -> Iterator[Term]:
    declared, indices = variable.declaration, make_family_indices(variable, value)
    member = make_term(Op.MEMBER, (variable, *indices)) if indices else variable
    ranges = [
        (i, build.MINUS_OO, build.OO) if n is None else (i, ONE, n) for i, n in zip(indices, declared.axes, strict=True)
    ]
    for fact in declared.facts:
        if fact in MATRIX_FACTS:
            yield _bind_ranges(Op.FORALL, make_term(Op.FACT, (member,), fact), ranges)
    if declared.simplex:
        total = _bind_ranges(Op.SUM, member, ranges[-declared.simplex :])
        yield _bind_ranges(Op.FORALL, total.eq(ONE), ranges[: -declared.simplex])
    if member.shape is not None:
        i = make_fresh_variable(build.symbol("i", "integer"), member, value)
        j = make_fresh_variable(i, i)
        member, ranges = (
            make_term(Op.ENTRY, (member, i, j)),
            [*ranges, (i, ONE, get_dimensions(member)[0]), (j, ONE, get_dimensions(member)[1])],
        )
    conditions = [
        make_term(IMPLIED_SIGN_COMPARISONS[fact], (member, ZERO))
        for fact in declared.facts
        if fact in IMPLIED_SIGN_COMPARISONS
    ]
    conditions += [member < ONE] * ("unit" in declared.facts)
    conditions += [build.call("floor", member).eq(member)] * ("integer" in declared.facts)
    conditions += [
        build.call("mod", member, build.TWO).eq(int(f == "odd")) for f in declared.facts if f in ("even", "odd")
    ]
    conditions += [member >= declared.bounds[0], member <= declared.bounds[1]] if declared.bounds else []
    yield from (_bind_ranges(Op.FORALL, condition, ranges) for condition in conditions)


def _bind_ranges(op: Op, body: Term, ranges: list[tuple[Term, Term, Term]]) -> Term:
    for index_range in reversed(ranges):
        body = make_term(op, (body, *index_range))
    return body


def _is_linear(condition: Term, segment: Segment, ctx: Context) -> bool:
    if condition.op == Op.FORALL:
        return _is_linear(condition.args[0], segment, ctx)
    is_atomic = condition.op in (*build.COMPARISONS, Op.FACT)
    return is_atomic and all(segment.infer_curvature(arg, ctx) == AFFINE for arg in condition.args)


def _get_closure(condition: Term) -> Term:
    if condition.op == Op.FORALL:
        return make_term(Op.FORALL, (_get_closure(condition.args[0]), *condition.args[1:]))
    if condition.op == Op.FACT:
        fact = _CLOSURES.get(condition.label, condition.label)
        return TRUE if fact is None else make_term(Op.FACT, condition.args, fact)
    return (
        TRUE
        if condition.op == Op.NE
        else make_term(NONSTRICT_INEQUALITIES.get(condition.op, condition.op), condition.args)
    )


def exclude_degenerate_cases(objective: Term, values: Mapping[Term, Term], ctx: Context) -> Context:
    """Return `ctx` without the boundary cases in which `objective` is undefined at `values`, such as a variance of
    0.
    """
    conditions = list(_generate_interior_conditions(objective, values, ctx))
    for condition in conditions:
        ctx.record_step(f"The objective is defined at the value where {condition}.")
        ctx.state.exclusions[str(condition)] = None
    return ctx.with_assumptions(*conditions) if conditions else ctx


def _generate_interior_conditions(node: Term, values: Mapping[Term, Term], ctx: Context) -> Iterator[Term]:
    if node.free_symbols.isdisjoint(values):
        return
    if node.op in (Op.SUM, Op.PRODUCT):
        index = make_fresh_variable(node.args[1], node, *values.values())
        index_range = (index, *node.args[2:])
        for condition in _generate_interior_conditions(
            substitute(node.args[0], {node.args[1]: index}), values, ctx.enter_binder(*index_range)
        ):
            bound = index in condition.free_symbols or not signs.decide_condition(index_range[1] <= index_range[2], ctx)
            yield make_term(Op.FORALL, (condition, *index_range)) if bound else condition
    elif node.op in (Op.ADD, Op.MUL, Op.MATMUL, Op.TRANSPOSE, Op.TRACE, Op.DET, Op.INVERSE, Op.POW, Op.CALL):
        if (
            node.op == Op.INVERSE
            or node.function == "log"
            or (node.op == Op.POW and signs.infer_interval(node.args[1], ctx).negative)
        ):
            for factor in _generate_factors(node.args[0], ctx):
                if not factor.free_symbols.isdisjoint(values):
                    yield from _generate_nonsingular_condition(substitute(factor, values), ctx)
        for arg in node.args:
            yield from _generate_interior_conditions(arg, values, ctx)


def _generate_factors(node: Term, ctx: Context) -> Iterator[Term]:
    """Yield the subterms that make `node` zero or singular if they are."""
    if node.op == Op.MUL:
        for arg in node.args:
            yield from _generate_factors(arg, ctx)
    elif node.op == Op.DET or (node.op == Op.POW and signs.is_nonzero(node.args[1], ctx)):
        yield from _generate_factors(node.args[0], ctx)
    else:
        yield node


def _generate_nonsingular_condition(value: Term, ctx: Context) -> Iterator[Term]:
    if definiteness.infer_definiteness(value, ctx) == Sign.POSITIVE:
        return
    if value.shape is not None:
        if definiteness.infer_definiteness(value, ctx) and value.op != Op.ZEROS:
            yield make_term(Op.FACT, (value,), "invertible")
    elif inequalities.prove_sign(value, ctx, Sign.NONNEGATIVE, 2) and normal.simplify(value, ctx) is not ZERO:
        yield value > ZERO


def is_defined(node: Term, ctx: Context) -> bool:
    """Return whether every operation in `node` is total, or is provably defined on its arguments."""
    if node.op == Op.POW:
        total = (get_integer_value(node.args[1]) or 0) > 0 or signs.is_positive(node.args[0], ctx)
    else:
        total = node.op in _TOTAL_OPS or (
            node.op == Op.CALL and node.function in ("abs", "max", "min", "exp", "sin", "cos")
        )
    return total and build.OO not in node.args and all(is_defined(arg, ctx) for arg in node.args)
