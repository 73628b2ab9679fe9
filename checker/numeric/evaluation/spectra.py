"""Eigenvalues, singular values, rank, and functions of matrices.

The eigenvalues of a rational matrix are the roots of its characteristic polynomial, so repeated ones are exact.
"""

from collections.abc import Callable
from itertools import pairwise
from math import factorial, prod

from flint import acb, acb_mat, acb_poly, arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly

from checker.ir.operators import Op
from checker.numeric.errors import DualUnsupportedError, IndexRangeError, PrecisionError, UndefinedError
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.values import (
    EXACT_BITS,
    HALF,
    ONE,
    ZERO,
    Value,
    add_error,
    compute_power,
    get_magnitude,
    get_max_tag,
    get_primal,
    get_sign,
    require_integer,
)

_MAX_EXACT_BITS = 2000
_ROOT_PRECISION_FACTOR = 4
_MAX_EXPONENT_BITS = 24  # the exponential of a larger entry takes too many squarings

type TaylorCoefficient = Callable[[acb, int], acb]  # of a function, at a point and of an order


def _reject_duals(*values: Value) -> None:
    if get_max_tag(values):
        raise DualUnsupportedError


def _find_roots(polynomial: fmpq_poly) -> list[Value]:
    """Return the roots with multiplicity: fractions, real balls, and complex balls for those that are not real."""
    roots: list[Value] = []
    for factor, multiplicity in polynomial.factor()[1]:
        roots += ([-factor[0] / factor[1]] if factor.degree() == 1 else _isolate_roots(factor)) * multiplicity
    return roots


def _isolate_roots(irreducible: fmpq_poly) -> list[Value]:
    """Enclose each root. The precision is bounded, because separating a tight cluster takes unbounded work."""
    with ctx.workprec(_ROOT_PRECISION_FACTOR * (bits := ctx.prec)):
        polynomial = acb_poly(irreducible)
    try:
        roots = polynomial.roots(polynomial.root_bound() * arb(2) ** -bits, _ROOT_PRECISION_FACTOR * bits)
    except ValueError:
        raise PrecisionError from None
    return _identify_real_values(roots)


def _identify_real_values(values: list[acb]) -> list[Value]:
    """An isolated root of a real polynomial is real if its conjugate is no other root."""
    if any(a is not b and a.imag.contains(0) and a.conjugate().overlaps(b) for a in values for b in values):
        raise PrecisionError
    return [value.real if value.imag.contains(0) else value for value in values]


def _shorten_matrix(matrix: Value) -> Value:
    """Return `matrix` as balls if its fractions are too long for exact polynomial arithmetic."""
    is_long = type(matrix) is fmpq_mat and any(entry.height_bits() > _MAX_EXACT_BITS for entry in matrix.entries())
    return arb_mat(matrix) if is_long else matrix


def _round_matrix(matrix: Value) -> tuple[Value, Value]:
    """Return a short rational matrix and a scale whose product approximates `matrix`."""
    if type(matrix := _shorten_matrix(matrix)) is fmpq_mat:
        return matrix, ONE
    exponent = max(map(get_magnitude, matrix.entries()))
    if abs(exponent) > EXACT_BITS:
        return fmpq_mat(*matrices.get_shape(matrix)), ZERO
    scale, unit = fmpq(2) ** exponent, fmpq(2) ** -min(ctx.prec, _MAX_EXACT_BITS)
    entries = [(entry / (scale * unit)).mid().floor().unique_fmpz() * unit for entry in matrix.entries()]
    return fmpq_mat(*matrices.get_shape(matrix), entries), scale


def _widen_spectrum(values: list[Value], perturbation: Value) -> list[Value]:
    """By the bounds of Weyl and Kahan, `values` move by at most twice the entrywise 1-norm of `perturbation`."""
    radius = 2 * sum(arb(entry).abs_upper() for entry in perturbation.entries())
    return values if radius == 0 else [add_error(value, radius) for value in values]


def _sort_real_values(values: list[Value]) -> list[Value]:
    if any(type(value) is acb for value in values):
        raise UndefinedError
    ordered = sorted(values, key=lambda value: arb(value).mid(), reverse=True)
    if not all(a is b or a >= b for a, b in pairwise(ordered)):
        raise PrecisionError
    return ordered


def _decompose_ball_matrix(matrix: Value) -> tuple[list[Value], Value]:
    """Return the eigenvalues, which must be simple, and the eigenvectors of `matrix`."""
    try:
        values, vectors = acb_mat(matrix).eig(right=True)
    except ValueError:
        raise PrecisionError from None
    return _identify_real_values(values), vectors


def _compute_exact_eigenvalues(matrix: Value) -> list[Value]:
    return _sort_real_values(_find_roots(matrix.charpoly()))


def compute_eigenvalues(matrix: Value) -> list[Value]:
    """Return the eigenvalues of `matrix` in decreasing order. They must be real."""
    _reject_duals(matrix)
    if type(matrix := _shorten_matrix(matrix)) is fmpq_mat:
        return _compute_exact_eigenvalues(matrix)
    if not matrix.overlaps(matrix.transpose()):
        return _sort_real_values(_decompose_ball_matrix(matrix)[0])
    center, scale = _round_matrix(matrix)
    center = (center + center.transpose()) / 2
    return _widen_spectrum([scale * value for value in _compute_exact_eigenvalues(center)], matrix - center * scale)


def compute_singular_values(matrix: Value) -> list[Value]:
    """Return the min(rows, columns) singular values of `matrix` in decreasing order."""
    _reject_duals(matrix)
    center, scale = _round_matrix(matrix)
    values = [scale * compute_power(value, HALF) for value in _compute_exact_eigenvalues(_build_smaller_gram(center))]
    return _widen_spectrum(values, matrix - center * scale)


