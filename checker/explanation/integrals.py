"""The row between an integral and its value: a completed square, or a gamma or beta function."""

from checker.engine.tidying import Product, build_product, build_sum, negate_term, split_product, tidy_term
from checker.explanation.evaluation import evaluate_formula
from checker.explanation.naming import get_unordered_key
from checker.explanation.rewrites import combine_powers, replace_body
from checker.explanation.steps import Scope
from checker.ir.build import HALF, MINUS_OO, ONE, OO, TWO, ZERO, call
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term


def rewrite_standard_integral(integral: Term, scope: Scope) -> tuple[Term, str] | None:
    """Return `integral` as a gamma or beta function or with a completed square, and the name of the rule."""
    body, x, low, high = integral.args
    if body.shape is not None or x.shape is not None:
        return None
    product = split_product(combine_powers(body))
    varying = {base: k for base, k in product.powers.items() if x in base.free_symbols or x in k.free_symbols}
    constant = Product(product.coefficient, {b: k for b, k in product.powers.items() if b not in varying}).to_term()
    if any(x in exponent.free_symbols for exponent in varying.values()):
        return None
    order = build_sum([varying.pop(x, ZERO), ONE])
    if len(varying) != 1:
        return None
    ((base, exponent),) = varying.items()
    if (low, high) == (ZERO, ONE) and get_unordered_key(base) == get_unordered_key(ONE - x):
        return build_product([constant, call("beta", order, build_sum([exponent, ONE]))]), "the beta integral"
    if base.function != "exp" or high is not OO:
        return None
    coefficients = _find_coefficients(build_product([exponent, base.args[0]]), x, scope)
    if coefficients is None:
        return None
    offset, linear, quadratic = coefficients
    if low is ZERO and quadratic is ZERO and offset is ZERO:
        divisor = tidy_term(negate_term(linear) ** order)
        value = call("gamma", order) if divisor is ONE else call("gamma", order) / divisor
        return value if constant is ONE else constant * value, "the gamma integral"
    if tidy_term(low) is not tidy_term(MINUS_OO) or ZERO in (linear, quadratic) or _is_square(base.args[0]):
        return None
    shift = _simplify_term(linear / (TWO * quadratic), scope)
    rest = _simplify_term(offset - quadratic * shift**2, scope)
    completed = call("exp", build_sum([build_product([quadratic, make_term(Op.ADD, (x, shift)) ** 2]), rest]))
    moment = x ** build_sum([order, negate_term(ONE)])
    return replace_body(integral, build_product([constant, moment, completed])), "completing the square"


def _is_square(exponent: Term) -> bool:
    return TWO in split_product(exponent).powers.values()


def _simplify_term(formula: Term, scope: Scope) -> Term:
    evaluation = evaluate_formula(formula, scope)
    return evaluation.get_shortest_form() if evaluation else tidy_term(formula)


def _find_coefficients(exponent: Term, x: Term, scope: Scope) -> list[Term] | None:
    """Return the coefficients of `exponent` in `x` by increasing degree, or None unless it is at most quadratic."""
    quadratic = _simplify_term(HALF * exponent.diff(x, x), scope)
    linear = _simplify_term(exponent.diff(x) - TWO * quadratic * x, scope)
    offset = _simplify_term(exponent - quadratic * x**2 - linear * x, scope)
    coefficients = [offset, linear, quadratic]
    return None if any(x in coefficient.free_symbols for coefficient in coefficients) else coefficients
