"""Optima whose variable is an unknown function or density."""

from dataclasses import replace
from fractions import Fraction

from checker.ir import build
from checker.ir.build import ONE, ZERO
from checker.ir.claim import Claim
from checker.ir.operators import Op
from checker.ir.relations import IMPLIED_SIGN_COMPARISONS
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute

# Each of these classes is convex, and is defined by pointwise bounds and by a total.
_SUPPORTED_FACTS = {"density", "positive", "nonnegative", "unit"}
_STEP = build.number(Fraction(1, 2**12))


def has_function_variable(statement: Term) -> bool:
    variables = statement.args[1::2] if statement.op == Op.OPTIMUM else ()
    return any(variable.op == Op.SYMBOL and variable.declaration.arity for variable in variables)


def build_function_conditions(function: Term, value: Term, point: Term) -> list[Term] | None:
    """Return the conditions that the `RULE` `value` is in the class of `function`, at any `point` of its support.

    Return None unless `function` is a scalar function of one scalar in a supported class.
    """
    declared = function.declaration
    if declared.arity != 1 or function.shape is not None or not set(declared.facts) <= _SUPPORTED_FACTS:
        return None
    if value.op != Op.RULE or value.args[1].shape is not None or (declared.bounds and "density" not in declared.facts):
        return None
    body, variable = value.args
    member = substitute(body, {variable: point})
    conditions = [make_term(IMPLIED_SIGN_COMPARISONS[f], (member, ZERO)) for f in declared.facts if f != "density"]
    if "unit" in declared.facts:
        conditions.append(member < ONE)
    if "density" in declared.facts:
        support = declared.bounds or (build.MINUS_OO, build.OO)
        conditions.append(make_term(Op.INTEGRAL, (body, variable, *support)).eq(ONE))
    return conditions


def build_comparison_claim(claim: Claim) -> Claim:
    """Return the inequality that neither another function nor a point near the optimum of `claim` is better."""
    objective, function, value = claim.statement.args
    body, variable = value.args
    difference = build.subtract(make_term(Op.APPLY, (function, variable)), body)
    bodies = [build.add(body, build.mul(_STEP, difference))]
    constraints = [premise for premise in claim.given if function in premise.free_symbols]
    if not constraints:
        bodies += [_perturb_value(function, value, step) for step in (_STEP, build.negate(_STEP))]
    neighbours = [{function: make_term(Op.RULE, (neighbour, variable))} for neighbour in bodies]
    best_other = build.call(claim.statement.label, objective, *(substitute(objective, n) for n in neighbours))
    relation = Op.GE if claim.statement.label == "max" else Op.LE
    statement = make_term(relation, (substitute(objective, {function: value}), best_other))
    # A linear equation that holds at both ends holds along the chord. Other constraints must be tested on it.
    extra = [substitute(c, neighbours[0]) for c in constraints if c.op != Op.EQ or not _is_linear(c, function)]
    return replace(claim, statement=statement, given=(*claim.given, *extra))


def _perturb_value(function: Term, value: Term, step: Term) -> Term:
    """Return the body of `value` plus `step` times a bump that keeps it in the class of `function`."""
    (body, variable), declared = value.args, function.declaration
    centre = build.symbol(f"centre_{declared.name}_", bounds=(build.number(-2), build.TWO))
    bump = build.call("exp", build.negate(build.power(build.subtract(variable, centre), build.TWO)))
    scales = [body] * bool(declared.facts) + [build.subtract(ONE, body)] * ("unit" in declared.facts)
    change = build.mul(step, bump, *scales)
    if "density" not in declared.facts:
        return build.add(body, change)
    added_mass = make_term(Op.INTEGRAL, (change, variable, *(declared.bounds or (build.MINUS_OO, build.OO))))
    return build.divide(build.add(body, change), build.add(ONE, added_mass))


def _is_linear(node: Term, function: Term) -> bool:
    """Return whether `node` is an affine functional of `function`."""
    varying = [arg for arg in node.args if function in arg.free_symbols]
    if node.op == Op.APPLY:
        return varying == [function]
    is_additive = node.op in (Op.EQ, Op.ADD) or (node.op == Op.MUL and len(varying) == 1)
    is_total = node.op in (Op.SUM, Op.INTEGRAL) and varying == [node.args[0]]
    return (is_additive or is_total) and all(_is_linear(arg, function) for arg in varying)
