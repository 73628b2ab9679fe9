"""Expectations of vectors, matrices and samples. Scalar expectations are lowered to integrals and sums."""

from checker.ir.samples import INDEPENDENT
from checker.ir.terms import Term
from checker.ir.traversal import make_fresh_variable, substitute
from checker.symbolic.calculus.expectations.dirichlet import compute_dirichlet_mean
from checker.symbolic.calculus.expectations.gaussian import compute_normal_mean
from checker.symbolic.calculus.expectations.independent import compute_sample_mean
from checker.symbolic.calculus.expectations.wishart import compute_wishart_mean
from checker.symbolic.core.context import Context

_EXPECTATION_RULES = {
    "normal": compute_normal_mean,
    "dirichlet": compute_dirichlet_mean,
    INDEPENDENT: compute_sample_mean,
    "wishart": compute_wishart_mean,
}


def evaluate_expectation(node: Term, ctx: Context) -> Term | None:
    body, variable, distribution = node.args
    if variable not in body.free_symbols:
        return body
    if variable in distribution.free_symbols:
        renamed = make_fresh_variable(variable, node)
        body, variable = substitute(body, {variable: renamed}), renamed
    return _EXPECTATION_RULES[distribution.label](body, variable, distribution.args, ctx)
