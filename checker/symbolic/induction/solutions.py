"""The solution of a first-order linear recurrence between numbers, which may be an equation or an inequality."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import ONE, add, divide, mul, negate, subtract
from checker.ir.operators import Op
from checker.ir.recurrences import Schema, collect_members, get_distance
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.induction.chaining import get_slack
from checker.symbolic.induction.unrolling import is_at_most


class LinearStep(NamedTuple):
    """`target` stands in `relation` to `factor` * `source` + `increment`. The two members are one step apart."""

    target: Term
    source: Term
    relation: Op
    factor: Term
    increment: Term


def solve_recurrence(schema: Schema, members: Sequence[Term], ctx: Context) -> Iterator[Term]:
    """Yield each of `members` that the recurrence `schema` reaches, in terms of the member at which it starts."""
    step = match_step(schema, ctx)
    if step is None:
        return
    index, low, high = schema.quantifiers[0]
    direction = get_distance(step.target.args[1], step.source.args[1]) or 0
    offset = subtract(step.target.args[1], index)
    start = (low, high)[direction < 0]
    for member in members if start not in (build.OO, build.MINUS_OO) else ():
        end = normalize_size(subtract(member.args[1], offset))
        if member.args[0] is step.target.args[0] and signs.is_integer(end, ctx):
            first, last = (start, end)[::direction]
            if is_at_most(low, first, ctx) and is_at_most(last, high, ctx) and is_at_most(first, add(last, ONE), ctx):
                following = (add(index, ONE), last) if direction > 0 else (first, subtract(index, ONE))
                initial = mul(
                    _multiply_factors(step.factor, index, first, last), substitute(step.source, {index: start})
                )
                increments = mul(_multiply_factors(step.factor, index, *following), step.increment)
                yield make_term(
                    step.relation, (member, add(initial, make_term(Op.SUM, (increments, index, first, last))))
                )


def _multiply_factors(factor: Term, index: Term, first: Term, last: Term) -> Term:
    """Return the product of `factor` from `first` to `last`, where `first` is at most `last` + 1."""
    if index not in factor.free_symbols:
        return build.power(factor, normalize_size(add(subtract(last, first), ONE)))
    other = make_fresh_variable(index, *(node for node in walk_terms(factor, index) if node.op == Op.SYMBOL))
    return make_term(
        Op.PRODUCT, (substitute(factor, {index: other}), other, normalize_size(first), normalize_size(last))
    )


def match_step(schema: Schema, ctx: Context) -> LinearStep | None:
    condition = schema.condition
    if len(schema.quantifiers) != 1 or schema.span != 1 or condition.op not in (Op.EQ, Op.LT, Op.LE, Op.GT, Op.GE):
        return None
    index = schema.indices[0]
    members = [
        m for m in collect_members(condition) if len(m.args) == 2 and len(schema.get_offsets(m.args[0], index)) == 2
    ]
    if len(members) != 2 or members[0].shape is not None or condition.args[0].shape is not None:
        return None
    if any(get_distance(member.args[1], index) is None for member in members):
        return None
    slack, plain = get_slack(condition), ctx.without_assumptions()
    inner = ctx.enter_binder(*schema.quantifiers[0])
    members = [make_term(Op.MEMBER, (m.args[0], normal.simplify(m.args[1], plain))) for m in members]
    for target, source in (members, members[::-1]):
        outer = normal.get_coefficients(slack, target, plain)
        rest = normal.get_coefficients(outer[0], source, plain) if outer and len(outer) == 2 else None
        if outer is None or rest is None or len(rest) != 2 or source in walk_terms(outer[1]):
            continue
        sign = 1 if signs.is_positive(outer[1], inner) else -1 if signs.is_positive(negate(outer[1]), inner) else 0
        factor, increment = (normal.simplify(divide(negate(part), outer[1]), plain) for part in rest[::-1])
        if sign and (condition.op == Op.EQ or signs.is_nonnegative(factor, inner)):
            relation = Op.EQ if condition.op == Op.EQ else Op.GE if sign > 0 else Op.LE
            return LinearStep(target, source, relation, factor, increment)
    return None