def _build_smaller_gram(matrix: Value) -> Value:
    height, width = matrices.get_shape(matrix)
    transpose = matrices.transpose_matrix(matrix)
    return transpose * matrix if height >= width else matrix * transpose


def _compute_eigenvalue(matrix: Value, index: Value) -> Value:
    if not 1 <= (k := require_integer(index)) <= matrices.get_shape(matrix)[0]:
        raise IndexRangeError
    return compute_eigenvalues(matrix)[k - 1]


def _compute_singular_value(matrix: Value, index: Value) -> Value:
    if (k := require_integer(index)) < 1:
        raise IndexRangeError
    return compute_singular_values(matrix)[k - 1] if k <= min(matrices.get_shape(matrix)) else ZERO


def _compute_rank(matrix: Value) -> Value:
    _reject_duals(matrix)
    if type(matrix) is fmpq_mat:
        return fmpq(matrix.rank())
    if _build_smaller_gram(matrix).det().contains(0):
        raise PrecisionError
    return fmpq(min(matrices.get_shape(matrix)))


def _compute_pseudo_inverse(matrix: Value) -> Value:
    height, width = matrices.get_shape(matrix)
    transpose = matrices.transpose_matrix(matrix)
    if (rank := int(_compute_rank(get_primal(matrix)))) == min(height, width):
        inverse = matrices.invert_matrix(_build_smaller_gram(matrix))
        return inverse * transpose if height >= width else transpose * inverse
    _reject_duals(matrix)
    if not rank:
        return transpose
    # If the columns of B are a basis of the row space of A, then pinv(A) = B pinv(A B), and A B has full rank.
    basis = fmpq_mat(matrix.rref()[0].tolist()[:rank]).transpose()
    return basis * _compute_pseudo_inverse(matrix * basis)


def _compute_exponential(matrix: Value) -> Value:
    _reject_duals(matrix)
    if any(get_magnitude(entry) > _MAX_EXPONENT_BITS for entry in matrix.entries()):
        raise PrecisionError
    return arb_mat(matrix).exp()


def _apply_principal_function(matrix: Value, get_coefficient: TaylorCoefficient, allow_zero: bool) -> Value:
    """Apply a function with a branch cut on the negative axis. With `allow_zero`, its value at 0 is 0."""

    def evaluate_coefficient(point: Value, order: int) -> acb:
        if type(point) is acb or (sign := get_sign(point)) > 0:
            return get_coefficient(acb(point), order)
        if sign < 0 or order or not allow_zero:
            raise UndefinedError
        return acb(0)

    size = matrices.get_shape(matrix)[0]
    if type(matrix := _shorten_matrix(matrix)) is arb_mat:
        points, vectors = _decompose_ball_matrix(matrix)
        spectrum = acb_mat(size, size)
        for i, point in enumerate(points):
            spectrum[i, i] = evaluate_coefficient(point, 0)
        return (vectors * spectrum * vectors.inv(nonstop=True)).real
    # Hermite interpolation in Newton's form, at the roots of the minimal polynomial.
    points = _find_roots(matrix.minpoly())
    differences = [evaluate_coefficient(point, 0) for point in points]
    identity, complex_matrix = acb_mat(arb_mat(matrices.build_identity(size))), acb_mat(arb_mat(matrix))
    result, basis = identity * differences[0], identity
    for order in range(1, len(points)):
        basis = basis * (complex_matrix - identity * acb(points[order - 1]))
        differences = [
            evaluate_coefficient(first, order) if first is last else (b - a) / (acb(last) - acb(first))
            for (a, b), first, last in zip(pairwise(differences), points, points[order:], strict=False)
        ]
        result += basis * differences[0]
    return result.real


def _require_finite(matrix: Value) -> Value:
    if not all(entry.is_finite() for entry in matrix.entries()):
        raise PrecisionError
    return matrix


def compute_principal_power(matrix: Value, exponent: Value) -> Value:
    """Return the principal power of `matrix`, which must have no negative eigenvalue."""
    _reject_duals(matrix, exponent)

    def get_coefficient(point: acb, order: int) -> acb:
        return (
            point ** (acb(exponent) - order) * prod((exponent - k for k in range(order)), start=ONE) / factorial(order)
        )

    return _require_finite(_apply_principal_function(matrix, get_coefficient, allow_zero=exponent > 0))


def _compute_logarithm(matrix: Value) -> Value:
    _reject_duals(matrix)

    def get_coefficient(point: acb, order: int) -> acb:
        return -((-point) ** -order) / order if order else point.log()

    return _require_finite(_apply_principal_function(matrix, get_coefficient, allow_zero=False))


def _compute_definite_cholesky(matrix: Value) -> Value:
    primal = get_primal(matrix)
    if not arb_mat(primal).overlaps(arb_mat(primal.transpose())) or not get_sign(primal.det()):
        raise UndefinedError
    return matrices.compute_cholesky(matrix)


OPERATIONS: dict[str, Callable[..., Value]] = {
    Op.MATRIX_EXP: _compute_exponential,
    Op.MATRIX_LOG: _compute_logarithm,
    Op.PSEUDO_INVERSE: _compute_pseudo_inverse,
    Op.CHOLESKY: _compute_definite_cholesky,
    Op.EIGENVALUE: _compute_eigenvalue,
    Op.SINGULAR_VALUE: _compute_singular_value,
    Op.NUCLEAR_NORM: lambda matrix: sum(compute_singular_values(matrix), ZERO),
    Op.RANK: _compute_rank,
}
