"""Comparison operators: their negations, reversals and signs."""

from checker.ir.build import FALSE, TRUE
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term

# not (a op b)
NEGATED_COMPARISONS = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}
# (a op b) as a comparison of b with a
REVERSED_INEQUALITIES = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}
NONSTRICT_INEQUALITIES = {Op.LT: Op.LE, Op.GT: Op.GE}
# The signs of a - b for which (a op b) is true
SATISFYING_SIGNS = {Op.EQ: (0,), Op.NE: (-1, 1), Op.LT: (-1,), Op.LE: (-1, 0), Op.GT: (1,), Op.GE: (0, 1)}
# The comparison with 0 that is equivalent to a declared fact
SIGN_COMPARISONS = {"positive": Op.GT, "nonnegative": Op.GE, "negative": Op.LT, "nonpositive": Op.LE, "nonzero": Op.NE}
# The comparison with 0 that a declared fact implies
IMPLIED_SIGN_COMPARISONS = {**SIGN_COMPARISONS, "unit": Op.GT}


def negate_condition(condition: Term) -> Term:
    """Return the negation of `condition`, moved inside comparisons, `AND` and `OR`."""
    if condition.op in NEGATED_COMPARISONS:
        return make_term(NEGATED_COMPARISONS[condition.op], condition.args)
    if condition.op in (Op.AND, Op.OR):
        return make_term(Op.OR if condition.op == Op.AND else Op.AND, tuple(map(negate_condition, condition.args)))
    if condition.op == Op.CONSTANT:
        return FALSE if condition is TRUE else TRUE
    return condition.args[0] if condition.op == Op.NOT else make_term(Op.NOT, (condition,))
