"""The input of each inequality rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from checker.ir.build import MINUS_OO, OO
from checker.ir.operators import Op
from checker.ir.relations import REVERSED_INEQUALITIES
from checker.ir.terms import Term
from checker.ir.traversal import make_fresh_variable, walk_terms
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities import pruning
from checker.symbolic.signs import facts

MAX_DEPTH = 4  # nested methods in one search


@dataclass(frozen=True)
class Goal:
    original: Term  # as written, which preserves squares and the arguments of logarithms
    simplified: Term  # the same, in normal form
    ctx: Context
    target_sign: Sign
    depth: int  # the remaining number of nested rules

    @property
    def forms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys((self.original, self.simplified)))

    def prove_subgoal(self, difference: Term, ctx: Context | None = None, target_sign: Sign | None = None) -> Sign:
        """Return the sign of `difference`, a reduction of this goal. `ctx` and `target_sign` default to the goal's."""
        if pruning.is_falsified(difference, ctx or self.ctx):
            return Sign.UNKNOWN
        return self.ctx.rules.prove_sign(difference, ctx or self.ctx, target_sign or self.target_sign, self.depth - 1)

    def prove_nonnegative(self, term: Term) -> bool:
        """Prove the side condition `term` >= 0."""
        return bool(self.ctx.rules.prove_sign(term, self.ctx, Sign.NONNEGATIVE, min(self.depth - 1, 2)))

    def select_strongest(self, candidates: Iterable[Sign]) -> Sign:
        """Return the strongest of the lazy `candidates`, stopping at `target_sign`."""
        strongest = Sign.UNKNOWN
        for sign in candidates:
            strongest = max(strongest, sign)
            if strongest >= self.target_sign:
                break
        return strongest


def select_weakest(candidates: Iterable[Sign]) -> Sign:
    """Return the sign that holds in all of the lazy `candidates`, stopping at UNKNOWN."""
    weakest = Sign.POSITIVE
    for sign in candidates:
        weakest = min(weakest, sign)
        if not weakest:
            break
    return weakest


def generate_inequalities(ctx: Context, subject: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Yield each inequality of `ctx` with its smaller and larger side. A `FORALL` is taken at `subject`'s indices."""
    for condition in dict.fromkeys((*ctx.conditions, *facts.instantiate_conditions(subject, ctx))):
        if condition.op in REVERSED_INEQUALITIES and {OO, MINUS_OO}.isdisjoint(condition.args):
            low, high = condition.args if condition.op in (Op.LT, Op.LE) else condition.args[::-1]
            yield condition, low, high


def make_unused_variable(like: Term, ctx: Context, *terms: Term) -> Term:
    """Return a variable of the same kind as `like` that is neither free nor bound in `terms` and in `ctx`."""
    symbols = (node for node in walk_terms(*terms, *ctx.conditions, *ctx.ranges) if node.op == Op.SYMBOL)
    return make_fresh_variable(like, *symbols)
