"""The standard bounds on norms, singular values, eigenvalues, traces and ranks."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import product

from checker.ir.build import HALF, ONE, OO, TWO, add, call, divide, mul, negate, power, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.spectra import apply_spectral, build_induced_norm, is_vector
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.inequalities import vector_bounds
from checker.symbolic.inequalities.vector_bounds import make_p_norm
from checker.symbolic.matrices import structure
from checker.symbolic.matrices.constructors import trace, transpose
from checker.symbolic.matrices.ring import Ring
from checker.symbolic.matrices.spectra import make_eigenvalue, make_frobenius_norm, make_singular_value
from checker.symbolic.signs.definiteness import infer_definiteness

type Bound = tuple[Term, str]  # the bound, and the name of its inequality

_TRIANGLE, _SUBMULTIPLICATIVITY = "the triangle inequality", "submultiplicativity"
_EQUIVALENCE, _RAYLEIGH, _WEYL = "the equivalence of norms", "the Rayleigh quotient", "Weyl's inequality"
_ORDER, _RANK = "the order of the spectrum", "the rules for rank"


class Norm(Enum):
    """The spectral norm of a vector is its Frobenius norm. The 1-norm and the maximum norm are the induced ones."""

    SPECTRAL = auto()
    FROBENIUS = auto()
    NUCLEAR = auto()
    ONE = auto()
    MAXIMUM = auto()

    def apply_to(self, matrix: Term) -> Term:
        scalar, factors = structure.split_factors(matrix)
        if scalar is not ONE and factors:
            return mul(call("abs", scalar), self.apply_to(mul(*factors)))
        if self in (Norm.ONE, Norm.MAXIMUM):
            return build_induced_norm(matrix, ONE if self is Norm.ONE else OO)
        if self is Norm.FROBENIUS or is_vector(matrix):
            return make_frobenius_norm(matrix)
        return make_singular_value(matrix) if self is Norm.SPECTRAL else make_term(Op.NUCLEAR_NORM, (matrix,))


def match_norm(node: Term, ring: Ring) -> tuple[Norm, Term] | None:
    """Return the kind of norm that `node` is, and its argument."""
    if node.op == Op.NUCLEAR_NORM or (node.op == Op.SINGULAR_VALUE and node.args[1] is ONE):
        return Norm.NUCLEAR if node.op == Op.NUCLEAR_NORM else Norm.SPECTRAL, node.args[0]
    if node.op == Op.POW and node.args[1] is HALF and (matrix := _match_squared_norm(node.args[0], ring)) is not None:
        return Norm.FROBENIUS, matrix
    binders: dict[Op, Term] = {}
    while node.op in (Op.SUM, Op.LARGEST) and node.op not in binders and node.args[2] is ONE:
        binders[node.op], node = node, node.args[0]
    if not binders or node.function != "abs" or node.args[0].op != Op.ENTRY or list(binders) == [Op.SUM, Op.LARGEST]:
        return None
    matrix, *indices = node.args[0].args
    ranges = {binder.args[1]: (op, binder.args[3]) for op, binder in binders.items()}
    # The operation along the rows and along the columns. An axis of length 1 has none.
    operations = [ranges.get(k, (None, ONE)) for k in indices]
    if not matrix.free_symbols.isdisjoint(ranges) or set(indices) - {ONE} != set(ranges) or indices[0] is indices[1]:
        return None
    if tuple(size for _, size in operations) != matrix.shape:
        return None
    return Norm.ONE if operations[0][0] == Op.SUM or operations[1][0] == Op.LARGEST else Norm.MAXIMUM, matrix


def _match_squared_norm(node: Term, ring: Ring) -> Term | None:
    if node.op != Op.TRACE:
        return None
    scalar, factors = structure.split_factors(node.args[0])
    return structure.find_gram_factor(ring, factors) if scalar is ONE else None


class BoundGenerator:
    """Yields bounds in `ctx`. The triangle inequality is tried through each of the `intermediates`,
    and p-norms are compared with those of the `orders`.
    """

    def __init__(self, ctx: Context, intermediates: Sequence[Term], orders: Sequence[Term]) -> None:
        self.ctx, self.ring, self.intermediates = ctx, Ring.for_context(ctx), intermediates
        self.orders = list(dict.fromkeys((ONE, TWO, OO, *orders)))

    def generate_bounds(self, node: Term, is_upper: bool) -> Iterator[Bound]:
        if is_upper and (match := match_norm(node, self.ring)):
            yield from self._bound_norm(*match)
        elif is_upper and (p_norm := vector_bounds.match_p_norm(node, self.ctx)):
            yield from self._bound_p_norm(*p_norm)
        elif node.op == Op.SINGULAR_VALUE:
            yield from self._bound_singular_value(node.args[0], node.args[1], is_upper)
        elif node.op == Op.EIGENVALUE:
            yield from self._bound_eigenvalue(node.args[0], node.args[1], is_upper)
        elif node.op == Op.RANK:
            yield from ((bound, _RANK) for bound in self._bound_rank(node.args[0], is_upper))
        elif node.op == Op.DET and infer_definiteness(matrix := node.args[0], self.ctx):
            size = get_dimensions(matrix)[0]
            yield power(_make_extreme_eigenvalue(matrix, is_upper), size), _ORDER
            if is_upper:
                yield power(divide(trace(matrix), size), size), "the inequality of arithmetic and geometric means"
        elif node.op == Op.ENTRY and node.args[1] is node.args[2] and self.is_symmetric(node.args[0]):
            yield _make_extreme_eigenvalue(node.args[0], is_upper), _RAYLEIGH
        elif node.op == Op.TRACE:
            yield from self._bound_by_rayleigh(node.args[0], is_upper)
        if node.op == Op.TRACE and is_upper and (gram := _match_squared_norm(node, self.ring)) is not None:
            yield from ((power(bound, TWO), name) for bound, name in self._bound_norm(Norm.FROBENIUS, gram))
        else:
            yield from ((bound if is_upper else negate(bound), name) for bound, name in self.bound_magnitude(node))

    def bound_magnitude(self, node: Term) -> Iterator[Bound]:
        """Yield upper bounds on the absolute value of `node`."""
        if node.op in (Op.ENTRY, Op.EIGENVALUE):
            yield Norm.SPECTRAL.apply_to(node.args[0]), _EQUIVALENCE
            if node.op == Op.ENTRY and is_vector(node.args[0]):
                yield from ((norm.apply_to(node.args[0]), _EQUIVALENCE) for norm in (Norm.ONE, Norm.MAXIMUM))
        elif node.op == Op.DET:
            yield power(make_singular_value(node.args[0]), get_dimensions(node.args[0])[0]), _ORDER
        elif node.op == Op.TRACE:
            is_inner_product = get_dimensions(node.args[0])[0] is ONE
            pairs = [(Norm.FROBENIUS, Norm.FROBENIUS)]
            pairs += (
                [(Norm.ONE, Norm.ONE), (Norm.MAXIMUM, Norm.MAXIMUM)]
                if is_inner_product
                else [(Norm.SPECTRAL, Norm.NUCLEAR), (Norm.NUCLEAR, Norm.SPECTRAL)]
            )
            for (left, right), (first, second) in product(_split_product(node.args[0]), pairs):
                name = "the Cauchy-Schwarz inequality" if first is Norm.FROBENIUS else "Hölder's inequality"
                yield mul(first.apply_to(left), second.apply_to(right)), name
            for left, right in _split_product(node.args[0]) if is_inner_product else ():
                for p, q in product(self.orders[3:], repeat=2):
                    if signs.is_positive(subtract(p, ONE), self.ctx) and normal.is_zero(
                        subtract(mul(p, q), add(p, q)), self.ctx
                    ):
                        yield mul(make_p_norm(transpose(left), p), make_p_norm(right, q)), "Hölder's inequality"
            if not is_inner_product:
                yield Norm.NUCLEAR.apply_to(node.args[0]), _EQUIVALENCE

    def is_symmetric(self, matrix: Term) -> bool:
        return matrix.shape is not None and structure.is_symmetric(self.ring, self.ring.convert(matrix))

    def _split_sum(self, matrix: Term) -> Iterator[tuple[Term, Term]]:
        """Yield pairs of matrices whose sum is `matrix`."""
        if matrix.op == Op.ADD:
            for position, part in enumerate(matrix.args):
                yield part, add(*matrix.args[:position], *matrix.args[position + 1 :])
        if (operands := structure.split_difference(matrix)) is not None:
            for (a, b), (c, d) in product(*map(_split_product, operands)):
                if a.shape == c.shape and a is not c and b is not d:
                    yield mul(a, subtract(b, d)), mul(subtract(a, c), d)
                    yield mul(subtract(a, c), b), mul(c, subtract(b, d))
        for other in self.intermediates:
            for part in (other, negate(other)) if other.shape == matrix.shape and other is not matrix else ():
                rest = self.ring.convert(subtract(matrix, part))
                if 0 < len(rest.terms) <= max(len(self.ring.convert(known).terms) for known in self.intermediates):
                    yield part, self.ring.to_term(rest)

    def _split_products(self, matrix: Term) -> Iterator[tuple[Term, Term]]:
        """Yield pairs of matrices whose product is `matrix`."""
        yield from _split_product(matrix)
        if matrix.op == Op.ADD:
            yield from structure.factor_polynomial(self.ring, self.ring.convert(matrix))
        if (operands := structure.split_difference(matrix)) and all(part.op == Op.INVERSE for part in operands):
            first, second = operands
            yield first, mul(subtract(second.args[0], first.args[0]), second)

    def _bound_norm(self, norm: Norm, matrix: Term) -> Iterator[Bound]:
        is_induced = norm in (Norm.ONE, Norm.MAXIMUM)
        operator_norm = norm if is_induced else Norm.SPECTRAL
        scalar, factors = structure.split_factors(matrix)
        if scalar is not ONE:
            yield from ((mul(call("abs", scalar), b), name) for b, name in self._bound_norm(norm, mul(*factors)))
            return
        for left, right in self._split_products(matrix):
            pairs = {(operator_norm, norm): None, (norm, operator_norm): None}
            for first, second in (*pairs, *[(Norm.FROBENIUS, Norm.FROBENIUS)] * (not is_induced)):
                yield mul(first.apply_to(left), second.apply_to(right)), _SUBMULTIPLICATIVITY
        for left, right in self._split_sum(matrix):
            yield add(norm.apply_to(left), norm.apply_to(right)), _TRIANGLE
        yield from self._bound_power_or_sum(norm, matrix)
        yield from ((bound, _EQUIVALENCE) for bound in self._convert_norm(norm, matrix))
        if norm is not Norm.NUCLEAR and get_dimensions(matrix)[1] is ONE:
            order = {Norm.ONE: ONE, Norm.MAXIMUM: OO}.get(norm, TWO)
            bounds = vector_bounds.bound_by_other_orders(matrix, order, self.orders[3:], self.ctx)
            yield from ((bound, _EQUIVALENCE) for bound in bounds)
        # The other norms increase with the magnitude of each entry.
        argument = vector_bounds.find_lipschitz_argument(matrix, self.ctx)
        if argument is not None and norm not in (Norm.SPECTRAL, Norm.NUCLEAR):
            yield norm.apply_to(argument), "a Lipschitz bound"

    def _bound_p_norm(self, vector: Term, order: Term) -> Iterator[Bound]:
        for left, right in self._split_sum(vector) if signs.decide_condition(order >= ONE, self.ctx) else ():
            yield add(make_p_norm(left, order), make_p_norm(right, order)), "Minkowski's inequality"
        for bound in vector_bounds.bound_by_other_orders(vector, order, self.orders, self.ctx):
            yield bound, _EQUIVALENCE

    def _bound_power_or_sum(self, norm: Norm, matrix: Term) -> Iterator[Bound]:
        is_operator_norm = norm not in (Norm.FROBENIUS, Norm.NUCLEAR)
        if matrix.op == Op.POW and signs.is_integer(count := matrix.args[1], self.ctx):
            if (signs.is_nonnegative if is_operator_norm else signs.is_positive)(count, self.ctx):
                yield power(norm.apply_to(matrix.args[0]), count), _SUBMULTIPLICATIVITY
        elif matrix.op == Op.MATRIX_EXP and is_operator_norm:
            yield call("exp", norm.apply_to(matrix.args[0])), _SUBMULTIPLICATIVITY
        elif matrix.op == Op.SUM and matrix.args[3] is not OO:
            yield replace_args(matrix, (norm.apply_to(matrix.args[0]), *matrix.args[1:])), _TRIANGLE
        elif matrix.op == Op.HADAMARD and norm in (Norm.SPECTRAL, Norm.FROBENIUS):
            yield mul(*map(norm.apply_to, matrix.args)), _SUBMULTIPLICATIVITY
        elif matrix.op == Op.INVERSE and is_operator_norm:
            # The Neumann series bounds the inverse of I - E.
            p = self.ring.convert(matrix.args[0])
            if p.value == 1 and len(p.terms) > 1:
                rest = norm.apply_to(self.ring.to_term(p.with_terms({w: c for w, c in p.terms.items() if w})))
                if signs.is_positive(normal.simplify(subtract(ONE, rest), self.ctx), self.ctx):
                    yield divide(ONE, subtract(ONE, rest)), "the Neumann series"

    def _convert_norm(self, norm: Norm, matrix: Term) -> Iterator[Term]:
        """Yield upper bounds on `norm` of `matrix` in terms of its other norms."""
        rows, columns = get_dimensions(matrix)
        spectral, frobenius, nuclear, one, maximum = (other.apply_to(matrix) for other in Norm)
        rank = apply_spectral(Op.RANK, matrix)
        if norm is Norm.ONE:
            yield from (mul(power(rows, HALF), spectral), mul(rows, maximum))
        elif norm is Norm.MAXIMUM:
            yield from (mul(power(columns, HALF), spectral), mul(columns, one))
        elif norm is Norm.SPECTRAL or is_vector(matrix):
            yield from (mul(power(columns, HALF), one), mul(power(rows, HALF), maximum))
            yield from (power(mul(one, maximum), HALF), frobenius)
        elif norm is Norm.FROBENIUS:
            yield from (nuclear, mul(power(rank, HALF), spectral), power(mul(nuclear, spectral), HALF))
        else:
            yield from (mul(power(rank, HALF), frobenius), mul(rank, spectral))

    def _bound_singular_value(self, matrix: Term, k: Term, is_upper: bool) -> Iterator[Bound]:
        if not is_upper:
            yield from (
                (make_singular_value(matrix, size), _ORDER)
                for size in get_dimensions(matrix)
                if signs.decide_condition(k <= size, self.ctx)
            )
            return
        yield make_singular_value(matrix), _ORDER
        if signs.is_positive(previous := subtract(k, ONE), self.ctx):
            yield make_singular_value(matrix, previous), _ORDER
        yield divide(make_frobenius_norm(matrix), power(k, HALF)), _ORDER
        for left, right in self._split_products(matrix):
            yield mul(make_singular_value(left), make_singular_value(right, k)), _SUBMULTIPLICATIVITY
            yield mul(make_singular_value(left, k), make_singular_value(right)), _SUBMULTIPLICATIVITY
        for left, right in self._split_sum(matrix):
            yield add(make_singular_value(left, k), make_singular_value(right)), _WEYL

    def _bound_eigenvalue(self, matrix: Term, k: Term, is_upper: bool) -> Iterator[Bound]:
        size = get_dimensions(matrix)[0]
        yield _make_extreme_eigenvalue(matrix, is_upper), _ORDER
        if is_upper and signs.is_positive(previous := subtract(k, ONE), self.ctx):
            yield make_eigenvalue(matrix, previous), _ORDER
        if k is (size if is_upper else ONE):
            yield divide(trace(matrix), size), _ORDER
        if is_upper and infer_definiteness(matrix, self.ctx):
            yield trace(matrix), _ORDER
        for left, right in self._split_sum(matrix):
            if self.is_symmetric(left) and self.is_symmetric(right):
                yield add(make_eigenvalue(left, k), _make_extreme_eigenvalue(right, is_upper)), _WEYL
        factors = structure.split_factors(matrix)[1] if matrix.op == Op.MATMUL else []
        if len(factors) == 2 and all(infer_definiteness(factor, self.ctx) for factor in factors):
            for left, right in (factors, factors[::-1]):
                yield mul(make_eigenvalue(left, k), _make_extreme_eigenvalue(right, is_upper)), _RAYLEIGH

    def _bound_by_rayleigh(self, matrix: Term, is_upper: bool) -> Iterator[Bound]:
        """For a symmetric S and a semidefinite P, tr(S P) lies between tr(P) times the extreme eigenvalues of S."""
        scalar, factors = structure.split_factors(matrix)
        if scalar is not ONE:
            return
        if self.is_symmetric(matrix) and not is_vector(matrix):
            yield mul(get_dimensions(matrix)[0], _make_extreme_eigenvalue(matrix, is_upper)), _RAYLEIGH
        for start, length in product(range(len(factors)), range(1, len(factors))):
            rotated = factors[start:] + factors[:start]
            if get_dimensions(rotated[0])[0] is ONE or get_dimensions(rotated[length])[0] is ONE:
                continue
            middle, weight = mul(*rotated[:length]), mul(*rotated[length:])
            if infer_definiteness(weight, self.ctx) and self.is_symmetric(middle):
                outer = structure.find_gram_factor(self.ring, rotated[length:])
                total = trace(weight) if outer is None else power(make_frobenius_norm(transpose(outer)), TWO)
                yield mul(_make_extreme_eigenvalue(middle, is_upper), total), _RAYLEIGH

            # For a semidefinite P, P^2 lies between P times its extreme eigenvalues.
            is_square = length == 1 and len(rotated) > 2 and rotated[0] is rotated[1]
            if is_square and all(infer_definiteness(part, self.ctx) for part in (middle, mul(*rotated[2:]))):
                yield mul(_make_extreme_eigenvalue(middle, is_upper), trace(weight)), _RAYLEIGH

    def _bound_rank(self, matrix: Term, is_upper: bool) -> Iterator[Term]:
        def make_rank(part: Term) -> Term:
            return apply_spectral(Op.RANK, part)

        scalar, factors = structure.split_factors(matrix)
        if not is_upper:  # Sylvester's inequality
            for left, right in self._split_products(matrix) if scalar is ONE else ():
                yield subtract(add(make_rank(left), make_rank(right)), get_dimensions(left)[1])
            return
        yield from get_dimensions(matrix)
        if scalar is not ONE:
            yield make_rank(mul(*factors))
        yield from (make_rank(part) for pair in self._split_products(matrix) for part in pair)
        yield from (add(*map(make_rank, pair)) for pair in self._split_sum(matrix))
        if matrix.op == Op.SUM and matrix.args[3] is not OO:
            sizes = [size for factor in structure.split_factors(matrix.args[0])[1] for size in get_dimensions(factor)]
            yield from (replace_args(matrix, (size, *matrix.args[1:])) for size in dict.fromkeys(sizes))
        if matrix.op == Op.HADAMARD:
            yield mul(*map(make_rank, matrix.args))


def _make_extreme_eigenvalue(matrix: Term, is_largest: bool) -> Term:
    return make_eigenvalue(matrix, ONE if is_largest else get_dimensions(matrix)[0])


def _split_product(matrix: Term) -> Iterator[tuple[Term, Term]]:
    scalar, factors = structure.split_factors(matrix)
    for position in range(1, len(factors)):
        yield mul(scalar, *factors[:position]), mul(*factors[position:])
