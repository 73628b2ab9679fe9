"""Equations that follow from the equality case of an inequality, as p = q does from KL(p, q) = 0."""

from checker.ir.build import subtract
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.symbolic import inequalities
from checker.symbolic.core.context import Context

_STEPS = 10_000


def prove_by_contraposition(equation: Term, ctx: Context) -> bool:
    """Prove `equation` by refuting, where it fails, a premise that compares a sum with a bound."""
    if subtract(*equation.args).shape is not None:
        return False
    for premise in ctx.premises:
        if (
            premise.op in (Op.EQ, Op.LE, Op.GE)
            and premise.args[0].shape is None
            and not premise.free_symbols.isdisjoint(equation.free_symbols)
            and any(node.op == Op.SUM for node in walk_terms(premise))
        ):
            others = [condition for condition in ctx.conditions if condition is not premise]
            case = Context([*others, negate_condition(equation)], state=ctx.state)
            left, right = premise.args
            with ctx.limit_steps(_STEPS):
                for refutation in (left > right, left < right) if premise.op == Op.EQ else (negate_condition(premise),):
                    if inequalities.prove_condition(refutation, case):
                        ctx.record_method("the case of equality")
                        return True
    return False
