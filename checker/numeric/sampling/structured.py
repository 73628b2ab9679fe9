"""Matrices parametrised by free coordinates, so that they have their declared structure exactly."""

from collections.abc import Callable, Collection

from checker.ir.operators import Op
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.values import ONE, ZERO, Value
from checker.numeric.sampling.points import InfeasiblePointError
from checker.numeric.sampling.ranges import NONNEGATIVE, POSITIVE, REAL, Range

CoordinateReader = Callable[[tuple[int, ...], Range], Value]
_BIT = Range(ZERO, ONE, step=1)


def build_structured_matrix(
    facts: Collection[str], height: int, width: int, allowed: Range, read: CoordinateReader
) -> Value:
    """Return a matrix with `facts`. The caller checks rank, and rare combinations of facts."""
    triangles = [name for name in ("upper_triangular", "lower_triangular") if name in facts]
    definite = "positive_definite" in facts or "positive_semidefinite" in facts
    orthogonal = "orthogonal" in facts or "orthonormal" in facts
    pivots = POSITIVE if "positive_definite" in facts else NONNEGATIVE
    symmetric = definite or "symmetric" in facts
    if (symmetric and height != width) or (orthogonal and height < width):
        raise InfeasiblePointError
    if "diagonal" in facts or len(triangles) + symmetric + orthogonal * len(triangles) > 1:
        on_diagonal = allowed.restrict_to(Op.GT if pivots.open_low else Op.GE, ZERO) if definite else allowed
        if orthogonal:
            return matrices.tabulate_matrix(height, width, lambda i, j: 1 - 2 * read((i, j), _BIT) if i == j else ZERO)
        return matrices.tabulate_matrix(height, width, lambda i, j: read((i, j), on_diagonal) if i == j else ZERO)
    if orthogonal:
        return _build_orthonormal(height, width, read, symmetric)
    if definite:
        # L D L' with a unit lower triangle reaches every definite matrix, and entries of one sign keep it.
        below = allowed if allowed.high is None else REAL
        lower = matrices.tabulate_matrix(height, width, lambda i, j: read((i, j), below) if i > j else ONE * (i == j))
        scales = matrices.build_diagonal([read((i, i), pivots) for i in range(height)])
        return lower * scales * lower.transpose()
    if symmetric:
        return matrices.tabulate_matrix(height, width, lambda i, j: read((max(i, j), min(i, j)), allowed))
    if triangles:
        side = 1 if triangles == ["lower_triangular"] else -1
        return matrices.tabulate_matrix(
            height, width, lambda i, j: read((i, j), allowed) if (i - j) * side >= 0 else ZERO
        )
    return matrices.tabulate_matrix(height, width, lambda i, j: read((i, j), allowed))


def _build_orthonormal(height: int, width: int, read: CoordinateReader, symmetric: bool) -> Value:
    """The Cayley transform of a skew matrix is a rotation with rational entries; signs give the reflections."""

    def read_skew_entry(i: int, j: int) -> Value:
        return ZERO if i == j or min(i, j) >= width else read((i, j), REAL) if i > j else -read((j, i), REAL)

    one, skew_matrix = matrices.build_identity(height), matrices.tabulate_matrix(height, height, read_skew_entry)
    rotation = (one - skew_matrix) * matrices.invert_matrix(one + skew_matrix)
    signs = matrices.tabulate_matrix(height, width, lambda i, j: 1 - 2 * read((i, i), _BIT) if i == j else ZERO)
    return rotation * signs * rotation.transpose() if symmetric else rotation * signs
