"""The law of independent variables: `LAW("independent")`, whose one argument is a `RULE` over their indices.

The value of the rule is the total mass of one variable: a sum or an integral of its density, or an `EXPECT` of 1.
"""

from collections.abc import Callable, Sequence

from checker.ir.build import mul
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms

INDEPENDENT = "independent"


def build_independent_law(total_mass: Term, indices: Sequence[Term]) -> Term:
    return make_term(Op.LAW, (make_term(Op.RULE, (total_mass, *indices)),), INDEPENDENT)


def get_marginal(law: Term, subscripts: Sequence[Term]) -> Term:
    """Return the total mass of the variable with `subscripts` under the independent `law`."""
    total_mass, *indices = law.args[0].args
    return substitute(total_mass, dict(zip(indices, subscripts, strict=True)))


def is_identical(law: Term) -> bool:
    """Return whether all variables of the independent `law` have one distribution."""
    total_mass, *indices = law.args[0].args
    return total_mass.free_symbols.isdisjoint(indices)


def build_mean(marginal: Term, function: Callable[[Term], Term], *avoid: Term) -> Term:
    """Return the mean of `function` under `marginal`, in a variable that occurs nowhere in `avoid`."""
    mass, old, *limits = marginal.args
    variable = make_fresh_variable(old, *(node for node in walk_terms(marginal, *avoid) if node.op == Op.SYMBOL))
    return make_term(marginal.op, (mul(substitute(mass, {old: variable}), function(variable)), variable, *limits))
