"""Arithmetic and elementary functions on pairs of real core terms. Logarithms and powers take principal values."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, PI, TWO, ZERO, call, negate, power
from checker.ir.functions import FUNCTIONS, POSITIVE
from checker.ir.operators import Op
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, get_integer_value, make_term

_MAX_EXPANDED_NODES = 120
_MAX_EXPANDED_EXPONENT = 16


class Parts(NamedTuple):
    """A complex scalar or matrix. A part that is identically 0 is the scalar `ZERO`, whatever the shape."""

    real: Term
    imag: Term = ZERO

    def map_parts(self, linear_map: Callable[[Term], Term]) -> Parts:
        return Parts(*(ZERO if part is ZERO else linear_map(part) for part in self))


def get_evident_sign(node: Term) -> int:
    """Return 1 or -1 if the syntax of the real term `node` shows that strict sign, and otherwise 0."""
    if node.op == Op.NUMBER:
        return (node.value > 0) - (node.value < 0)
    if node.op in (Op.SYMBOL, Op.MEMBER):
        facts = (node.args[0] if node.args else node).declaration.facts
        return int("positive" in facts or "unit" in facts) - ("negative" in facts)
    if node.op in (Op.ADD, Op.MUL):
        signs = [get_evident_sign(arg) for arg in node.args]
        if node.op == Op.MUL:
            return 0 if 0 in signs else (-1) ** signs.count(-1)
        return signs[0] if len(set(signs)) == 1 else 0
    if node.op == Op.POW:
        return int(get_evident_sign(node.args[0]) > 0)
    if spec := FUNCTIONS.get(node.function):
        has_valid_arguments = not spec.range_arguments or all(get_evident_sign(arg) > 0 for arg in node.args)
        return int(spec.value_range == POSITIVE and has_valid_arguments)
    return int(node is PI or node is build.E)


def multiply_terms(a: Term, b: Term) -> Term:
    if a is ZERO or b is ZERO:
        return ZERO
    return build.number(a.value * b.value) if a.op == b.op == Op.NUMBER else build.mul(a, b)


def _add_terms(*summands: Term) -> Term:
    """Return the sum of `summands`, or `ZERO` if it is small and cancels, as the imaginary part of z conj(z) does."""
    total = build.add(*summands)
    if total.op == Op.ADD and total.shape is None and total.node_count < _MAX_EXPANDED_NODES:
        expanded = normalize_size(total)
        return expanded if expanded.op == Op.NUMBER else total
    return total


def add_parts(*summands: Parts) -> Parts:
    return Parts(_add_terms(*(z.real for z in summands)), _add_terms(*(z.imag for z in summands)))


def multiply_parts(z: Parts, w: Parts, product: Callable[[Term, Term], Term] = multiply_terms) -> Parts:
    """Return `z` times `w`. `product` is bilinear, and need not commute."""
    (rr, ri), (ir, ii) = ([ZERO if ZERO in (a, b) else product(a, b) for b in w] for a in z)
    return Parts(_add_terms(rr, negate(ii)), _add_terms(ri, ir))


def compute_squared_modulus(z: Parts) -> Term:
    return _add_terms(*z.map_parts(lambda part: power(part, TWO)))


def compute_modulus(z: Parts) -> Term:
    return call("abs", build.add(*z)) if ZERO in z else power(compute_squared_modulus(z), HALF)


def compute_argument(z: Parts) -> Term:
    """Return the principal argument of `z`, in (-pi, pi]."""
    real_sign = get_evident_sign(z.real)
    if z.imag is ZERO and real_sign:
        return ZERO if real_sign > 0 else PI
    if z.real is ZERO and (imag_sign := get_evident_sign(z.imag)):
        return build.mul(build.number(Fraction(imag_sign, 2)), PI)
    return call("atan", build.divide(z.imag, z.real)) if real_sign > 0 else call("atan2", z.imag, z.real)


def build_polar(modulus: Term, angle: Term) -> Parts:
    if angle is ZERO:
        return Parts(modulus)
    if angle.function == "atan2":
        direction = Parts(*angle.args[::-1])
        return direction.map_parts(lambda part: build.divide(build.mul(modulus, part), compute_modulus(direction)))
    return Parts(build.mul(modulus, call("cos", angle)), build.mul(modulus, call("sin", angle)))


def compute_exp(z: Parts) -> Parts:
    return build_polar(ONE if z.real is ZERO else call("exp", z.real), z.imag)


def compute_log(z: Parts) -> Parts:
    if ZERO in z:
        return Parts(call("log", compute_modulus(z)), compute_argument(z))
    return Parts(build.mul(HALF, call("log", compute_squared_modulus(z))), compute_argument(z))


def invert_parts(z: Parts) -> Parts:
    if ZERO in z:
        return Parts(z.real, negate(z.imag)).map_parts(lambda part: power(part, MINUS_ONE))
    squared_modulus = compute_squared_modulus(z)
    return Parts(z.real, negate(z.imag)).map_parts(lambda part: build.divide(part, squared_modulus))


def raise_parts(base: Parts, exponent: Parts) -> Parts:
    """Return the principal power of the scalar `base`."""
    count = get_integer_value(exponent.real) if exponent.imag is ZERO else None
    if count is not None and abs(count) <= _MAX_EXPANDED_EXPONENT:
        return invert_parts(repeat_product(base, -count)) if count < 0 else repeat_product(base, count)
    if exponent.imag is not ZERO:
        return compute_exp(multiply_parts(exponent, compute_log(base)))
    modulus = power(compute_squared_modulus(base), multiply_terms(HALF, exponent.real))
    angle = compute_argument(base)
    if angle.function == "atan2":  # the power of a base that is 0 has a value, although its argument has none
        angle = make_term(Op.PIECEWISE, (ZERO, compute_squared_modulus(base).eq(0), angle, build.TRUE))
    return build_polar(modulus, multiply_terms(exponent.real, angle))


def repeat_product(base: Parts, count: int) -> Parts:
    """Return the product of `count` factors `base`, by repeated squaring."""
    if count < 2:
        return base if count else Parts(ONE)
    root = repeat_product(base, count // 2)
    square = multiply_parts(root, root)
    return multiply_parts(square, base) if count % 2 else square


def compute_determinant(rows: list[list[Parts]]) -> Parts:
    """Expand the determinant of `rows` along its first row."""
    if not rows:
        return Parts(ONE)
    minors = (compute_determinant([row[:k] + row[k + 1 :] for row in rows[1:]]) for k in range(len(rows)))
    products = [multiply_parts(entry, minor) for entry, minor in zip(rows[0], minors, strict=True)]
    return add_parts(*(product.map_parts(negate) if k % 2 else product for k, product in enumerate(products)))


def invert_matrix_parts(matrix: Parts, size: Term) -> Parts:
    """Invert A + iB through its real representation [[A, -B], [B, A]]."""
    if ZERO in matrix:
        return Parts(matrix.real, negate(matrix.imag)).map_parts(lambda part: part.I)
    inverse = build.block([[matrix.real, negate(matrix.imag)], [matrix.imag, matrix.real]]).I
    first_rows = ONE, normalize_size(size + 1)
    return Parts(*(make_term(Op.SLICE, (inverse, row, size, ONE, size)) for row in first_rows))


def _make_addition_formula(real_names: str, imag_names: str, imag_sign: int) -> Callable[[Parts], Parts]:
    """Return the function x + iy -> f(x) g(y) + i `imag_sign` h(x) k(y), from the names "f g" and "h k"."""

    def build_product(names: str, z: Parts) -> Term:
        first, second = (
            call(name, part) if part is not ZERO else ONE if name.startswith("cos") else ZERO
            for name, part in zip(names.split(), z, strict=True)
        )
        return multiply_terms(first, second)

    return lambda z: Parts(
        build_product(real_names, z), multiply_terms(build.number(imag_sign), build_product(imag_names, z))
    )


def _make_quotient(numerator_name: str, denominator_name: str) -> Callable[[Parts], Parts]:
    return lambda z: multiply_parts(
        HOLOMORPHIC_FUNCTIONS[numerator_name](z), invert_parts(HOLOMORPHIC_FUNCTIONS[denominator_name](z))
    )


HOLOMORPHIC_FUNCTIONS: dict[str, Callable[[Parts], Parts]] = {
    "exp": compute_exp,
    "log": compute_log,
    "sin": _make_addition_formula("sin cosh", "cos sinh", 1),
    "cos": _make_addition_formula("cos cosh", "sin sinh", -1),
    "sinh": _make_addition_formula("sinh cos", "cosh sin", 1),
    "cosh": _make_addition_formula("cosh cos", "sinh sin", 1),
    "tan": _make_quotient("sin", "cos"),
    "tanh": _make_quotient("sinh", "cosh"),
}
