"""Bound variables. The canonical one is named by its level alone: one above every level that is free in the term."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, OO
from checker.ir.memoization import memoize
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_scoped_variables, replace_args, substitute
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import conversion, forms
from checker.symbolic.signs.definedness import is_never_empty

LINEAR = (Op.SUM, Op.INTEGRAL, Op.EXPECT)
_INDICES, _REALS = "ijklmn", "tuvw"


class Binder(NamedTuple):
    op: Op
    variable: Term
    ends: tuple[Term, ...]  # the limits; for an expectation, its distribution

    @property
    def is_finite(self) -> bool:
        """Whether the range has finitely many values."""
        return self.op not in (Op.INTEGRAL, Op.EXPECT) and OO not in self.ends and MINUS_OO not in self.ends

    @property
    def length(self) -> Term:
        return build.add(build.subtract(self.ends[1], self.ends[0]), ONE)

    def is_nonempty(self, ctx: Context) -> bool:
        return is_never_empty(*self.ends) or signs.is_positive(self.length, ctx)

    def enter(self, ctx: Context) -> Context:
        return ctx.enter_binder(self.variable) if self.op == Op.EXPECT else ctx.enter_binder(self.variable, *self.ends)

    def bind(self, body: Term) -> Term:
        return make_term(self.op, (body, self.variable, *self.ends))


def get_binder(node: Term) -> Binder:
    return Binder(node.op, node.args[1], node.args[2:])


def get_max_level(nodes: Iterable[Term]) -> int:
    return max((symbol.declaration.level for node in nodes for symbol in node.free_symbols), default=0)


@lru_cache(maxsize=1024)
def make_variable(like: Term, level: int) -> Term:
    names = _INDICES if "integer" in like.declaration.facts else _REALS
    return make_term(Op.SYMBOL, (), replace(like.declaration, name=names[(level - 1) % len(names)], level=level))


def make_canonical_variable(like: Term, *around: Term) -> Term:
    return make_variable(like, get_max_level(around) + 1)


def rename_variable(body: Term, old: Term, new: Term) -> Term:
    return body if old is new else substitute(body, {old: new})


def open_binder(node: Term, ctx: Context) -> tuple[Binder, Term]:
    """Return the binder of `node` with its canonical variable and limits, and the body in that variable."""
    body, old, *ends = node.args
    if node.op == Op.EXPECT:
        ends = [
            replace_args(
                ends[0], [arg if arg.op == Op.RULE else conversion.canonicalize(arg, ctx) for arg in ends[0].args]
            )
        ]
    else:
        ends = [conversion.canonicalize(end, ctx) for end in ends]
    variable = make_canonical_variable(old, node, *ends)
    return Binder(node.op, variable, tuple(ends)), rename_variable(body, old, variable)


def enter_all(nest: Sequence[Binder], ctx: Context) -> Context:
    for binder in nest:
        ctx = binder.enter(ctx)
    return ctx


def bind_all(nest: Sequence[Binder], body: Term) -> Term:
    for binder in reversed(nest):
        body = binder.bind(body)
    return body


def get_offset(high: Term, low: Term, ctx: Context) -> forms.Rational | None:
    """Return `high` - `low` if that is a number, and otherwise None."""
    if high is low:
        return 0
    if {high, low} & {OO, MINUS_OO}:
        return None
    return forms.get_constant(forms.subtract(conversion.to_form(high, ctx), conversion.to_form(low, ctx)))


def add_offset(end: Term, offset: forms.Rational) -> Term:
    return end if end in (OO, MINUS_OO) else build.add(end, build.number(offset))


def enumerate_terms(binder: Binder, body: Term, count: int, ctx: Context) -> list[Term]:
    """Return the first `count` values of `body`."""
    ctx.consume_steps(count * (1 + body.node_count // 4))
    indices = (conversion.canonicalize(add_offset(binder.ends[0], step), ctx) for step in range(count))
    return [substitute(body, {binder.variable: index}) for index in indices]


def are_ordered(ctx: Context, *points: Term) -> bool:
    """Return whether each of `points` is provably at most the next."""
    return all(
        low is high
        or low is MINUS_OO
        or high is OO
        or is_never_empty(low, high)
        or signs.is_nonnegative(conversion.canonicalize(build.subtract(high, low), ctx), ctx)
        for low, high in pairwise(points)
    )


def walk_with_scope(root: Term) -> Iterator[tuple[Term, frozenset[Term]]]:
    """Yield each subterm of `root` with the variables bound around it. A derivative's variable counts as bound."""
    seen = set()
    pending = [(root, frozenset[Term]())]
    while pending:
        node, bound = item = pending.pop()
        if item not in seen:
            seen.add(item)
            yield item
            own = get_scoped_variables(node)
            pending += [(arg, bound) for arg in reversed(node.args[1 + len(own) :])]
            pending += [(arg, bound.union(own) if own else bound) for arg in node.args[:1]]


@memoize
def get_free_subterms(root: Term) -> tuple[Term, ...]:
    """Return the subterms of `root` that contain no variable bound around them."""
    return tuple(dict.fromkeys(node for node, bound in walk_with_scope(root) if node.free_symbols.isdisjoint(bound)))
