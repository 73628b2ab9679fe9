"""The point at which a derivative is taken. Its assumptions only exclude breakpoints and poles; they rewrite
nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from checker.ir.build import MINUS_OO, ONE, OO
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import make_fresh_variable, replace_args, substitute
from checker.symbolic import signs
from checker.symbolic.core.context import Context


class NotDifferentiableError(Exception):
    """No rule gives this derivative at every point where it exists."""


@dataclass(frozen=True)
class EvaluationPoint:
    ctx: Context
    values: Mapping[Term, Term] = field(default_factory=dict)  # of the symbols that an enclosing `at` binds

    def substitute_values(self, term: Term) -> Term:
        return substitute(term, self.values) if self.values else term

    def is_nonzero(self, term: Term) -> bool:
        return signs.is_nonzero(self.substitute_values(term), self.ctx)

    def is_positive(self, term: Term) -> bool:
        return signs.is_positive(self.substitute_values(term), self.ctx)

    def with_assumptions(self, *conditions: Term) -> EvaluationPoint:
        return (
            replace(self, ctx=self.ctx.with_assumptions(*map(self.substitute_values, conditions)))
            if conditions
            else self
        )

    def enter_binder(self, binder: Term, *avoid: Term) -> tuple[Term, EvaluationPoint]:
        """Return `binder` with variables that do not occur in `values` or `avoid`, and the point for its body."""
        binder = rename_bound_variables(binder, *avoid, *self.values, *self.values.values())
        ctx, rest = self.ctx, binder.args[1:]
        if binder.op == Op.AT:
            return binder, EvaluationPoint(
                ctx.enter_binder(rest[0]), {**self.values, rest[0]: self.substitute_values(rest[1])}
            )
        if binder.op == Op.TABULATE:
            ranges = [(rest[0], ONE, rest[2]), (rest[1], ONE, rest[3])]
        elif binder.op in (Op.LIMIT, Op.EXPECT, Op.RULE):
            ranges = [(variable, MINUS_OO, OO) for variable in get_bound_variables(binder)]
        else:
            ranges = [(rest[0], self.substitute_values(rest[1]), self.substitute_values(rest[2]))]
        for variable_range in ranges:
            ctx = ctx.enter_binder(*variable_range)
        return binder, replace(self, ctx=ctx)


def rename_bound_variables(binder: Term, *avoid: Term) -> Term:
    """Return `binder` with a fresh name for each of its variables that is free in `avoid`."""
    bound = get_bound_variables(binder)
    names: dict[Term, Term] = {}
    for variable in bound:
        if any(variable in other.free_symbols for other in avoid):
            names[variable] = make_fresh_variable(variable, binder.args[0], *bound, *avoid, *names.values())
    if not names:
        return binder
    variables = [names.get(variable, variable) for variable in bound]
    return replace_args(binder, (substitute(binder.args[0], names), *variables, *binder.args[1 + len(bound) :]))
