"""Case splits at absolute values, maxima, signs, indicators and piecewise terms."""

from collections.abc import Iterator

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, ZERO
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import BinderPolicy, replace_subterms, walk_terms
from checker.symbolic import signs
from checker.symbolic.calculus.breakpoints import find_breakpoints
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal, select_weakest
from checker.symbolic.signs import definedness

_REFUTATION_STEPS = 500
_MONOTONE_FUNCTIONS = frozenset(name for name, spec in FUNCTIONS.items() if spec.monotonicity)


def prove_by_cases(goal: Goal) -> Sign:
    split_term = find_split_term(goal.original, goal.ctx)
    if split_term is None:
        return Sign.UNKNOWN
    return select_weakest(
        case.rules.prove_sign(
            replace_subterms(goal.original, {split_term: value}, BinderPolicy.SKIP_CAPTURING),
            case,
            goal.target_sign,
            goal.depth,
        )
        for value, case in generate_branches(split_term, goal.ctx)
        if not _is_impossible(case, goal.ctx)
    )


def _is_impossible(case: Context, ctx: Context) -> bool:
    """Return whether a short search in `ctx` refutes the strict inequality that `case` adds."""
    condition = case.conditions[-1] if case is not ctx else ZERO
    if condition.op in (Op.LT, Op.GT) and any(node.function in _MONOTONE_FUNCTIONS for node in walk_terms(condition)):
        larger, smaller = condition.args if condition.op == Op.LT else condition.args[::-1]
        with ctx.limit_steps(_REFUTATION_STEPS):
            return bool(ctx.rules.prove_sign(build.subtract(larger, smaller), ctx, Sign.NONNEGATIVE, 1))
    return False


def find_split_term(root: Term, ctx: Context, variable: Term | None = None) -> Term | None:
    """Return an innermost piecewise subterm of `root` without bound variables that contains `variable`, if given."""
    bound = {symbol for node in walk_terms(root) for symbol in get_bound_variables(node)}
    candidates = [
        node
        for node in find_breakpoints(root, variable)
        if node.function not in ("floor", "ceiling", "mod") and node.free_symbols.isdisjoint(bound)
    ]
    candidates.sort(key=lambda node: node.depth)
    return next(filter(definedness.make_split_test(root, ctx), candidates), None) if candidates else None


def generate_branches(split_term: Term, ctx: Context) -> Iterator[tuple[Term, Context]]:
    """Yield the value of `split_term` and the context of each case that `ctx` does not exclude."""
    for value, conditions in _generate_cases(split_term):
        case = ctx
        for condition in conditions:
            truth = signs.decide_condition(condition, case)
            if truth is False:
                break
            case = case if truth else case.with_assumptions(condition)
        else:
            yield value, case


def _generate_cases(split_term: Term) -> Iterator[tuple[Term, list[Term]]]:
    args = split_term.args
    match split_term.function or split_term.op:
        case "abs":
            yield from ((args[0], [args[0] >= ZERO]), (build.negate(args[0]), [args[0] < ZERO]))
        case "sign":
            yield from ((ONE, [args[0] > ZERO]), (MINUS_ONE, [args[0] < ZERO]), (ZERO, [args[0].eq(ZERO)]))
        case "max":
            for i, arg in enumerate(args):
                yield arg, [*(arg > other for other in args[:i]), *(arg >= other for other in args[i + 1 :])]
        case "min":
            for i, arg in enumerate(args):
                yield arg, [*(arg < other for other in args[:i]), *(arg <= other for other in args[i + 1 :])]
        case Op.INDICATOR:
            yield from ((ONE, [args[0]]), (ZERO, [negate_condition(args[0])]))
        case Op.PIECEWISE:
            for i in range(0, len(args), 2):
                yield args[i], [*map(negate_condition, args[1:i:2]), args[i + 1]]
