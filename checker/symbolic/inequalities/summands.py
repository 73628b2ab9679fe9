"""Terms as sums of products, each under its sums and integrals."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import MINUS_OO, OO
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.signs.polynomials import canonicalise_term

_MAX_SUMMANDS = 32


class Binder(NamedTuple):
    op: Op
    variable: Term
    low: Term
    high: Term

    @property
    def is_finite_sum(self) -> bool:
        return self.op == Op.SUM and self.low is not MINUS_OO and self.high is not OO

    @property
    def length(self) -> Term:
        return canonicalise_term(build.add(self.high, build.negate(self.low), build.number(self.op == Op.SUM)))

    def bind(self, body: Term) -> Term:
        return make_term(self.op, (body, *self[1:]))

    def enter(self, ctx: Context) -> Context:
        return ctx.enter_binder(*self[1:])

    def is_oriented(self, ctx: Context) -> bool:
        """Return whether the sum or integral of a nonnegative body is nonnegative."""
        return self.op == Op.SUM or bool(signs.decide_condition(self.low <= self.high, ctx))


class Summand(NamedTuple):
    """A product under sums and integrals, the outermost first."""

    binders: tuple[Binder, ...]
    factors: tuple[Term, ...]

    def build_term(self, body: Term | None = None) -> Term:
        body = build.mul(*self.factors) if body is None else body
        for binder in reversed(self.binders):
            body = binder.bind(body)
        return body

    def enter_binders(self, ctx: Context) -> Context:
        for binder in self.binders:
            ctx = binder.enter(ctx)
        return ctx

    def align_variables(self, other: Summand) -> Iterator[tuple[Term, ...]]:
        """Yield the factors in the bound variables of `other`, once for each matching of the ranges."""
        variables = {binder.variable for binder in self.binders}
        is_rectangular = all(
            b.op == Op.SUM and variables.isdisjoint(b.low.free_symbols | b.high.free_symbols) for b in self.binders
        )
        if len(self.binders) != len(other.binders):
            return
        for order in permutations(self.binders) if is_rectangular and len(variables) <= 3 else [self.binders]:
            names = {own.variable: target.variable for own, target in zip(order, other.binders, strict=True)}
            if all(
                (own.op, own.variable.shape, substitute(own.low, names), substitute(own.high, names))
                == (target.op, target.variable.shape, target.low, target.high)
                for own, target in zip(order, other.binders, strict=True)
            ):
                yield tuple(substitute(factor, names) for factor in self.factors)


def split_summands(term: Term, ctx: Context, *avoid: Term, split_bodies: bool = True) -> list[Summand]:
    """Return `term` as a list of summands, with its sums and positively oriented integrals moved outwards.

    Without `split_bodies`, the body of an outermost sum or integral remains one factor.
    """
    ctx.consume_steps()
    avoid = avoid or (term,)
    split = partial(split_summands, split_bodies=split_bodies)
    summands = [Summand((), (term,))]
    if term.op == Op.ADD:
        summands = [summand for arg in term.args for summand in split(arg, ctx, *avoid)]
    elif term.op == Op.MUL:
        summands = [Summand((), ())]
        for arg in term.args:
            summands = [
                Summand(left.binders + right.binders, left.factors + right.factors)
                for left in summands[: _MAX_SUMMANDS + 1]
                for right in split(arg, ctx, *avoid, *(binder.variable for binder in left.binders))
            ]
    elif term.op in (Op.SUM, Op.INTEGRAL) and Binder(term.op, *term.args[1:]).is_oriented(ctx):
        binder = Binder(term.op, make_fresh_variable(term.args[1], *avoid), *term.args[2:])
        body = substitute(term.args[0], {term.args[1]: binder.variable})
        inner = split(body, binder.enter(ctx), *avoid, binder.variable) if split_bodies else [Summand((), (body,))]
        summands = [Summand((binder, *summand.binders), summand.factors) for summand in inner]
    return summands if len(summands) <= _MAX_SUMMANDS else [Summand((), (term,))]


def gather_bodies(term: Term, ctx: Context, *avoid: Term) -> tuple[Binder, Term, Term] | None:
    """Write `term` as one sum or integral plus a remainder. Return the binder, its body and the remainder."""
    symbols = [node for node in walk_terms(term, *ctx.ranges, *avoid) if node.op == Op.SYMBOL]
    summands = split_summands(term, ctx, *symbols, split_bodies=False)
    binder = next((summand.binders[0] for summand in summands if summand.binders), None)
    if binder is None:
        return None
    bodies, remainder = [], []
    for summand in summands:
        head = Summand(summand.binders[:1], (Summand(summand.binders[1:], summand.factors).build_term(),))
        if (factors := next(head.align_variables(Summand((binder,), ())), None)) is not None:
            bodies.append(factors[0])
        else:
            remainder.append(summand.build_term())
    return binder, build.add(*bodies), build.add(*remainder)


def get_factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == Op.MUL else (term,)


def find_distributions(body: Term, binder: Binder, ctx: Context) -> list[Term]:
    """Return the probabilities and densities in `body` that are nonnegative and whose total under `binder` is 1."""
    return [
        node
        for node in walk_terms(body)
        if node.op in (Op.MEMBER, Op.APPLY)
        and (node.args[0].declaration.simplex or "density" in node.args[0].declaration.facts)
        and binder.variable in node.free_symbols
        and node.free_symbols <= body.free_symbols
        and signs.is_nonnegative(node, binder.enter(ctx))
        and normal.simplify(binder.bind(node), ctx) is build.ONE
    ]
