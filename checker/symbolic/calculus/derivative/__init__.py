"""Derivatives with respect to scalars, members, entries, vectors and matrices.

The entries of the variable vary independently, so a body is differentiated as written: no premise or fact of the
variable rewrites it first.
"""

from dataclasses import replace

from checker.ir import build
from checker.ir.build import ONE, ZERO, zeros_like
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import (
    get_base_symbol,
    get_declared_terms,
    make_fresh_variable,
    replace_args,
    substitute,
    walk_terms,
)
from checker.symbolic import normal
from checker.symbolic.calculus.derivative.differentials import Differentiator
from checker.symbolic.calculus.derivative.evaluation_point import EvaluationPoint, NotDifferentiableError
from checker.symbolic.calculus.derivative.gradients import extract_gradient, extract_jacobian
from checker.symbolic.calculus.derivative.nonsmooth import may_jump
from checker.symbolic.core.context import Context
from checker.symbolic.matrices.constructors import transpose
from checker.symbolic.signs import definiteness

# Each of these holds on a whole neighbourhood of a point at which it holds.
_OPEN_FACTS = ("positive", "negative", "nonzero", "unit", "invertible", "full_rank")
_STRICT = (Op.LT, Op.GT, Op.NE)
_MAX_UNSIMPLIFIED_NODES = 400
_EVALUABLE_BINDERS = (Op.INTEGRAL, Op.SUM, Op.PRODUCT, Op.LIMIT, Op.EXPECT)


def differentiate_term(term: Term, variable: Term, ctx: Context) -> Term | None:
    """Return the unsimplified derivative of `term` by `variable`, which is correct wherever the derivative exists."""
    body = eliminate_derivatives(term, ctx)
    return _compute_derivative(body, variable, EvaluationPoint(ctx), body)


def eliminate_derivatives(term: Term, ctx: Context) -> Term:
    """Return `term` with each `DERIVATIVE` and `AT` evaluated to which a rule applies."""
    ancestors = _find_derivative_ancestors(term)
    cache: dict[tuple[Term, int], Term] = {}

    def visit_node(node: Term, point: EvaluationPoint) -> Term:
        if node not in ancestors:
            return node
        if (node, id(point)) not in cache:
            cache[node, id(point)] = rewrite_node(node, point)
        return cache[node, id(point)]

    def rewrite_node(node: Term, point: EvaluationPoint) -> Term:
        bound_count, is_repeated = len(get_bound_variables(node)), node.args[0].op == Op.DERIVATIVE
        rest = [visit_node(arg, point) for arg in node.args[1 + bound_count :]]
        body_point = point
        if bound_count:
            node, body_point = point.enter_binder(replace_args(node, (*node.args[: 1 + bound_count], *rest)))
            points.append(body_point)
            ancestors.update(_find_derivative_ancestors(node.args[0]))
        node = replace_args(node, (visit_node(node.args[0], body_point), *node.args[1 : 1 + bound_count], *rest))
        if node.op == Op.AT:
            return substitute(node.args[0], {node.args[1]: node.args[2]})
        if node.op != Op.DERIVATIVE:
            return node
        body, variable = node.args
        result = _compute_derivative(
            _collect_like_terms(body, variable, ctx) if is_repeated else body, variable, point, term
        )
        return node if result is None else result

    points = [EvaluationPoint(ctx)]  # kept alive, since their ids are keys
    return visit_node(term, points[0])


def _collect_like_terms(body: Term, variable: Term, ctx: Context) -> Term:
    """Simplify a long `body`, since otherwise each order of a repeated derivative doubles its size.

    Simplification uses declarations, which is sound if those of `variable` hold on an open set.
    """
    declared = get_base_symbol(variable).declaration
    is_unconstrained = variable.op == Op.SYMBOL and not declared.bounds and set(declared.facts) <= set(_OPEN_FACTS)
    is_in_declaration = any(
        variable in size.free_symbols for symbol in body.free_symbols for size in get_declared_terms(symbol)
    )
    if (
        not is_unconstrained
        or is_in_declaration
        or body.node_count <= _MAX_UNSIMPLIFIED_NODES
        or _find_derivative_ancestors(body)
    ):
        return body
    return normal.simplify(body, ctx.without_assumptions())


