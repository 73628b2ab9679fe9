"""Algebraic rules: factoring, squaring, completing the square, and the inequality of means."""

from collections.abc import Iterator
from fractions import Fraction

from checker.ir import build
from checker.ir.build import HALF, TWO, negate, subtract
from checker.ir.operators import Op
from checker.ir.polynomials import Polynomial, collect_atoms, multiply_monomials
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import normal, signs
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal, select_weakest
from checker.symbolic.signs.intervals import ONE_INTERVAL, SIGN_INTERVALS, make_point_interval
from checker.symbolic.signs.polynomials import expand_polynomial, to_polynomial, to_term


def prove_by_original_factors(goal: Goal) -> Sign:
    """Prove each factor of the original product separately, because expansion would hide their structure."""
    if goal.original.op != Op.MUL or any(arg.op == Op.NUMBER and arg.value < 0 for arg in goal.original.args):
        return Sign.UNKNOWN
    bases = [arg.args[0] if arg.op == Op.POW and arg.args[1] is build.MINUS_ONE else arg for arg in goal.original.args]
    return select_weakest(map(goal.prove_subgoal, bases))


def prove_by_factoring(goal: Goal) -> Sign:
    constant, factors = normal.factorize(goal.simplified, goal.ctx)
    product, unsigned_bases = make_point_interval(constant) if constant else ONE_INTERVAL, []
    if not constant or (len(factors) == 1 and factors[0][1] is build.ONE):
        return Sign.UNKNOWN
    for base, exponent in factors:
        interval = signs.infer_interval(build.power(base, exponent), goal.ctx)
        if interval.low >= 0 or interval.high <= 0:
            product = product.multiply(interval)
        elif get_integer_value(exponent) is None:
            return Sign.UNKNOWN
        else:
            unsigned_bases.append(base)  # to an odd power, since an even one has a sign
    for base in unsigned_bases[:-1]:
        sign = goal.prove_subgoal(base)
        product = product.multiply(
            SIGN_INTERVALS[sign] if sign else SIGN_INTERVALS[goal.prove_subgoal(negate(base))].negate()
        )
        if product.low < 0 < product.high:
            return (
                goal.prove_subgoal(build.mul(build.number(constant), *unsigned_bases))
                if _are_other_factors_positive(unsigned_bases, factors, goal)
                else Sign.UNKNOWN
            )
    if not unsigned_bases:
        return product.sign
    last = unsigned_bases[-1]
    if product.high <= 0:
        product, last = product.negate(), negate(last)
    return min(product.sign, goal.prove_subgoal(last))


def _are_other_factors_positive(unsigned_bases: list[Term], factors: list[tuple[Term, Term]], goal: Goal) -> bool:
    """Return whether `factors` has bases outside `unsigned_bases`, and all their powers are positive."""
    others = [build.power(base, exponent) for base, exponent in factors if base not in unsigned_bases]
    return bool(others) and all(signs.is_positive(other, goal.ctx) for other in others)


def prove_by_squaring(goal: Goal) -> Sign:
    """P - Q is nonnegative if P**2 - Q**2 and P are. The rule applies if squaring removes a root or an absolute
    value.
    """
    return goal.select_strongest(_square_sides(to_polynomial(form), goal) for form in goal.forms)


def _square_sides(p: Polynomial, goal: Goal) -> Sign:
    if len(p) > 8 or not any(n % 2 and _is_root(atom) for monomial in p for atom, n in monomial):
        return Sign.UNKNOWN
    if any(atom.function == "log" for atom in collect_atoms(p)):
        return Sign.UNKNOWN  # squares of logarithms are harder than the roots that they replace
    nonnegative_part = {m: c for m, c in p.items() if signs.is_nonnegative(to_term({m: c}), goal.ctx)}
    root_part = {m: c for m, c in p.items() if m in nonnegative_part and any(n % 2 and _is_root(atom) for atom, n in m)}
    rootless_part = {m: c for m, c in p.items() if not any(n % 2 and _is_root(atom) for atom, n in m)}

    def try_split(side: Polynomial) -> Sign:
        if not side or len(side) == len(p):
            return Sign.UNKNOWN
        left, right = to_term(side), to_term({m: c for m, c in p.items() if m not in side})
        sign = goal.prove_subgoal(subtract(build.power(left, TWO), build.power(right, TWO)))
        return sign if sign and goal.prove_subgoal(left, target_sign=Sign.NONNEGATIVE) else Sign.UNKNOWN

    sides = [nonnegative_part, root_part, rootless_part]
    return goal.select_strongest(try_split(side) for i, side in enumerate(sides) if side not in sides[:i])


def _is_root(atom: Term) -> bool:
    if atom.op == Op.POW:
        return atom.args[1].op == Op.NUMBER and atom.args[1].value.denominator == 2
    return atom.op == Op.CALL and atom.function == "abs"


def prove_by_discriminant(goal: Goal) -> Sign:
    """A u**2 + B u + C >= 0 if A > 0 and 4AC >= B**2, whatever else A, B and C depend on."""
    p = expand_polynomial(to_polynomial(goal.simplified))
    return goal.select_strongest(_prove_quadratic(*parts, goal) for parts in _generate_quadratics(p))


def _generate_quadratics(p: Polynomial) -> Iterator[tuple[Term, Term, Term]]:
    for atom in collect_atoms(p)[:6] if len(p) <= 40 else ():
        degree = max(dict(monomial).get(atom, 0) for monomial in p)
        if degree and degree % 2 == 0:
            parts: list[Polynomial] = [{}, {}, {}]
            for monomial, coefficient in p.items():
                n = dict(monomial).get(atom, 0)
                index = 2 if n == degree else int(n >= degree // 2)
                parts[index][multiply_monomials(monomial, ((atom, index * degree // 2),), -1)] = coefficient
            if parts[1]:
                yield to_term(parts[2]), to_term(parts[1]), to_term(parts[0])


def _prove_quadratic(a: Term, b: Term, c: Term, goal: Goal) -> Sign:
    leading = goal.prove_subgoal(a, target_sign=Sign.POSITIVE if a.op == Op.NUMBER else Sign.NONNEGATIVE)
    if not leading:
        return Sign.UNKNOWN
    sign = goal.prove_subgoal(subtract(build.mul(a, c), build.power(build.mul(HALF, b), TWO)))
    return (
        sign
        if sign != Sign.NONNEGATIVE or leading == Sign.POSITIVE or goal.prove_subgoal(c, target_sign=Sign.NONNEGATIVE)
        else Sign.UNKNOWN
    )


def prove_by_am_gm(goal: Goal) -> Sign:
    """n nonnegative terms add up to at least n times their geometric mean."""
    return goal.select_strongest(_apply_am_gm(to_polynomial(form), goal) for form in goal.forms)


def _apply_am_gm(p: Polynomial, goal: Goal) -> Sign:
    terms = [to_term({m: c}) for m, c in p.items()]
    nonnegative_terms = [part for part in terms if signs.is_nonnegative(part, goal.ctx)]
    if len(terms) != len(nonnegative_terms) + 1 or not 2 <= len(nonnegative_terms) <= 6:
        return Sign.UNKNOWN
    (negative_term,) = (part for part in terms if part not in nonnegative_terms)
    count = len(nonnegative_terms)
    bound = build.power(build.mul(build.number(Fraction(-1, count)), negative_term), build.number(count))
    difference = subtract(build.mul(*nonnegative_terms), bound)
    return signs.infer_interval(normal.simplify(difference, goal.ctx), goal.ctx).sign
