"""Memoised interval analysis: the sign of a term, and the truth value of a condition.

Each result holds at the points where the context holds and the term is defined: 1/x is nonzero, and sqrt(x) is
nonnegative. False means "not proved".
"""

from checker.ir.build import COMPARISONS, FALSE, MINUS_OO, OO, TRUE, subtract
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import walk_terms
from checker.symbolic.core.context import Context
from checker.symbolic.signs import definiteness, elimination, facts, structure
from checker.symbolic.signs.intervals import NONNEGATIVE, POSITIVE, REALS, Interval, make_point_interval
from checker.symbolic.signs.memo_keys import PENDING_TERMS, TERM_INTERVALS

_INTEGER_VALUED_FUNCTIONS = ("floor", "ceiling", "sign")
_INTEGER_PRESERVING_FUNCTIONS = ("abs", "max", "min", "mod", "factorial", "binomial")


def infer_interval(term: Term, ctx: Context) -> Interval:
    """Return an interval that contains every value of the scalar `term` in `ctx`."""
    memo = ctx.get_memo(TERM_INTERVALS)
    cached = memo.get(term)
    if cached is not None:
        return cached
    if term.op == Op.NUMBER:
        interval = make_point_interval(term.value)
    elif term.shape is not None:
        interval = REALS
    elif (
        (scope := ctx.find_outermost_scope(term)) is not ctx
        and term.op != Op.SYMBOL
        and (outer := infer_interval(term, scope)).nonzero
    ):
        interval = outer
    else:
        ctx.consume_steps()
        # A fact may refer back to `term`. The placeholder ends that recursion.
        memo[term] = ctx.get_memo(PENDING_TERMS)[term] = REALS
        # A sum that occurs in a fact recurs under its own binder. Entering the binder again would not terminate.
        use_outer_scope = scope is not ctx and (term.op in (Op.TRACE, Op.DET) or get_bound_variables(term))
        interval = memo[term] = (
            infer_interval(term, scope) if use_outer_scope else structure.infer_from_structure(term, ctx)
        )
        if interval.low != interval.high:
            interval = elimination.refine_interval(term, interval, ctx)
        if is_integer(term, ctx):
            interval = interval.round_to_integers()
        ctx.get_memo(PENDING_TERMS).pop(term, None)
    memo[term] = interval
    return interval


def is_positive(term: Term, ctx: Context) -> bool:
    return term is OO or infer_interval(term, ctx).positive


def is_nonnegative(term: Term, ctx: Context) -> bool:
    return term is OO or infer_interval(term, ctx).low >= 0


def is_nonzero(term: Term, ctx: Context) -> bool:
    return infer_interval(term, ctx).nonzero


def is_integer(term: Term, ctx: Context) -> bool:
    args = term.args
    match term.op:
        case Op.NUMBER:
            return term.value.denominator == 1
        case Op.SYMBOL | Op.MEMBER | Op.ENTRY | Op.APPLY:
            return _is_declared(term, "integer", "even", "odd")
        case Op.MUL if args[0].op == Op.NUMBER and args[0].value.denominator == 2:
            return any(_is_declared(arg, "even") for arg in args) and all(is_integer(arg, ctx) for arg in args[1:])
        case Op.ADD | Op.MUL:
            return all(is_integer(arg, ctx) for arg in args)
        case Op.POW:
            return all(is_integer(arg, ctx) for arg in args) and is_nonnegative(args[1], ctx)
        case Op.CALL:
            return term.function in _INTEGER_VALUED_FUNCTIONS or (
                term.function in _INTEGER_PRESERVING_FUNCTIONS and all(is_integer(a, ctx) for a in args)
            )
        case Op.PIECEWISE:
            return all(is_integer(value, ctx) for value in args[::2])
        case Op.SUM | Op.PRODUCT | Op.LARGEST | Op.SMALLEST:
            return is_integer(args[0], ctx.enter_binder(*args[1:]))
    return term.op in (Op.INDICATOR, Op.RANK)


def _is_finite(term: Term) -> bool:
    """Return whether `term` contains no infinity, and no integral, expectation or limit, which may be infinite."""
    return not any(node is OO or node.op in (Op.INTEGRAL, Op.EXPECT, Op.LIMIT) for node in walk_terms(term))


def decide_condition(condition: Term, ctx: Context) -> bool | None:
    """Return True or False if `condition` has that value throughout `ctx`, and None if neither is proved."""
    if condition is TRUE or condition in ctx.conditions:
        return True
    if condition is FALSE or negate_condition(condition) in ctx.conditions:
        return False
    args = condition.args
    match condition.op:
        case op if op in COMPARISONS:
            return _decide_comparison(op, args[0], args[1], ctx)
        case Op.AND | Op.OR:
            decisive = condition.op == Op.OR
            truths = [decide_condition(arg, ctx) for arg in args]
            return decisive if decisive in truths else None if None in truths else not decisive
        case Op.NOT:
            truth = decide_condition(args[0], ctx)
            return None if truth is None else not truth
        case Op.FORALL:
            return decide_condition(args[0], ctx.enter_binder(*args[1:])) or None
        case Op.FACT:
            return definiteness.has_property(args[0], condition.label, ctx) or None
    return None


def _is_declared(term: Term, *kinds: str) -> bool:
    symbol = facts.get_declaring_symbol(term)
    return symbol is not None and any(kind in symbol.declaration.facts for kind in kinds)


def _decide_comparison(op: Op, left: Term, right: Term, ctx: Context) -> bool | None:
    if left is right:
        return op in (Op.EQ, Op.LE, Op.GE)
    if op in (Op.LT, Op.LE):
        op, left, right = Op.GT if op == Op.LT else Op.GE, right, left
    if {left, right} & {OO, MINUS_OO}:
        difference = (
            POSITIVE if all(side in (OO, MINUS_OO) or _is_finite(side) for side in (left, right)) else NONNEGATIVE
        )
        difference = difference if left is OO or right is MINUS_OO else difference.negate()
    else:
        difference = infer_interval(subtract(left, right), ctx)
    if op in (Op.EQ, Op.NE):
        return op == Op.NE if difference.nonzero else op == Op.EQ if difference.low == difference.high == 0 else None
    if op == Op.GT:
        return True if difference.positive else False if difference.high <= 0 else None
    return True if difference.low >= 0 else False if difference.negative else None