def _find_derivative_ancestors(term: Term) -> set[Term]:
    """Return the subterms of `term` that contain a `DERIVATIVE` or an `AT`."""
    nodes = list(walk_terms(term))
    ancestors = {node for node in nodes if node.op in (Op.DERIVATIVE, Op.AT)}
    if ancestors:
        for node in sorted(nodes, key=lambda node: node.depth):
            if not ancestors.isdisjoint(node.args):
                ancestors.add(node)
    return ancestors


def _compute_derivative(body: Term, variable: Term, point: EvaluationPoint, surroundings: Term) -> Term | None:
    node = make_term(Op.DERIVATIVE, (body, variable))
    if get_base_symbol(variable).declaration.arity:
        return None
    step = ONE
    if variable.shape is not None:
        step = make_fresh_variable(
            build.symbol(f"d{get_base_symbol(variable).declaration.name}", shape=variable.shape), node
        )
    try:
        differential = Differentiator(variable, step, surroundings).differentiate_root(body, point)
    except NotDifferentiableError:
        closed = _evaluate_binders(body, get_base_symbol(variable), point)
        return None if closed is body else _compute_derivative(closed, variable, point, surroundings)
    point.ctx.record_method("differentiation")
    if differential is ZERO:
        return zeros_like(node)
    if variable.shape is None:
        return differential
    if body.shape is None:
        return extract_gradient(differential, step)
    return (
        extract_jacobian(differential, step)
        if is_one(body.shape[1])
        else transpose(extract_jacobian(transpose(differential), step))
    )


def _evaluate_binders(body: Term, symbol: Term, point: EvaluationPoint) -> Term:
    """Replace the integrals, series, limits and expectations in `body` by closed forms that hold near `point`.

    They are computed for a copy of `symbol` that keeps only the assumptions that hold on an open set.
    """
    if point.values:
        return body
    facts = tuple(fact for fact in symbol.declaration.facts if fact in _OPEN_FACTS)
    declared = replace(
        symbol.declaration, name=f"{symbol.declaration.name} nearby", facts=facts, simplex=0, bounds=None
    )
    nearby = make_term(Op.SYMBOL, (), declared)
    kept = [
        c for c in point.ctx.conditions if symbol not in c.free_symbols or (c.op in _STRICT and not may_jump(c, symbol))
    ]
    ctx = point.ctx.without_assumptions().with_assumptions(
        *(substitute(condition, {symbol: nearby}) for condition in kept)
    )

    def evaluate_node(node: Term) -> Term:
        if symbol not in node.free_symbols:
            return node
        if (
            node.op in _EVALUABLE_BINDERS
            and not _find_derivative_ancestors(node)
            and _has_symmetric_parameters(substitute(node, {symbol: nearby}), ctx)
        ):
            closed_form = normal.simplify(substitute(node, {symbol: nearby}), ctx)
            if symbol not in closed_form.free_symbols and not any(
                part.op in _EVALUABLE_BINDERS and nearby in part.free_symbols for part in walk_terms(closed_form)
            ):
                return substitute(closed_form, {nearby: symbol})
        return node if get_bound_variables(node) else replace_args(node, map(evaluate_node, node.args))

    return evaluate_node(body)


def _has_symmetric_parameters(node: Term, ctx: Context) -> bool:
    """Return whether the matrix parameters of each distribution in `node` stay symmetric when entries vary."""
    matrices = [part for law in walk_terms(node) if law.op == Op.LAW for part in law.args if part.shape is not None]
    return all(definiteness.is_symmetric(part, ctx) for part in matrices if not is_one(get_dimensions(part)[1]))
