"""Continuity of a term in one variable, on a range or in a neighbourhood of a point."""

from checker.ir.build import call
from checker.ir.functions import CORNER_FUNCTIONS, EVERYWHERE_SMOOTH_FUNCTIONS, FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context

_LINEAR = (
    Op.ADD,
    Op.MUL,
    Op.MATMUL,
    Op.TRANSPOSE,
    Op.TRACE,
    Op.DET,
    Op.KRON,
    Op.HADAMARD,
    Op.BLOCK,
    Op.DIAG,
    Op.DIAGONAL,
    Op.VEC,
)


def is_continuous(term: Term, x: Term, ctx: Context, at: Term | None = None, smooth: bool = False) -> bool:
    """Return whether `term` is defined and continuous in `x` near `at`, or by default wherever `ctx` allows `x` to
    be.

    With `smooth`, it must also be differentiable there.
    """

    def substitute_point(part: Term) -> Term:
        if at is None:
            return part
        value = substitute(part, {x: at})
        has_matrix = value.shape is not None or any(node.shape is not None for node in walk_terms(value))
        return normal.simplify(value, ctx) if has_matrix else value

    def check_subterm(node: Term, ctx: Context) -> bool:
        if x not in node.free_symbols or node is x:
            return True
        ctx.consume_steps()
        if node.op in (Op.SUM, Op.PRODUCT):
            body, index, low, high = node.args
            has_fixed_range = x not in low.free_symbols | high.free_symbols and (
                at is None or index not in at.free_symbols
            )
            return (
                has_fixed_range
                and high.op != Op.CONSTANT
                and is_finite(low)
                and check_subterm(body, ctx.enter_binder(index, low, high))
            )
        if node.op == Op.INTEGRAL and node.args[1].shape is None and all(map(is_finite, node.args[2:])):
            body, variable, *ends = node.args
            inner = ctx.enter_binder(variable)
            is_captured = variable is x or (at is not None and variable in at.free_symbols)
            is_jointly_continuous = not is_captured and is_continuous(
                body, variable, inner.enter_binder(x), smooth=smooth
            )
            return is_jointly_continuous and check_subterm(body, inner) and all(check_subterm(end, ctx) for end in ends)
        if node.op in (Op.ENTRY, Op.SLICE):
            return all(x not in index.free_symbols for index in node.args[1:]) and check_subterm(node.args[0], ctx)
        return check_operation(node, ctx) and all(check_subterm(arg, ctx) for arg in node.args)

    def check_operation(node: Term, ctx: Context) -> bool:
        if node.op == Op.POW:
            base, order = node.args
            if x in order.free_symbols or not signs.is_integer(order, ctx):
                return base.shape is None and signs.is_positive(substitute_point(base), ctx)
            return signs.is_nonnegative(order, ctx) or (
                base.shape is None and signs.is_nonzero(substitute_point(base), ctx)
            )
        if node.op == Op.INVERSE:
            return (
                signs.decide_condition(make_term(Op.FACT, (substitute_point(node.args[0]),), "invertible"), ctx) is True
            )
        if node.function == "abs" and smooth:
            return signs.is_nonzero(substitute_point(node.args[0]), ctx)
        if node.function == "tan":
            return signs.is_nonzero(call("cos", substitute_point(node.args[0])), ctx)
        if node.function in FUNCTIONS and (get_margins := FUNCTIONS[node.function].smooth_if_positive):
            margins = map(substitute_point, get_margins(*node.args))
            return all(signs.is_positive(margin, ctx) for margin in margins)
        if node.op == Op.CALL:
            return node.function in EVERYWHERE_SMOOTH_FUNCTIONS or (node.function in CORNER_FUNCTIONS and not smooth)
        if node.op == Op.APPLY:  # an uninterpreted function is smooth, but a density only on its support
            return node.args[0].declaration.bounds is None or "density" not in node.args[0].declaration.facts
        if node.op in (Op.SINGULAR_VALUE, Op.NUCLEAR_NORM):
            return not smooth
        return node.op in _LINEAR or node.op == Op.MATRIX_EXP

    return check_subterm(term, ctx)


def is_finite(end: Term) -> bool:
    """Return whether the endpoint `end` contains no infinity."""
    return end.label != "oo" and (end.op not in (Op.ADD, Op.MUL) or all(is_finite(arg) for arg in end.args))
