"""Replaces a subterm by an upper or lower bound, at a position where the whole difference is monotone in it."""

from collections.abc import Callable, Iterable, Iterator

from checker.ir import build
from checker.ir.build import MINUS_OO, OO, ZERO
from checker.ir.functions import FUNCTIONS, TOTAL_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value
from checker.ir.traversal import replace_args, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.convexity import get_function_info
from checker.symbolic.inequalities.goal import Goal, generate_inequalities

UPPER, LOWER = 1, -1
# (node, UPPER or LOWER, ctx) -> bounds of the node that are defined wherever it is
type BoundRule = Callable[[Term, int, Context], Iterable[Term]]


def make_rule(find_bounds: BoundRule, *, use_normal_form: bool = False) -> Callable[[Goal], Sign]:
    """Return the inequality rule that applies one of the bounds of `find_bounds`."""

    def prove_by_bound(goal: Goal) -> Sign:
        return goal.select_strongest(
            goal.prove_subgoal(relaxed)
            for form in (goal.forms if use_normal_form else (goal.original,))
            for relaxed in generate_relaxations(form, LOWER, goal.ctx, find_bounds)
        )

    return prove_by_bound


def generate_relaxations(node: Term, direction: int, ctx: Context, find_bounds: BoundRule) -> Iterator[Term]:
    """Yield bounds of `node` in `direction`, each with one subterm replaced by a result of `find_bounds`."""
    if not node.free_symbols:
        return
    yield from find_bounds(node, direction, ctx)
    for index, monotonicity, inner_ctx in _generate_monotone_arguments(node, ctx):
        argument_direction = direction * monotonicity
        for bound in generate_relaxations(node.args[index], argument_direction, inner_ctx, find_bounds):
            if argument_direction == UPPER or _is_in_domain(node, bound, ctx):
                yield replace_args(node, (*node.args[:index], bound, *node.args[index + 1 :]))


def _generate_monotone_arguments(node: Term, ctx: Context) -> Iterator[tuple[int, int, Context]]:
    """Yield the index, the monotonicity and the context of each argument in which `node` is monotone.

    The domain of `node` in that argument is unbounded above, so an upper bound stays inside it.
    """
    args = node.args
    if node.op == Op.ADD or node.function in ("max", "min"):
        yield from ((index, 1, ctx) for index in range(len(args)))
    elif node.op == Op.MUL:
        weak_signs = [get_weak_sign(arg, ctx) for arg in args]
        for index in range(len(args)):
            others = weak_signs[:index] + weak_signs[index + 1 :]
            if all(others):
                yield index, (-1) ** others.count(-1), ctx
    elif node.op in (Op.SUM, Op.LARGEST, Op.SMALLEST, Op.INTEGRAL):
        # Over an infinite range, the sum or integral of a bound may diverge.
        if {MINUS_OO, OO}.isdisjoint(args[2:]) and node.op != Op.INTEGRAL:
            yield 0, 1, ctx.enter_binder(*args[1:])
    elif node.op == Op.POW:
        sign = get_weak_sign(args[1], ctx)
        if sign and (signs.is_positive if sign < 0 else signs.is_nonnegative)(args[0], ctx):
            # 0**v is 0 for v > 0 and 1 for v = 0, so the power is nondecreasing at a base of 0 too.
            yield 0, sign, ctx
    elif node.function == "log" or (node.function in TOTAL_FUNCTIONS and FUNCTIONS[node.function].monotonicity):
        yield 0, FUNCTIONS[node.function].monotonicity, ctx
    elif node.op == Op.APPLY and (function := get_function_info(node, ctx)) and function.monotonicity:
        yield 1, function.monotonicity, ctx


def _is_in_domain(node: Term, lower_bound: Term, ctx: Context) -> bool:
    if node.op == Op.POW and signs.is_nonnegative(node.args[1], ctx):
        return signs.is_nonnegative(lower_bound, ctx)
    return (node.op != Op.POW and node.function != "log") or signs.is_positive(lower_bound, ctx)


def get_weak_sign(term: Term, ctx: Context) -> int:
    """Return 1 if intervals prove `term` >= 0, -1 if they prove `term` <= 0, and otherwise 0."""
    interval = signs.infer_interval(term, ctx)
    return 1 if interval.low >= 0 else -1 if interval.high <= 0 else 0


def find_premise_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """Yield the other side of each inequality of `ctx` that has `node` as one side."""
    if node.op in (Op.ADD, Op.MUL) and node.node_count > 40:
        return
    for _, *sides in generate_inequalities(ctx, node):
        subject, bound = sides[::direction]
        if (
            subject.free_symbols == node.free_symbols
            and bound is not ZERO
            and (subject is node or (subject.op == node.op and normal.is_zero(build.subtract(subject, node), ctx)))
            and node not in walk_terms(bound)
        ):
            yield bound


def is_even_power(node: Term) -> bool:
    exponent = get_integer_value(node.args[1]) if node.op == Op.POW else None
    return exponent is not None and exponent > 0 and exponent % 2 == 0
